/* The prior: what is true of work-groups in general, whatever the kernel. */
#include "search/traits.h"

#include <math.h>
#include <stdlib.h>

enum {
    USUAL_WARP = 32,
    USUAL_VECTOR = 8,
    WARPS_TO_REPAY = 4,
    USUAL_VOLUME = 256,
    RESIDENT_ITEMS = 2048,
    LEAST_PLAUSIBLE_ITEMS = 16
};

typedef struct {
    double cost;
    double doubt;
} flaw_belief;

static const flaw_belief GPU_BELIEFS[FLAW_COUNT] = {
    [FLAW_IDLE_LANES] = {5, 1},       [FLAW_PADDING] = {3, 1},    [FLAW_INEXACT] = {0, 0.1},
    [FLAW_CUT_ROW] = {0.15, 0.1},     [FLAW_RAGGED] = {0.6, 0.3}, [FLAW_ODD_WIDTH] = {0.15, 0.2},
    [FLAW_ODD_VOLUME] = {0.15, 0.15}, [FLAW_SMALL] = {0.7, 0.3},  [FLAW_LARGE] = {0.5, 0.3},
    [FLAW_SPARE_SLOTS] = {1.5, 1.5},  [FLAW_NARROW] = {0.5, 0.3}, [FLAW_FEW_GROUPS] = {1, 0.5},
};

static const flaw_belief CPU_BELIEFS[FLAW_COUNT] = {
    [FLAW_IDLE_LANES] = {2, 1},      [FLAW_PADDING] = {3, 1},    [FLAW_INEXACT] = {0, 0.1},
    [FLAW_CUT_ROW] = {0.15, 0.2},    [FLAW_RAGGED] = {0.6, 0.3}, [FLAW_ODD_WIDTH] = {0.2, 0.2},
    [FLAW_ODD_VOLUME] = {0.2, 0.15}, [FLAW_SMALL] = {0.3, 0.2},  [FLAW_LARGE] = {0.1, 0.2},
    [FLAW_SPARE_SLOTS] = {0, 0},     [FLAW_NARROW] = {0.4, 0.3}, [FLAW_FEW_GROUPS] = {2, 0.5},
};

static const flaw_belief *beliefs(const trait_table *table)
{
    return table->space->device == DEVICE_CPU ? CPU_BELIEFS : GPU_BELIEFS;
}

static int compare_values(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;

    return (a > b) - (a < b);
}

/* Fills `values` with the parameter's distinct values, in order, and returns their number. */
static size_t distinct_values(double *values, const search_space *space, size_t param)
{
    size_t count = 1;

    for (size_t build = 0; build < space->build_count; build++)
        values[build] = space->params[build * space->param_count + param];
    qsort(values, space->build_count, sizeof *values, compare_values);

    for (size_t i = 1; i < space->build_count; i++) {
        if (values[i] != values[count - 1])
            values[count++] = values[i];
    }
    return count;
}

/* Going by place, not by value, makes {1, 2, 4, 8} as even as {1, 2, 3, 4}. */
static void add_param_axis(trait_table *table, size_t param, double *values)
{
    const search_space *space = table->space;
    size_t count = distinct_values(values, space, param);

    if (count == 1)
        return;

    for (size_t build = 0; build < space->build_count; build++) {
        const double *found = bsearch(&space->params[build * space->param_count + param], values,
                                      count, sizeof *values, compare_values);

        table->build_axes[table->param_axes * space->build_count + build] =
            found ? (float)(found - values) / (float)(count - 1) : 0;
    }
    table->param_axes++;
}

int traits_open(trait_table *out, const search_space *space, error_text *error)
{
    size_t params = space->param_count < MAX_PARAM_AXES ? space->param_count : MAX_PARAM_AXES;
    double *values = calloc(space->build_count, sizeof *values);

    *out = (trait_table){.space = space};
    out->build_axes = calloc(params * space->build_count + 1, sizeof *out->build_axes);
    if (!values || !out->build_axes) {
        free(values);
        return error_no_memory(error);
    }

    for (size_t i = 0; i < space->candidate_count && out->dims == 0; i++)
        out->dims = space->candidates[i].local.dims;
    for (size_t param = 0; param < space->param_count && out->param_axes < params; param++)
        add_param_axis(out, param, values);

    free(values);
    return 0;
}

void traits_close(trait_table *table)
{
    free(table->build_axes);
    table->build_axes = NULL;
}

static float build_axis(const trait_table *table, uint32_t build, unsigned axis)
{
    return table->build_axes[axis * table->space->build_count + build];
}

static bool is_power_of_two(size_t value)
{
    return (value & (value - 1)) == 0;
}

/* The logarithm of how much rounding `length` up to a multiple of `step` adds. */
static float rounding_waste(size_t length, size_t step)
{
    size_t rest = length % step;

    return rest == 0 ? 0 : logf(1 + (float)(step - rest) / (float)length);
}

