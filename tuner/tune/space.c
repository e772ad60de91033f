/* Enumerates candidates, and finds ones among them. */
#include "tune/space.h"

#include "core/array.h"
#include "core/run.h"

#include <math.h>
#include <stdlib.h>

shape space_customary(unsigned dims, size_t which)
{
    static const size_t sides[SHAPE_MAX_DIMS][CUSTOMARY_COUNT][SHAPE_MAX_DIMS] = {
        {{256}, {64}}, {{16, 16}, {8, 8}}, {{8, 8, 4}, {4, 4, 4}}};

    return shape_of(dims, sides[dims - 1][which]);
}

static bool wants(const space *s, launch_mode mode)
{
    return s->modes & 1U << mode;
}

static int range_of(shape *out, const space *s, uint32_t build, shape local, error_text *error)
{
    return profile_range(out, s->profile, (profile_point){s->size, build, local}, error);
}

int space_single(candidate *out, const space *s, uint32_t build, shape local, error_text *error)
{
    *out = (candidate){build, shape_is_auto(local) ? MODE_AUTO : MODE_EXACT, local};
    if (shape_is_auto(local) || !wants(s, MODE_PADDED))
        return 0;

    shape range;
    int code = range_of(&range, s, build, local, error);
    if (code == 0 && !shape_divides(local, range))
        out->mode = MODE_PADDED;
    return code;
}

int space_allows(bool *out, error_text *reason, const space *s, candidate c,
                 const launch_limits *limits, error_text *error)
{
    *out = false;
    if (c.mode == MODE_AUTO && plan_needs_local(s->profile)) {
        error_write(reason, "the profile computes values from the local size, so it must be given");
        return 0;
    }

    bool constraints_hold;
    int code = profile_allows(&constraints_hold, s->profile, plan_point(s->size, c), error);
    if (code != 0 || !constraints_hold) {
        error_write(reason, "the profile's \"constraints\" exclude it");
        return code;
    }

    launch_plan plan;
    code = plan_launch(&plan, s->profile, s->size, c, limits, error);
    *out = code == 0 && launch_broken_rule(&plan.limits, plan.global, c.local) == RULE_NONE;
    if (code == 0 && !*out && reason)
        launch_explain(reason, &plan.limits, plan.global, c.local);
    return code;
}

static int append(space *s, candidate c, error_text *error)
{
    if (s->count == SPACE_MAX_CANDIDATES)
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "%s has over %d configurations, which is the limit; narrow its \"params\" "
                         "or add \"constraints\"",
                         s->profile->path, SPACE_MAX_CANDIDATES);

    candidate *slot = array_append(s->candidates, s->count);
    if (!slot)
        return error_no_memory(error);
    *slot = c;
    return 0;
}

/* Adds the size in each mode that applies. `range` is the build's, unless it follows the size. */
static int add_size(bool *excluded, space *s, uint32_t build, shape local, shape range,
                    const launch_limits *limits, error_text *error)
{
    bool varies = s->profile->range_uses_local;
    if (!varies && !wants(s, MODE_PADDED) && !wants(s, MODE_SPLIT) && !shape_divides(local, range))
        return 0;

    bool allowed;
    int code = profile_allows(&allowed, s->profile, (profile_point){s->size, build, local}, error);
    *excluded |= !allowed;
    if (code == 0 && allowed && varies)
        code = range_of(&range, s, build, local, error);
    if (code != 0 || !allowed)
        return code;

    launch_limits with_args;
    code =
        plan_limits(&with_args, s->profile, (profile_point){s->size, build, local}, limits, error);

    bool divides = shape_divides(local, range);
    for (launch_mode mode = MODE_EXACT; mode < MODE_COUNT && code == 0; mode++) {
        bool applies = wants(s, mode) && divides == (mode == MODE_EXACT) &&
                       (mode != MODE_SPLIT || shape_fits(local, range));

        if (applies &&
            launch_broken_rule(&with_args, launch_global(range, local, mode), local) == RULE_NONE)
            code = append(s, (candidate){build, mode, local}, error);
    }
    return code;
}

