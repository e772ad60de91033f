/* With no kernel to ask, the stored baseline shows how to build it and which local size it takes.
 */
#include "lookup/baseline.h"

#include <string.h>

static bool is_preferred(const baseline *a, const baseline *b)
{
    if (a->answer->baseline != b->answer->baseline)
        return a->answer->baseline;

    int order = results_workload_order(a->result, b->result);

    if (order == 0 && !identity_equal(a->result->run, b->result->run))
        order = results_age_order(a->result, b->result);
    return order ? order < 0 : a->answer->rank < b->answer->rank;
}

static void consider(baseline *best, const stored_result *result)
{
    for (size_t i = 0; i < result->answer_count; i++) {
        baseline other = {result, &result->answers[i], 0};

        if (other.answer->permitted && other.answer->mode != MODE_SPLIT &&
            (other.answer->baseline || other.answer->rank > 0) &&
            (!best->result || is_preferred(&other, best)))
            *best = other;
    }
}

/* A build's defines start with one for each of its params. */
static size_t length_of_params(const run_build *build)
{
    const char *end = build->defines;

    for (const char *at = strchr(build->params, ':'); at; at = strchr(at + 1, ':')) {
        end += strspn(end, " ");
        end += strcspn(end, " ");
    }
    return (size_t)(end - build->defines);
}

/* The other defines may be computed from the size. They are trusted if they stayed the same over a
 * change of every side in which `size` differs. */
static bool defines_hold_at(const result_list *results, const stored_result *result, shape size)
{
    for (size_t i = 0; i < results->count; i++) {
        const stored_result *other = &results->items[i];
        bool holds = identity_equal(other->build.id, result->build.id);

        for (unsigned d = 0; d < SHAPE_MAX_DIMS; d++) {
            size_t side = shape_side(result->size, d);

            holds = holds && (side == shape_side(size, d) || side != shape_side(other->size, d));
        }
        if (holds)
            return true;
    }
    return false;
}

baseline baseline_find(const result_list *results, const pick_rules *rules, shape size)
{
    baseline best = {0};
    bool one_workload = true;

    for (size_t i = 0; i < results->count; i++) {
        const stored_result *result = &results->items[i];

        if (!rules_admit(rules, result))
            continue;
        if (best.result && strcmp(best.result->constants, result->constants) != 0)
            one_workload = false;
        consider(&best, result);
    }

    /* Other constants may give other defines, and so another output. */
    if (best.result)
        best.defines_length = one_workload && defines_hold_at(results, best.result, size)
                                  ? strlen(best.result->build.defines)
                                  : length_of_params(&best.result->build);
    return best;
}

static bool takes_auto(const stored_result *result)
{
    for (size_t i = 0; i < result->answer_count; i++) {
        if (result->answers[i].mode == MODE_AUTO)
            return true;
    }
    return false;
}

void baseline_pick(pick *out, const baseline *base, const wgtune_bind_options *options,
                   const pick_rules *rules, shape size)
{
    const stored_result *result = base->result;
    shape local = result ? base->answer->local : SHAPE_AUTO;
    bool is_bound_to_local = result && !takes_auto(result);
    bool knows_range =
        !result || (!result->range_varies && shape_equal(base->answer->range, result->size));

    /* A define may hold the local size, which the caller's own must then not contradict. */
    bool takes_own =
        options->fallback[0] &&
        !(is_bound_to_local && base->defines_length > length_of_params(&result->build));
    fallback_sizes fallback =
        fallback_make(takes_own ? options->fallback : local.side, rules->limits);

    /* Where it does not divide, a launch that the driver refuses is better than a wrong one. */
    if (is_bound_to_local)
        fallback.required[local.dims - 1] = local;

    fallback_pick(out, &fallback, knows_range ? &size : &base->answer->range,
                  options->allow_padding ? ALLOW_PADDING : 0);
    if (!knows_range)
        memset(out->global.side, 0, sizeof out->global.side);
}
