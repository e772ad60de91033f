/* How much a search may spend, and when it must give up. */
#include "search/state.h"

#include <math.h>

/* For two dimensions and one build. */
static const budget BUDGETS[EFFORT_COUNT] = {
    [EFFORT_QUICK] = {7, 16, 0.3, 1e-4, 24, 8},
    [EFFORT_NORMAL] = {14, 58, 0.8, 1e-7, 180, 16},
    [EFFORT_EXHAUSTIVE] = {14, 58, 0.8, 1e-7, 300, 32},
};

static const double SIZES_BY_DIMENSIONS[SHAPE_MAX_DIMS + 1] = {1, 0.6, 1, 1.3};

/* Kernels slower than this are given more time, though not in proportion. */
static const double QUICK_KERNEL_S = 0.01;

/* For each time that the number of builds doubles, the part of `explore_s` that is added. */
static const double GPU_TIME_FOR_PARAMS = 1.3;
static const double CPU_TIME_FOR_PARAMS = 5;

enum {
    MAX_FAULTS = 8,
    MAX_TIMEOUTS = 6,
    MAX_FIRST_TIMEOUTS = 3, /* before any size has worked, when each takes longest */
    MAX_BROKEN_BUILDS = 24,
    MAX_REFUSALS = 150,
    EXHAUSTIVE_PATIENCE = 4
};

budget budget_for(const search *s)
{
    budget allowed = BUDGETS[s->settings.effort];
    double doublings = fmin(log2((double)s->space.build_count), 8);
    double sizes = SIZES_BY_DIMENSIONS[s->guide.table.dims] + doublings / 4;
    double for_params = s->space.device == DEVICE_CPU ? CPU_TIME_FOR_PARAMS : GPU_TIME_FOR_PARAMS;

    allowed.least_sizes = (size_t)ceil((double)allowed.least_sizes * sizes);
    allowed.most_sizes = (size_t)ceil((double)allowed.most_sizes * sizes);
    allowed.explore_s *= 1 + doublings * for_params;

    /* Where launches cost more than noise lets them tell, a long race is not worth its time. */
    if (s->space.device == DEVICE_CPU && s->space.build_count == 1)
        allowed.race_launches /= 7;
    return allowed;
}

double budget_stretch(const search *s)
{
    const trial *best = ledger_best(&s->book, MODES_ALL);

    return best ? sqrt(fmax(1, ledger_seconds(&s->book, best->level) / QUICK_KERNEL_S)) : 1;
}

/* A build's auto candidate comes with the build, and is not counted. */
static size_t sizes_measured(const ledger *book)
{
    size_t count = 0;

    for (size_t i = 0; i < book->trial_count; i++)
        count += book->trials[i].status == TRIAL_OK && book->trials[i].what.mode != MODE_AUTO;
    return count;
}

double budget_used(const search *s)
{
    const ledger *book = &s->book;
    double sizes =
        (double)sizes_measured(book) + (double)book->status_counts[TRIAL_WRONG_OUTPUT] / 3;

    /* Builds differ too much in cost for an estimate, and beside them starting up counts for
     * little. */
    double spent_s = s->space.build_count > 1 ? fmax(book->spent_s, s->elapsed_s) : book->spent_s;
    double time_used = spent_s / (s->allowed.explore_s * budget_stretch(s));
    double used =
        s->settings.counts_only ? 0 : fmin(time_used, sizes / (double)s->allowed.least_sizes);

    return fmin(1, fmax(used, sizes / (double)s->allowed.most_sizes));
}

/* About five launches of the best and three of the baseline, and two for each other build. */
static double confirming_s(const search *s)
{
    const ledger *book = &s->book;
    const trial *baseline = ledger_find_ok(book, s->space.baseline);
    double builds_s = s->space.build_count > 1 ? s->elapsed_s / 6 : 0;
    double launch_s = book->trial_count > 0 ? ledger_seconds(book, s->best_level) : 0;

    return builds_s + 12 * launch_s + (baseline ? 3 * ledger_seconds(book, baseline->level) : 0);
}

bool budget_out_of_time(const search *s)
{
    double limit_s = s->settings.time_limit_s;

    /* Slow kernels would otherwise leave no time at all for a second candidate. */
    return limit_s > 0 && s->elapsed_s + fmin(confirming_s(s), limit_s / 2) >= limit_s;
}

bool budget_out_of_hope(const search *s)
{
    const size_t *counts = s->book.status_counts;
    size_t faults = counts[TRIAL_CRASHED] + counts[TRIAL_TIMED_OUT] + counts[TRIAL_OUT_OF_BOUNDS];
    size_t refusals = counts[TRIAL_ILLEGAL] + counts[TRIAL_REFUSED];
    bool exhaustive = s->settings.effort == EFFORT_EXHAUSTIVE;
    size_t patience = exhaustive ? EXHAUSTIVE_PATIENCE : 1;

    if (counts[TRIAL_OK] == 0) {
        return faults + counts[TRIAL_WRONG_OUTPUT] >= MAX_FAULTS * patience ||
               counts[TRIAL_TIMED_OUT] >= MAX_FIRST_TIMEOUTS * patience ||
               counts[TRIAL_BUILD_FAILED] >= MAX_BROKEN_BUILDS * patience ||
               (!exhaustive && refusals >= MAX_REFUSALS);
    }
    return !exhaustive &&
           (faults >= MAX_FAULTS + counts[TRIAL_OK] || counts[TRIAL_TIMED_OUT] >= MAX_TIMEOUTS ||
            refusals + counts[TRIAL_BUILD_FAILED] >= MAX_REFUSALS);
}
