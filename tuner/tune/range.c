/* Chooses the samples of a range, tunes them, and cross-measures their winners. */
#include "tune/range.h"

#include "lookup/estimate.h"
#include "tune/space.h"

#include <math.h>
#include <stdlib.h>

/* The volume grows about this much from one level of samples to the next. */
#define LEVEL_GROWTH 4.0

enum {
    MAX_STEPS = (RANGE_MAX_SAMPLES - 4) / 3, /* each adds three samples to the ends' four */
    /* Sides such as 1000 and 1080, for which the driver finds fair divisors by itself. */
    SMOOTH_SIDE = 40,
    SHORT_SIDE = 32,
    MAX_HINTS = 8
};

typedef enum { SIDES_ROUND, SIDES_ODD, SIDES_SMOOTH } side_kind;

static bool is_of_kind(size_t side, side_kind kind)
{
    if (kind == SIDES_ODD)
        return side % 2 && side % 3 && side % 5;
    if (kind == SIDES_SMOOTH)
        return side % SMOOTH_SIDE == 0 && side % ESTIMATE_ROUND_SIDE != 0;
    return side % ESTIMATE_ROUND_SIDE == 0;
}

/* `wanted` itself if the bounds leave no side of that kind near it. */
static size_t nearest_side(size_t wanted, side_kind kind, size_t least, size_t most)
{
    for (size_t away = 0; away < ESTIMATE_ROUND_SIDE && away <= wanted / 2; away++) {
        if (wanted + away <= most && is_of_kind(wanted + away, kind))
            return wanted + away;
        if (wanted - away >= least && is_of_kind(wanted - away, kind))
            return wanted - away;
    }
    return wanted;
}

/* `along` goes from 0 to 1 on a logarithmic scale. `skew` moves x ahead and y back. */
static shape sample_at(shape from, shape to, double along, double skew, side_kind kind)
{
    shape size = from;

    for (unsigned d = 0; d < size.dims; d++) {
        double place = along + (size.dims == 1 || d == 2 ? 0 : d == 0 ? skew : -skew);
        double side = (double)from.side[d] * pow((double)to.side[d] / (double)from.side[d], place);

        size.side[d] = nearest_side((size_t)llround(side), kind, from.side[d], to.side[d]);
    }
    return size;
}

/* The ends must be plain to bracket every plain size, so a round side moves one step inwards. */
static shape plain_end(shape end, shape other)
{
    for (unsigned d = 0; d < end.dims; d++) {
        if (is_of_kind(end.side[d], SIDES_ROUND) && end.side[d] != other.side[d])
            end.side[d] = end.side[d] < other.side[d] ? end.side[d] + 1 : end.side[d] - 1;
    }
    return end;
}

static void add_shape(shape *shapes, size_t *count, shape new)
{
    for (size_t i = 0; i < *count; i++) {
        if (shape_equal(shapes[i], new))
            return;
    }
    shapes[(*count)++] = new;
}

static int by_volume(const void *first, const void *second)
{
    const shape *a = first;
    const shape *b = second;

    if (shape_volume(*a) == shape_volume(*b))
        return shape_order(*a, *b);
    return shape_volume(*a) < shape_volume(*b) ? -1 : 1;
}

size_t range_samples(shape out[RANGE_MAX_SAMPLES], shape from, shape to)
{
    double growth = (double)shape_volume(to) / (double)shape_volume(from);
    size_t steps = (size_t)fmin(fmax(round(log(growth) / log(LEVEL_GROWTH)), 2), MAX_STEPS);
    size_t count = 0;

    add_shape(out, &count, from);
    add_shape(out, &count, to);
    add_shape(out, &count, plain_end(from, to));
    add_shape(out, &count, plain_end(to, from));

    for (size_t step = 0; step <= steps; step++)
        add_shape(out, &count, sample_at(from, to, (double)step / (double)steps, 0, SIDES_ROUND));

    /* Most sizes are plain, and they vary most, so they are sampled twice as densely: in turn
     * smooth and odd, and in turn wide, square and tall. */
    for (size_t half_step = 1; half_step < 2 * steps; half_step++) {
        double stride = 0.5 / (double)steps;
        double skew = stride * ((double)(half_step % 3) - 1);

        add_shape(out, &count,
                  sample_at(from, to, stride * (double)half_step, skew,
                            half_step % 2 ? SIDES_SMOOTH : SIDES_ODD));
    }

    qsort(out, count, sizeof *out, by_volume);
    return count;
}

