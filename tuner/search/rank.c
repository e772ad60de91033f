/* The last stage: who beat whom, the order of preference, and the ties. */
#include "search/state.h"

#include "core/array.h"

#include <math.h>

/* Standard errors of a gap. A win needs the rank test and the first; with too few samples for that
 * test, the second. Asking for both pays for testing several winners, and more than once. */
static const double WIN_ERRORS = 2.8;
static const double BRIEF_WIN_ERRORS = 4;
static const double TIE_ERRORS = 1.65;

/* So close that measuring cannot choose, and a fixed rule does. */
static const double DEAD_HEAT_GAP = 0.002;
static const double DEAD_HEAT_ERRORS = 0.5;

static speedup fresh_speedup(const trial *t, const trial *other)
{
    sample_view ours = {t->ns + t->count - t->fresh_count, t->fresh_count};
    sample_view theirs = {other->ns + other->count - other->fresh_count, other->fresh_count};

    return stats_speedup(ours, theirs, SEARCH_MARGIN);
}

static bool is_ahead_by(const search *s, const trial *t, const trial *other, double ratio,
                        double errors)
{
    return ratio > 1 + SEARCH_MARGIN &&
           log(ratio) > errors * ledger_gap_error(&s->book, t->fresh_count, other->fresh_count);
}

bool rank_beats(const search *s, const trial *t, const trial *other)
{
    speedup gain = fresh_speedup(t, other);
    double errors = gain.verdict == VERDICT_FASTER ? WIN_ERRORS : BRIEF_WIN_ERRORS;

    return gain.low > 1 && is_ahead_by(s, t, other, gain.ratio, errors);
}

bool rank_may_beat(const search *s, const trial *t, const trial *other)
{
    return is_ahead_by(s, t, other, fresh_speedup(t, other).ratio, 0.5);
}

bool rank_is_tie(const search *s, const trial *t, const trial *best)
{
    double error = ledger_gap_error(&s->book, t->count, best->count);

    return t->level - best->level <= fmax(SEARCH_MARGIN, TIE_ERRORS * error);
}

bool rank_is_dead_heat(const search *s, const trial *t, const trial *best)
{
    double error = ledger_gap_error(&s->book, best->count, best->count);

    return t->level - best->level <= fmax(DEAD_HEAT_GAP, DEAD_HEAT_ERRORS * error);
}

bool rank_is_plainer(const search *s, const trial *t, const trial *other)
{
    float penalty = s->guide.list.sketches[t->candidate].penalty;
    float other_penalty = s->guide.list.sketches[other->candidate].penalty;

    if (t->what.build != other->what.build)
        return t->what.build < other->what.build;
    if (penalty != other_penalty)
        return penalty < other_penalty;

    /* The first candidates are chosen before noise has a say, so every run has them. */
    return t < other;
}

void rank_rivals(trial *out[RANK_RIVALS], const search *s, const trial *t)
{
    size_t rivals[RANK_RIVALS] = {s->space.baseline, s->book.builds[t->what.build].auto_candidate};

    for (size_t i = 0; i < RANK_RIVALS; i++) {
        bool exempt = t->candidate == s->space.baseline || t->candidate == rivals[i];

        out[i] = exempt ? NULL : ledger_find_ok(&s->book, rivals[i]);
    }
}

/* Whether every rival has its rank already, or was beaten. */
static bool is_next_in_line(const search *s, const trial *t)
{
    trial *rivals[RANK_RIVALS];

    if (t->role != ROLE_WINNER || t->rank != 0)
        return false;

    rank_rivals(rivals, s, t);
    for (size_t i = 0; i < RANK_RIVALS; i++) {
        if (rivals[i] && rivals[i]->rank == 0 && !(t->beaten_rivals & 1U << i))
            return false;
    }
    return true;
}

/* The fastest of those in line whose mode is among `modes`, or NULL. */
static trial *fastest_in_line(const search *s, unsigned modes)
{
    trial *fastest = NULL;

    for (size_t i = 0; i < s->finalist_count; i++) {
        trial *t = s->finalists[i];

        if (modes & 1U << t->what.mode && (!fastest || t->level < fastest->level) &&
            is_next_in_line(s, t))
            fastest = t;
    }
    return fastest;
}

/* Among builds, one that was confirmed in full goes before one that only ties with it. */
static trial *settle_tie(const search *s, trial *fastest)
{
    trial *chosen = fastest;

    for (size_t i = 0; i < s->finalist_count; i++) {
        trial *t = s->finalists[i];

        if (t->what.mode != fastest->what.mode || t->leading < chosen->leading ||
            !rank_is_tie(s, t, fastest) || !is_next_in_line(s, t))
            continue;
        if (t->leading > chosen->leading ||
            (rank_is_dead_heat(s, t, fastest) && rank_is_plainer(s, t, chosen)))
            chosen = t;
    }
    return chosen;
}

/* A mode asks more of the caller than those before it, so it must not merely tie with them. */
static trial *next_preferred(const search *s)
{
    static const unsigned WIDER_MODES[] = {MODES_UNPADDED, 1U << MODE_PADDED, 1U << MODE_SPLIT};
    trial *fastest = NULL;

    for (size_t i = 0; i < COUNT_OF(WIDER_MODES); i++) {
        trial *t = fastest_in_line(s, WIDER_MODES[i]);

        if (t && (!fastest || !rank_is_tie(s, fastest, t)))
            fastest = t;
    }

    return fastest ? settle_tie(s, fastest) : NULL;
}

static void note_wins(const search *s, trial *t)
{
    trial *rivals[RANK_RIVALS];

    rank_rivals(rivals, s, t);
    for (size_t i = 0; i < RANK_RIVALS; i++) {
        if (rivals[i] && rank_beats(s, t, rivals[i]))
            t->beaten_rivals |= 1U << i;
    }
}

static void mark_ties(search *s, const trial *best)
{
    trial *rivals[RANK_RIVALS];

    for (size_t i = 0; i < s->book.trial_count; i++) {
        trial *t = &s->book.trials[i];

        t->tied = t != best && t->status == TRIAL_OK && t->what.mode != MODE_SPLIT &&
                  rank_is_tie(s, t, best);
    }

    rank_rivals(rivals, s, best);
    for (size_t i = 0; i < RANK_RIVALS; i++) {
        if (rivals[i] && best->beaten_rivals & 1U << i)
            rivals[i]->tied = false;
    }
}

void rank_finalists(search *s)
{
    const trial *best_single = NULL;
    unsigned rank = 0;

    for (size_t i = 0; i < s->finalist_count; i++)
        note_wins(s, s->finalists[i]);

    for (trial *t = next_preferred(s); t; t = next_preferred(s)) {
        t->rank = ++rank;
        if (!best_single && t->what.mode != MODE_SPLIT)
            best_single = t;
    }

    if (best_single)
        mark_ties(s, best_single);
}
