/* The third stage: fresh, interleaved samples of the winners and their rivals. The fastest of many
 * noisy times is biased low, so nothing measured before counts as evidence. */
#include "search/state.h"

#include "core/array.h"

#include <math.h>
#include <stdlib.h>

/* Five samples against three are the fewest that give an interval. */
enum { FULL_ROUNDS = 5, BRIEF_ROUNDS = 2, ROUNDS_BETWEEN_LOOKS = 4 };

/* A finalist this far behind the best sits out two of the full rounds. */
static const double SLOW_GAP = 0.4;

/* Of the time for exploring, the share for rounds beyond the full ones. */
static const double DOUBT_TIME_SHARE = 0.4;

/* How far past the time limit the full rounds may run. */
static const double GRACE_S = 0.5;

static const unsigned ANSWER_MODES[] = {MODES_UNPADDED, MODES_SINGLE, MODES_ALL};

static int compare_levels(const void *left, const void *right)
{
    const trial *a = *(trial *const *)left;
    const trial *b = *(trial *const *)right;

    if (a->level != b->level)
        return a->level < b->level ? -1 : 1;
    return (a > b) - (a < b);
}

static void add_finalist(search *s, trial *t, trial_role role)
{
    if (!t || t->role >= role)
        return;
    if (t->role == ROLE_NONE)
        s->finalists[s->finalist_count++] = t;
    t->role = role;
}

/* `by_speed` starts with the fastest of a build and mode. */
static trial *group_winner(const search *s, trial *const *by_speed, size_t count)
{
    const trial *fastest = by_speed[0];
    trial *winner = by_speed[0];

    for (size_t i = 1; i < count && rank_is_dead_heat(s, by_speed[i], fastest); i++) {
        trial *t = by_speed[i];

        bool well_known = 2 * t->count >= fastest->count ||
                          ledger_gap_error(&s->book, t->count, fastest->count) < SEARCH_MARGIN / 4;

        if (t->what.build == fastest->what.build && t->what.mode == fastest->what.mode &&
            well_known && rank_is_plainer(s, t, winner))
            winner = t;
    }
    return winner;
}

static void add_group_winners(search *s)
{
    ledger *book = &s->book;
    size_t count = 0;

    for (size_t i = 0; i < book->trial_count; i++) {
        trial *t = &book->trials[i];

        t->role = ROLE_NONE;
        t->leading = false;
        t->fresh_count = 0;
        book->builds[t->what.build].won_modes = 0;
        if (t->status == TRIAL_OK)
            s->by_speed[count++] = t;
    }
    qsort(s->by_speed, count, sizeof *s->by_speed, compare_levels);

    for (size_t i = 0; i < count && s->finalist_count < SEARCH_MAX_WINNERS; i++) {
        const candidate *what = &s->by_speed[i]->what;
        build_record *build = &book->builds[what->build];

        if (build->won_modes & 1U << what->mode)
            continue;

        build->won_modes |= 1U << what->mode;
        add_finalist(s, group_winner(s, s->by_speed + i, count - i), ROLE_WINNER);
        add_finalist(s, ledger_find_ok(book, build->auto_candidate), ROLE_WINNER);
    }
}

/* The best winner of these modes may be an answer, and so may one that ties and is preferred. */
static void mark_leaders(search *s, unsigned modes)
{
    const trial *best = ledger_best(&s->book, modes);
    unsigned marked_modes = 0;

    for (size_t i = 0; best && i < s->finalist_count; i++) {
        trial *t = s->finalists[i];
        unsigned mode = 1U << t->what.mode;
        trial *rivals[RANK_RIVALS];

        if (t->role != ROLE_WINNER || !(modes & mode) || !rank_is_tie(s, t, best))
            continue;
        if (marked_modes & mode && !rank_is_dead_heat(s, t, best))
            continue;

        marked_modes |= mode;
        t->leading = true;
        rank_rivals(rivals, s, t);
        for (size_t r = 0; r < RANK_RIVALS; r++) {
            if (rivals[r])
                rivals[r]->leading = true;
        }
    }
}

void confirm_start(search *s)
{
    trial *baseline = ledger_find_ok(&s->book, s->space.baseline);
    const trial *best = ledger_best(&s->book, MODES_ALL);

    s->finalist_count = 0;
    s->round = 0;
    s->turn = 0;
    s->stage_start_s = s->book.spent_s;
    s->best_level = best ? best->level : 0;

    add_group_winners(s);
    add_finalist(s, baseline, ROLE_WINNER);

    for (size_t i = 0; s->settings.confirm_hints && i < s->settings.hint_count; i++) {
        trial *hint = ledger_find_ok(&s->book, s->settings.hints[i]);

        add_finalist(s, hint, ROLE_WITNESS);
        if (hint)
            hint->leading = true;
    }
}

/* Marks the comparisons that more samples may yet decide. Looking seldom keeps luck out of it. */
static bool mark_doubts(search *s)
{
    bool any = false;

    for (size_t i = 0; i < s->finalist_count; i++)
        s->finalists[i]->in_doubt = false;

    for (size_t i = 0; i < s->finalist_count; i++) {
        trial *t = s->finalists[i];
        trial *rivals[RANK_RIVALS];

        rank_rivals(rivals, s, t);
        for (size_t r = 0; t->leading && t->role == ROLE_WINNER && r < RANK_RIVALS; r++) {
            if (rivals[r] && rank_may_beat(s, t, rivals[r]) && !rank_beats(s, t, rivals[r]))
                any = t->in_doubt = rivals[r]->in_doubt = true;
        }
    }
    return any;
}

static bool runs_this_round(const search *s, const trial *t)
{
    if (s->round < BRIEF_ROUNDS)
        return true;
    if (s->round >= FULL_ROUNDS)
        return t->in_doubt;
    return t->leading && (s->round == BRIEF_ROUNDS + 1 || t->level < s->best_level + SLOW_GAP);
}

static bool has_another_round(search *s)
{
    double limit_s = s->settings.time_limit_s;
    double past_limit_s = limit_s > 0 ? s->elapsed_s - limit_s : -1;

    if (s->round < FULL_ROUNDS)
        return s->round < BRIEF_ROUNDS || past_limit_s < GRACE_S;
    if (past_limit_s >= 0)
        return false;
    if ((s->round - FULL_ROUNDS) % ROUNDS_BETWEEN_LOOKS != 0)
        return true;

    double allowed_s = DOUBT_TIME_SHARE * s->allowed.explore_s * budget_stretch(s);
    bool affordable = s->round == FULL_ROUNDS || s->book.spent_s - s->stage_start_s < allowed_s;

    return affordable && s->round < s->allowed.most_rounds && mark_doubts(s);
}

void confirm_next(batch *out, search *s)
{
    for (size_t i = 0; i < s->finalist_count; i++) {
        if (s->finalists[i]->status != TRIAL_OK)
            confirm_start(s);
    }

    while (out->count == 0 && (s->turn > 0 || has_another_round(s))) {
        for (; s->turn < s->finalist_count && out->count < SEARCH_MAX_BATCH; s->turn++) {
            /* Every other round runs backwards, so that no finalist always follows the same one. */
            const trial *t = s->finalists[s->round % 2 ? s->finalist_count - 1 - s->turn : s->turn];

            if (runs_this_round(s, t))
                batch_add(out, s, t->candidate, 0);
        }

        if (s->turn == s->finalist_count) {
            s->turn = 0;
            s->round++;
            for (size_t i = 0; s->round == BRIEF_ROUNDS && i < COUNT_OF(ANSWER_MODES); i++)
                mark_leaders(s, ANSWER_MODES[i]);
        }
    }
}