static bool has_confirmed(const run *record, shape local)
{
    for (size_t i = 0; i < record->trial_count; i++) {
        if (record->trials[i].fresh_count > 0 && shape_equal(record->trials[i].what.local, local))
            return true;
    }
    return false;
}

/* Whether an earlier command went through with this range: some size is confirmed in every run. */
static bool is_cross_measured(const range_outcome *outcome)
{
    const run *first = &outcome->runs[0];

    for (size_t i = 0; i < first->trial_count; i++) {
        shape local = first->trials[i].what.local;
        bool everywhere = !shape_is_auto(local);

        for (size_t at = 0; everywhere && at < outcome->count; at++)
            everywhere = !outcome->measured[at] && has_confirmed(&outcome->runs[at], local);
        if (everywhere)
            return true;
    }
    return false;
}

static const run_trial *fastest_explicit(const run *record)
{
    const run_trial *winner = run_winner(record, MODES_ALL);
    const run_trial *fastest = NULL;

    if (!winner || winner->what.mode != MODE_AUTO)
        return winner;

    for (const run_trial *t = record->trials; t < record->trials + record->trial_count; t++) {
        if (t->status == TRIAL_OK && t->what.mode != MODE_AUTO &&
            (!fastest || t->time.median_ns < fastest->time.median_ns))
            fastest = t;
    }
    return fastest;
}

/* A winner is often cut to its range, as 4x897 is. Its relative with sides that are powers of two,
 * and short enough to need little padding, serves other ranges better. */
static shape relative_of(const run_trial *trial)
{
    shape local = trial->what.local;

    for (unsigned d = 0; d < local.dims; d++) {
        size_t side = 1;

        while (2 * side <= local.side[d] &&
               (2 * side <= SHORT_SIDE || 16 * side <= trial->range.side[d]))
            side *= 2;
        local.side[d] = side;
    }
    return local;
}

/* The customary size; the relatives of winners spread over the range; and, in the room that is
 * left, those winners themselves. */
static size_t choose_hints(shape out[MAX_HINTS], const range_outcome *outcome, unsigned dims)
{
    size_t asked = outcome->count < MAX_HINTS ? outcome->count : MAX_HINTS - 1;
    size_t count = 0;

    add_shape(out, &count, space_customary(dims, 0));
    for (size_t i = 0; i < 2 * asked && count < MAX_HINTS; i++) {
        const run_trial *best =
            fastest_explicit(&outcome->runs[i % asked * outcome->count / asked]);

        if (best)
            add_shape(out, &count, i < asked ? relative_of(best) : best->what.local);
    }
    return count;
}

/* Appends the run. A size at which the kernel is wrong costs only its own result. */
static int tune_sample(range_outcome *outcome, const tuner *t, const tune_request *request,
                       error_text *error)
{
    size_t at = outcome->count;
    int code = tune_workload(&outcome->runs[at], &outcome->measured[at], t, request, error);

    outcome->count += code == 0;
    if (code != WGTUNE_ERROR_RESULT)
        return code;

    if (t->listener.note)
        t->listener.note(error->message);
    outcome->any_failed = true;
    return 0;
}

int range_tune(range_outcome *out, const tuner *t, const profile *p, size_t device, shape from,
               shape to, error_text *error)
{
    shape sizes[RANGE_MAX_SAMPLES];
    size_t count = range_samples(sizes, from, to);
    tune_request request = {.profile = p, .device = device, .try_splits = true};
    int code = 0;

    /* The largest goes first, so that a range beyond the device's memory fails at once. */
    *out = (range_outcome){0};
    for (size_t i = count; code == 0 && i-- > 0;) {
        request.size = sizes[i];
        code = tune_sample(out, t, &request, error);
    }
    if (code != 0 || out->count < 2 || out->runs[0].lookup_only || is_cross_measured(out))
        return code;

    shape hints[MAX_HINTS];
    tuner resuming = *t;

    request.hints = hints;
    request.hint_count = choose_hints(hints, out, profile_range_dims(p, from));
    resuming.force = false;

    count = out->count;
    for (size_t i = 0; i < count; i++)
        sizes[i] = out->runs[i].size;
    range_clear(out);

    for (size_t i = 0; code == 0 && i < count; i++) {
        request.size = sizes[i];
        code = tune_sample(out, &resuming, &request, error);
    }
    return code;
}

void range_clear(range_outcome *outcome)
{
    while (outcome->count > 0)
        run_clear(&outcome->runs[--outcome->count]);
}
