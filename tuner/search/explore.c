/* The first stage: tries new candidates, one launch each, and repeats those that look good. */
#include "search/state.h"

#include <math.h>

enum {
    UNPADDED_TURN = 3, /* one guided step in so many serves callers that cannot pad */
    BEST_TURN = 4,     /* one in so many times the best again, to follow drift */
    DULL_STEPS_TO_STOP = 3,
    LEAST_SIZES_FOR_FLAT = 10,
    TRIALS_BEFORE_REPEATS = 6, /* the first to lead are seldom worth a second launch */
    SPLIT_TWINS = 2,
    SWEEP_BATCH = 16,
    TRIES_PAST_LIMIT = 3
};

/* Gaps to the best, each plus some noise: beyond the first, one launch says enough; within the
 * second, a candidate is timed again. */
static const double HOPELESS_GAP = 0.4;
static const double CLOSE_GAP = 0.01;
static const double CLOSE_DEVIATIONS = 2;

/* With outliers this common, one slow sample within this gap proves nothing. */
static const double COMMON_OUTLIERS = 0.04;
static const double OUTLIER_GAP = 1.1;

/* An exact size gets its turn if it promises this share of what the best bet does. */
static const double UNPADDED_WORTH = 0.03;

static size_t evaluations_left(const search *s, const batch *out)
{
    size_t limit = s->settings.max_evaluations;
    size_t used = s->book.trial_count + out->new_count;

    if (limit == 0)
        return SIZE_MAX;
    return limit > used ? limit - used : 0;
}

static uint64_t hopeless_ns(const search *s, double best_level)
{
    double level = best_level + HOPELESS_GAP + 2 * s->book.noise;

    return best_level > 0 ? (uint64_t)fmin(ledger_seconds(&s->book, level) * 1e9, 1e18) : 0;
}

static bool is_untried(const search *s, size_t candidate_at)
{
    return candidate_at != SEARCH_NONE && !ledger_find(&s->book, candidate_at);
}

/* A size is ranked against its build's auto candidate, so that one is tried with the first size. */
static void add_new(batch *out, const search *s, size_t candidate_at, double level_to_beat)
{
    size_t own_auto = s->book.builds[s->space.candidates[candidate_at].build].auto_candidate;

    if (is_untried(s, own_auto) && evaluations_left(s, out) > 0)
        batch_add(out, s, own_auto, hopeless_ns(s, s->best_level));
    if (is_untried(s, candidate_at) && evaluations_left(s, out) > 0)
        batch_add(out, s, candidate_at, hopeless_ns(s, level_to_beat));
}

/* The baseline goes alone, since its time sets the pace; then the hints. */
static void add_opening(batch *out, const search *s)
{
    if (is_untried(s, s->space.baseline) && evaluations_left(s, out) > 0) {
        batch_add(out, s, s->space.baseline, 0);
        return;
    }

    for (size_t i = 0; i < s->settings.hint_count; i++) {
        size_t hint = s->settings.hints[i];

        if (out->new_count < ledger_batch_length(&s->book) && is_untried(s, hint))
            add_new(out, s, hint, s->settings.confirm_hints ? 0 : s->best_level);
    }
}

static void add_repeats(batch *out, const search *s)
{
    const ledger *book = &s->book;
    const trial *unpadded = ledger_best(book, MODES_UNPADDED);
    bool outliers = ledger_outlier_share(book) > COMMON_OUTLIERS;

    for (size_t i = 0; i < book->trial_count; i++) {
        const trial *t = &book->trials[i];

        if (t->status != TRIAL_OK || t->count > 2 || t->what.mode == MODE_AUTO)
            continue;

        bool exact = unpadded && t->what.mode == MODE_EXACT;
        double gap = t->level - (exact ? unpadded->level : s->best_level);
        double close = CLOSE_GAP + CLOSE_DEVIATIONS * book->noise;

        if (t->count == 1 ? gap < (outliers ? OUTLIER_GAP : close) : gap < close / 3)
            batch_add(out, s, t->candidate, 0);
    }
}

/* Flat: the sizes differ from each other no more than one size differs from itself. */
static bool is_flat(const search *s)
{
    trial *fastest[MODEL_MAX_POINTS];
    size_t count = ledger_fastest(fastest, MODEL_MAX_POINTS, &s->book, s->guide.list.modes);

    if (count < LEAST_SIZES_FOR_FLAT * (1 + s->guide.table.param_axes))
        return false;

    double spread = fastest[count - 1 - count / 8]->level - fastest[0]->level;

    return spread < fmax(SEARCH_MARGIN, 2.5 * s->book.noise);
}

static suggestion next_suggestion(search *s, bool allow_new_build)
{
    const trial *best = ledger_best(&s->book, s->guide.list.modes);
    bool unpadded_lags = best && !(MODES_UNPADDED & 1U << best->what.mode);
    suggestion any = guide_suggest(&s->guide, MODES_ALL, allow_new_build);

    if (unpadded_lags && (++s->steps % UNPADDED_TURN == 0 || any.gain < s->allowed.least_gain)) {
        suggestion unpadded = guide_suggest(&s->guide, MODES_UNPADDED, allow_new_build);

        if (unpadded.gain > fmax(s->allowed.least_gain, UNPADDED_WORTH * any.gain) &&
            (unpadded.gain > SEARCH_MARGIN ||
             !traits_doubtful(&s->space.candidates[unpadded.candidate])))
            return unpadded;
    }
    return any;
}