static float excess(float value, float bound)
{
    return value > bound ? value - bound : 0;
}

/* From 0, where warps hold whole rows or rows whole warps, to 1 for an odd width. */
static float raggedness(size_t width, size_t warp)
{
    if (is_power_of_two(width) || width % warp == 0)
        return 0;
    if (width % 16 == 0)
        return 0.5F;
    return width % 4 == 0 ? 0.8F : 1;
}

static void add_size_flaws(traits *out, const search_space *space, shape local)
{
    size_t usual_warp = space->device == DEVICE_CPU ? USUAL_VECTOR : USUAL_WARP;
    size_t warp = space->preferred_items > 1 ? space->preferred_items : usual_warp;
    size_t volume = shape_volume(local);
    size_t width = local.side[0];

    out->flaw[FLAW_IDLE_LANES] = rounding_waste(volume, warp);
    out->flaw[FLAW_RAGGED] = raggedness(width, warp);
    out->flaw[FLAW_ODD_WIDTH] = is_power_of_two(width) ? 0 : 1;
    out->flaw[FLAW_ODD_VOLUME] = is_power_of_two(volume) ? 0 : 1;
    out->flaw[FLAW_SMALL] =
        excess(log2f(WARPS_TO_REPAY * fminf((float)warp, USUAL_WARP)), out->axis[AXIS_VOLUME]);
    out->flaw[FLAW_LARGE] = excess(out->axis[AXIS_VOLUME], 9);
    out->flaw[FLAW_NARROW] = excess(2, out->axis[AXIS_X]);

    if (volume <= RESIDENT_ITEMS)
        out->flaw[FLAW_SPARE_SLOTS] = (float)(RESIDENT_ITEMS % volume) / RESIDENT_ITEMS;
}

static void add_range_flaws(traits *out, const search_space *space, shape local, shape range)
{
    float groups = 1;

    for (unsigned dim = 0; dim < local.dims; dim++) {
        out->flaw[FLAW_PADDING] += rounding_waste(shape_side(range, dim), local.side[dim]);
        groups *= ceilf((float)shape_side(range, dim) / (float)local.side[dim]);
    }
    out->flaw[FLAW_INEXACT] = out->flaw[FLAW_PADDING] > 0 ? 1 : 0;
    out->flaw[FLAW_CUT_ROW] = shape_side(range, 0) % local.side[0] == 0 ? 0 : 1;

    if (groups < (float)space->compute_units)
        out->flaw[FLAW_FEW_GROUPS] = logf((float)space->compute_units / groups);
}

/* The driver's choice is unknown, so it stands apart, near a usual size. */
static void place_auto(traits *out, unsigned dims)
{
    out->axis[AXIS_AUTO] = 1;
    out->axis[AXIS_VOLUME] = log2f(USUAL_VOLUME);
    for (unsigned dim = 0; dim < dims; dim++)
        out->axis[AXIS_X + dim] = out->axis[AXIS_VOLUME] / (float)dims;
}

void traits_of(traits *out, const trait_table *table, size_t candidate_at)
{
    const search_space *space = table->space;
    const candidate *what = &space->candidates[candidate_at];

    *out = (traits){0};
    for (unsigned axis = 0; axis < table->param_axes; axis++)
        out->axis[SHAPE_AXES + axis] = build_axis(table, what->build, axis);

    if (shape_is_auto(what->local)) {
        place_auto(out, table->dims);
        return;
    }

    for (unsigned dim = 0; dim < what->local.dims; dim++) {
        out->axis[AXIS_X + dim] = log2f((float)what->local.side[dim]);
        out->axis[AXIS_VOLUME] += out->axis[AXIS_X + dim];
    }

    add_size_flaws(out, space, what->local);
    if (space->ranges && space->ranges[what->build].dims > 0)
        add_range_flaws(out, space, what->local, space->ranges[what->build]);
    out->axis[AXIS_RAGGED] = (out->flaw[FLAW_RAGGED] + out->flaw[FLAW_ODD_WIDTH]) / 2;

    for (unsigned flaw = 0; flaw < FLAW_COUNT; flaw++)
        out->penalty += (float)beliefs(table)[flaw].cost * out->flaw[flaw];
}

void traits_flaw_doubts(float out[FLAW_COUNT], const trait_table *table)
{
    for (unsigned flaw = 0; flaw < FLAW_COUNT; flaw++)
        out[flaw] = (float)beliefs(table)[flaw].doubt;
}

float traits_build_distance(const trait_table *table, uint32_t build, uint32_t other)
{
    float distance = 0;

    for (unsigned axis = 0; axis < table->param_axes; axis++) {
        float gap = fabsf(build_axis(table, build, axis) - build_axis(table, other, axis));

        distance += gap > 0 ? (1 + gap) / 2 : 0;
    }
    return distance;
}

bool traits_doubtful(const candidate *what)
{
    return what->mode != MODE_AUTO && shape_volume(what->local) < LEAST_PLAUSIBLE_ITEMS;
}
