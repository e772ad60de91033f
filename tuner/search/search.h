/* The search: what to measure next, and who won. It does no I/O and reads no clock, so live tuning,
 * replay and simulations drive it alike:
 *
 *     while ((count = search_next(s, requests, elapsed_s)) > 0)
 *         for each request, in order: launch it, then search_tell
 *     search_report(&result, s)
 */
#ifndef SEARCH_SEARCH_H
#define SEARCH_SEARCH_H

#include "core/run.h"

#define SEARCH_NONE SIZE_MAX

/* The arrays are borrowed for the life of the search. Candidates are named by their position. */
typedef struct {
    /* In any order, all with equal dimensions or auto. A build may have its own auto candidate, and
     * a size that does not divide the range may be there both padded and split. */
    const candidate *candidates;
    size_t candidate_count;
    size_t baseline; /* or SEARCH_NONE, where a recording has none */

    size_t build_count;
    size_t param_count;
    const double *params; /* build_count rows of param_count values */
    const shape *ranges;  /* of each build; NULL if unknown */

    device_kind device;
    size_t preferred_items; /* the warp or wavefront; 0 if unknown */
    uint32_t compute_units; /* 0 if unknown */

    /* What the first use of a build and of a size cost, beyond the launch; 0 if next to nothing. */
    double new_build_s;
    double new_size_s;
    unsigned parallel_compiles; /* how many new candidates of a batch can be compiled at once */
} search_space;

typedef struct {
    run_effort effort;
    uint64_t seed;
    double time_limit_s;    /* 0 for none */
    size_t max_evaluations; /* distinct candidates, the baseline among them; 0 for no limit */
    bool counts_only; /* spend evaluations whatever they cost, to compare methods at equal counts
                       */

    /* Worth measuring early: 16x16, and the winners of other sizes and devices. */
    const size_t *hints;
    size_t hint_count;
    bool confirm_hints; /* give each hint fresh samples too, as evidence for estimates */
} search_settings;

/* One timed launch. A candidate's first request also costs a verifying launch; if that takes over
 * `hopeless_ns` (unless 0), its time is the answer and the timed launch is saved. */
typedef struct {
    size_t candidate;
    uint64_t hopeless_ns;
} search_request;

enum { SEARCH_MAX_BATCH = 64 };

/* Of the winners of each build and mode, about this many, the fastest, are confirmed and ranked. */
enum { SEARCH_MAX_WINNERS = 2048 };

typedef struct search search;

int search_open(search **out, const search_space *space, const search_settings *settings,
                error_text *error);
void search_close(search *s);

/* Hands over, before the first `search_next`, what an interrupted search had learnt. */
int search_restore(search *s, size_t candidate_at, trial_status status, sample_view samples,
                   error_text *error);

/* Fills in the next batch and returns its length; 0 when the search is over. Requests of the last
 * batch that were not answered, as when time ran out, are forgotten. */
size_t search_next(search *s, search_request out[SEARCH_MAX_BATCH], double elapsed_s);

/* Any status but ok rejects the candidate for good, also after good samples. */
int search_tell(search *s, size_t candidate_at, trial_status status, uint64_t time_ns,
                error_text *error);

/* From 0 to 1, an estimate that never falls. */
double search_progress(const search *s);

/* The fields mean what those of `run_trial` do. */
typedef struct {
    size_t candidate;
    trial_status status;
    sample_view samples;
    size_t fresh_count;
    unsigned rank;
    bool tied;
} search_trial;

typedef struct {
    run_stop stop; /* STOP_UNFINISHED, and no ranks, until `search_next` has returned 0 */
    bool drifted;
    bool busy;
    const search_trial *trials; /* in the order of first measurement */
    size_t trial_count;
} search_result;

/* May be called at any time. The result is borrowed until the next call on the search. */
void search_report(search_result *out, search *s);

/* The best-ranked trial with one of `modes`, or NULL. */
const search_trial *search_winner(const search_result *result, const search_space *space,
                                  unsigned modes);

#endif