/* Steps through the sizes within the device's limits, in sorted order. False after the last. */
static bool next_size(shape *local, const launch_limits *limits)
{
    for (unsigned d = local->dims; d-- > 0;) {
        local->side[d]++;
        if (shape_volume(*local) <= limits->device_items && shape_fits(*local, limits->max_sides))
            return true;
        local->side[d] = 1;
    }
    return false;
}

int space_add_build(space *s, uint32_t build, const launch_limits *limits, bool with_auto,
                    error_text *error)
{
    bool allowed;
    int code =
        profile_allows(&allowed, s->profile, (profile_point){s->size, build, SHAPE_AUTO}, error);
    if (code != 0 || !allowed)
        return code;

    shape local = {profile_range_dims(s->profile, s->size), {1, 1, 1}};
    shape range = {0};
    bool excluded = false;

    if (!s->profile->range_uses_local)
        code = range_of(&range, s, build, SHAPE_AUTO, error);
    for (bool more = true; more && code == 0; more = next_size(&local, limits))
        code = add_size(&excluded, s, build, local, range, limits, error);

    s->constrained |= excluded;
    if (code == 0 && with_auto && !excluded)
        code = space_insert(s, (candidate){build, MODE_AUTO, SHAPE_AUTO}, error);
    return code;
}

static int order_candidates(const void *a, const void *b)
{
    const candidate *x = a;
    const candidate *y = b;

    if (x->build != y->build)
        return x->build < y->build ? -1 : 1;

    int order = shape_order(x->local, y->local);
    return order ? order : (int)x->mode - (int)y->mode;
}

size_t space_find(const space *s, candidate c)
{
    const candidate *found =
        s->count ? bsearch(&c, s->candidates, s->count, sizeof c, order_candidates) : NULL;

    return found ? (size_t)(found - s->candidates) : SPACE_NONE;
}

int space_insert(space *s, candidate c, error_text *error)
{
    if (space_find(s, c) != SPACE_NONE)
        return 0;

    int code = append(s, c, error);
    for (size_t i = s->count - 1;
         code == 0 && i > 0 && order_candidates(&s->candidates[i - 1], &c) > 0; i--) {
        s->candidates[i] = s->candidates[i - 1];
        s->candidates[i - 1] = c;
    }
    return code;
}

void space_clear(space *s)
{
    free(s->candidates);
    s->candidates = NULL;
    s->count = 0;
    s->constrained = false;
}

static double distance(shape a, shape b)
{
    double sum = 0;

    for (unsigned d = 0; d < SHAPE_MAX_DIMS; d++)
        sum += pow(log2((double)shape_side(a, d) / (double)shape_side(b, d)), 2);
    return sum;
}

static bool overruns(shape local, shape range)
{
    for (unsigned d = 0; d < range.dims; d++)
        if (range.side[d] % local.side[d] == 0)
            return false;
    return true;
}

/* A range of no dimensions asks for no overrun. */
static size_t nearest(const space *s, uint32_t build, shape target, unsigned modes,
                      shape overrun_range)
{
    size_t best = SPACE_NONE;
    double best_distance = INFINITY;

    for (size_t i = 0; i < s->count; i++) {
        const candidate *c = &s->candidates[i];
        if (c->build != build || c->mode == MODE_AUTO || !(modes & 1U << c->mode) ||
            !overruns(c->local, overrun_range))
            continue;

        double apart = distance(c->local, target);
        if (apart < best_distance) {
            best = i;
            best_distance = apart;
        }
    }
    return best;
}

size_t space_nearest(const space *s, uint32_t build, shape target, unsigned modes)
{
    return nearest(s, build, target, modes, SHAPE_AUTO);
}

size_t space_padding_probe(const space *s, uint32_t build)
{
    static const size_t sides[SHAPE_MAX_DIMS][SHAPE_MAX_DIMS] = {{192}, {24, 12}, {12, 6, 3}};
    shape target = shape_of(profile_range_dims(s->profile, s->size),
                            sides[profile_range_dims(s->profile, s->size) - 1]);
    shape range;

    if (range_of(&range, s, build, target, NULL) != 0)
        return SPACE_NONE;
    return nearest(s, build, target, 1U << MODE_PADDED, range);
}