static void add_suggestions(batch *out, search *s)
{
    const trial *unpadded = ledger_best(&s->book, MODES_UNPADDED);

    guide_update(&s->guide);
    while (out->new_count < ledger_batch_length(&s->book) && evaluations_left(s, out) > 0) {
        bool needs_two = s->book.builds[0].auto_candidate != SEARCH_NONE && s->book.trial_count > 0;
        suggestion next = next_suggestion(s, !needs_two || evaluations_left(s, out) > 1);

        if (next.candidate == SEARCH_NONE)
            return;

        bool exact = unpadded && s->space.candidates[next.candidate].mode == MODE_EXACT;

        s->dull_steps = next.gain < s->allowed.least_gain ? s->dull_steps + 1 : 0;
        guide_accept(&s->guide, next);
        add_new(out, s, next.candidate, exact ? unpadded->level : s->best_level);
    }
}

static run_stop reason_to_stop_guiding(const search *s)
{
    if (s->book.status_counts[TRIAL_OK] == 0)
        return STOP_UNFINISHED;
    if (is_flat(s))
        return STOP_FLAT;
    if (budget_used(s) >= 1)
        return STOP_CONVERGED;
    if (s->dull_steps >= DULL_STEPS_TO_STOP && s->book.trial_count >= s->allowed.least_sizes &&
        !s->settings.counts_only)
        return STOP_CONVERGED;
    return STOP_UNFINISHED;
}

static void add_guided(batch *out, search *s)
{
    const trial *best = ledger_best(&s->book, s->guide.list.modes);

    s->stop = reason_to_stop_guiding(s);
    if (s->stop == STOP_UNFINISHED)
        add_suggestions(out, s);

    if (out->count == 0) {
        s->guided_done = true;
        if (s->stop == STOP_UNFINISHED)
            s->stop = s->guide.list.count == 0 ? STOP_EXHAUSTED : STOP_EVALUATION_LIMIT;
    } else if (best && s->book.trial_count >= TRIALS_BEFORE_REPEATS &&
               s->book.trial_count % BEST_TURN < out->new_count) {
        batch_add(out, s, best->candidate, 0);
    }
}

/* The body of a split runs as its padded twin does, so only the best twins are worth a try. */
static void add_split_twins(batch *out, const search *s)
{
    trial *padded[SPLIT_TWINS];
    size_t count = ledger_fastest(padded, SPLIT_TWINS, &s->book, 1U << MODE_PADDED);

    for (size_t twin = 0; twin < count; twin++) {
        for (size_t i = 0; i < s->space.candidate_count; i++) {
            const candidate *what = &s->space.candidates[i];

            if (what->mode == MODE_SPLIT && what->build == padded[twin]->what.build &&
                shape_equal(what->local, padded[twin]->what.local))
                add_new(out, s, i, 0);
        }
    }
}

/* Each step touches only the newest trials, since a sweep may make a million. */
static void add_sweep(batch *out, search *s)
{
    const ledger *book = &s->book;

    for (size_t i = s->sweep_repeated; i < book->trial_count; i++) {
        const trial *t = &book->trials[i];

        if (t->status == TRIAL_OK && t->count < 3 && t->level < s->best_level + HOPELESS_GAP)
            batch_add(out, s, t->candidate, 0);
    }
    if (out->count > 0)
        return;
    s->sweep_repeated = book->trial_count;

    for (size_t i = s->swept; i < s->space.candidate_count && out->count < SWEEP_BATCH; i++) {
        size_t at = s->sweep[i].candidate;

        if (is_untried(s, at) && !book->builds[s->space.candidates[at].build].broken)
            add_new(out, s, at, s->best_level);
        else if (i == s->swept)
            s->swept++;
    }
    s->stop = s->swept == s->space.candidate_count ? STOP_EXHAUSTED : STOP_EVALUATION_LIMIT;
}

static run_stop reason_to_break_off(const search *s)
{
    const ledger *book = &s->book;
    bool has_answer = book->status_counts[TRIAL_OK] > 0;

    if (budget_out_of_hope(s))
        return STOP_CONVERGED;
    if (s->ignored_batches >= TRIES_PAST_LIMIT)
        return STOP_TIME_LIMIT;
    if (budget_out_of_time(s) && (has_answer || book->trial_count >= TRIES_PAST_LIMIT))
        return STOP_TIME_LIMIT;
    return STOP_UNFINISHED;
}

void explore_next(batch *out, search *s)
{
    run_stop broken_off = reason_to_break_off(s);

    if (broken_off != STOP_UNFINISHED) {
        s->stop = broken_off;
        return;
    }

    if (!s->guided_done) {
        const trial *best = ledger_best(&s->book, s->guide.list.modes);

        s->best_level = best ? best->level : 0;
        add_opening(out, s);
        if (out->count == 0 && s->book.trial_count >= TRIALS_BEFORE_REPEATS)
            add_repeats(out, s);
        if (out->count == 0)
            add_guided(out, s);
    }

    if (out->count == 0 && s->sweep)
        add_sweep(out, s);
    else if (out->count == 0)
        add_split_twins(out, s);
}
