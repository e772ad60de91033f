/* The second stage: times the contenders in interleaved rounds, and drops those that fall behind.
 */
#include "search/state.h"

#include "core/array.h"

#include <math.h>

enum { RACE_LANES = 8, LEAST_ROUNDS = 2 };

/* Callers differ in what they allow, so there is a race for each of these. */
static const unsigned RACE_MODES[] = {MODES_SIZED, 1U << MODE_EXACT, 1U << MODE_SPLIT};

/* A contender is within so many standard errors of the leader. */
static const double CONTENDING_ERRORS = 4;

/* A race is decided once gaps are known this well. */
static const double FINE_ENOUGH = 0.001;

/* Of the time for exploring. */
static const double RACE_TIME_SHARE = 0.2;

/* The field narrows as the launches run out, so that the last ones go to the closest call. */
static size_t lanes_open(const search *s)
{
    double left = 1 - (double)s->race_launches / (double)s->allowed.race_launches;
    double lanes = fmin(RACE_LANES, (double)s->allowed.race_launches / 5);

    return 2 + (size_t)fmax(0, (lanes - 2) * left + 0.5);
}

static void add_round(batch *out, const search *s, unsigned modes)
{
    trial *fastest[RACE_LANES];
    size_t count = ledger_fastest(fastest, lanes_open(s), &s->book, modes);

    for (size_t i = 1; i < count; i++) {
        double error = ledger_gap_error(&s->book, fastest[i]->count, fastest[0]->count);
        double gap = fastest[i]->level - fastest[0]->level;
        bool barely_seen = fastest[i]->count < 3 || fastest[0]->count < 3;

        if (barely_seen ? gap < CONTENDING_ERRORS * error + SEARCH_MARGIN
                        : gap < CONTENDING_ERRORS * error && error > FINE_ENOUGH) {
            batch_add(out, s, fastest[0]->candidate, 0);
            batch_add(out, s, fastest[i]->candidate, 0);
        }
    }
}

static bool is_over(const search *s)
{
    double allowed_s = RACE_TIME_SHARE * s->allowed.explore_s * budget_stretch(s);

    if (budget_out_of_time(s) || s->ignored_batches > 0)
        return true;
    if (s->race_launches >= s->allowed.race_launches)
        return true;
    return s->race_rounds >= LEAST_ROUNDS && s->book.spent_s - s->stage_start_s >= allowed_s;
}

void race_next(batch *out, search *s)
{
    if (is_over(s))
        return;

    for (size_t i = 0; i < COUNT_OF(RACE_MODES); i++)
        add_round(out, s, RACE_MODES[i]);

    s->race_rounds++;
    s->race_launches += out->count;
}
