/* Weighs what was measured at some tuned sizes. */
#include "lookup/evidence.h"

#include <float.h>

/* How much slower than the reference a launch may be at a witness; and how
 * much where its padding is greater than it was there. */
static const double tolerated_loss = 1.05;
static const double tolerated_padded_loss = 1.10;

bool witness_make(witness *out, const keyed_result *builds, size_t build_count)
{
    *out = (witness){builds, build_count, shape_volume(builds->key), NULL, UINT64_MAX};

    for (const keyed_result *build = builds; build < builds + build_count; build++) {
        for (size_t i = 0; i < build->result->answer_count; i++) {
            const stored_answer *answer = &build->result->answers[i];

            if (answer->baseline || (!out->reference && answer->mode == MODE_AUTO))
                out->reference = answer;
            if (answer->time.median_ns < out->best_ns)
                out->best_ns = answer->time.median_ns;
        }
    }
    return out->reference && out->best_ns > 0;
}

/* The witness's measurement of `like`. Where the local size divides, every mode is the exact one.
 * By name the range of an untuned size is unknown, unless it is the size itself. */
static const stored_answer *testimony(bool *stale, const witness *w, const keyed_result *owner,
                                      const stored_answer *like, const pick_rules *rules)
{
    for (const keyed_result *build = w->builds; build < w->builds + w->build_count; build++) {
        if (!identity_equal(build->result->build.id, owner->result->build.id))
            continue;

        for (size_t i = 0; i < build->result->answer_count; i++) {
            const stored_answer *answer = &build->result->answers[i];

            if ((answer->mode != like->mode && answer->mode != MODE_EXACT) ||
                !shape_equal(answer->local, like->local) || !shape_equal(answer->range, build->key))
                continue;

            *stale |= rules_stale(rules, build->result);
            return answer->permitted ? answer : NULL;
        }
    }
    return NULL;
}

static double waste_of(const stored_answer *answer)
{
    size_t volume = shape_volume(answer->range);

    if (answer->mode != MODE_PADDED)
        return 1;
    return evidence_work(volume, shape_volume(shape_round_up(answer->range, answer->local))) /
           (double)volume;
}

/* On a noisy device some median of a good launch is nearly always too high, so only a loss that its
 * whole interval confirms counts against it. */
static bool loses(const time_estimate *time, const time_estimate *reference)
{
    return (double)time->median_ns > tolerated_loss * (double)reference->median_ns &&
           time->low_ns > reference->median_ns;
}

static bool propose(proposal *out, const keyed_result *owner, const stored_answer *like,
                    const witness *const *witnesses, size_t count, const pick_rules *rules)
{
    double shares = 0;
    bool wins = false;

    *out = (proposal){
        .local = like->local, .mode = like->mode, .room = DBL_MAX, .result = owner->position};
    for (unsigned d = 0; d < SHAPE_MAX_DIMS; d++)
        out->steps[d] = shape_side(like->local, d);

    for (size_t i = 0; i < count; i++) {
        const stored_answer *answer = testimony(&out->stale, witnesses[i], owner, like, rules);
        const time_estimate *reference = &witnesses[i]->reference->time;

        if (!answer || loses(&answer->time, reference))
            return false;

        double time_ns = (double)answer->time.median_ns;
        double share = time_ns / (double)reference->median_ns;
        double waste = waste_of(answer);
        double room =
            waste * tolerated_padded_loss / (share < tolerated_loss ? share : tolerated_loss);

        shares += share;
        wins |= answer->time.high_ns < reference->low_ns;
        out->room = room < out->room ? room : out->room;
        out->regret += time_ns / waste / (double)witnesses[i]->best_ns / (double)count;
    }
    return wins && shares < (double)count;
}

/* Beyond the best few, only the first padded and the first split proposal are of use. */
static void admit(proposal_list *list, const proposal *new)
{
    proposal sorted[PROPOSALS_MAX + 1];
    size_t count = list->count + 1;
    size_t place = 0;
    unsigned modes_seen = MODES_UNPADDED;

    while (place < list->count && list->items[place].regret <= new->regret)
        place++;
    for (size_t i = 0; i < count; i++)
        sorted[i] = i == place ? *new : list->items[i - (i > place)];

    list->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i < PROPOSALS_BEST || !(modes_seen & 1U << sorted[i].mode))
            list->items[list->count++] = sorted[i];
        modes_seen |= 1U << sorted[i].mode;
    }
}

/* Each launch is proposed by the first witness that ran it in its mode. */
static bool is_first_to_name(const witness *const *witnesses, size_t at, const keyed_result *owner,
                             const stored_answer *like, const pick_rules *rules)
{
    bool stale = false;

    for (size_t i = 0; i < at; i++) {
        const stored_answer *answer = testimony(&stale, witnesses[i], owner, like, rules);

        if (!answer || answer->mode == like->mode)
            return false;
    }
    return true;
}

void evidence_weigh(proposal_list *out, const witness *const *witnesses, size_t count,
                    const pick_rules *rules)
{
    unsigned modes = MODES_ALL;

    for (size_t i = 0; i < out->count; i++)
        modes &= ~(MODES_UNPADDED | 1U << out->items[i].mode);

    for (size_t at = 0; at < count; at++) {
        for (size_t b = 0; b < witnesses[at]->build_count; b++) {
            const keyed_result *owner = &witnesses[at]->builds[b];

            for (size_t i = 0; i < owner->result->answer_count; i++) {
                const stored_answer *like = &owner->result->answers[i];
                proposal new;

                if (modes & 1U << like->mode && like != witnesses[at]->reference &&
                    is_first_to_name(witnesses, at, owner, like, rules) &&
                    propose(&new, owner, like, witnesses, count, rules))
                    admit(out, &new);
            }
        }
    }
}
