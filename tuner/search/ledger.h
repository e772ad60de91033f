/* Everything measured so far, and what it says about noise and drift.
 *
 * Times are compared as levels: logarithms of nanoseconds, less the device's drift. A gap of 0.01
 * between two levels is 1%. */
#ifndef SEARCH_LEDGER_H
#define SEARCH_LEDGER_H

#include "search/search.h"

/* A witness gets fresh samples, and a winner a rank too. */
typedef enum { ROLE_NONE, ROLE_WITNESS, ROLE_WINNER } trial_role;

typedef struct {
    size_t candidate;
    candidate what;
    trial_status status;
    uint64_t *ns;
    float *levels; /* of each sample */
    size_t count;
    double level; /* the estimate from all samples */

    size_t fresh_count;
    trial_role role;
    unsigned beaten_rivals; /* a set of positions in `rank_rivals` */
    unsigned rank;
    bool leading;  /* it may be someone's answer, so it gets all the samples that it needs */
    bool in_doubt; /* it needs more */
    bool tied;
} trial;

typedef struct {
    size_t auto_candidate; /* or SEARCH_NONE */
    size_t ok_volume;      /* the largest that ran */
    size_t refused_volume; /* the smallest that was refused above that; 0 if none */
    unsigned won_modes;
    bool tried;
    bool works;
    bool broken; /* it does not compile */
} build_record;

enum { LEDGER_NOISE_WINDOW = 127, LEDGER_DRIFT_WINDOW = 5, LEDGER_RECENT_SAMPLES = 128 };

/* Three rings, each indexed by its count modulo its length. */
typedef struct {
    float steps[LEDGER_NOISE_WINDOW]; /* from one sample of a trial to its next */
    size_t step_count;

    struct {
        double gap; /* of a repeat from its trial's level */
        size_t sample_number;
    } surprises[LEDGER_DRIFT_WINDOW];
    size_t surprise_count;

    struct {
        size_t trial;
        size_t sample;
    } samples[LEDGER_RECENT_SAMPLES];
    size_t sample_count;
} recent_history;

typedef struct {
    const search_space *space;
    uint32_t *trial_numbers; /* for each candidate: 1 + the position of its trial, or 0 */
    build_record *builds;
    trial *trials;
    size_t trial_count;
    size_t status_counts[TRIAL_STATUS_COUNT];
    double spent_s; /* by launches and the stated compile times; no clock enters it */

    recent_history recent;
    double noise; /* the standard deviation of one sample's level, outliers aside */
    double drift; /* the device's present level over its first */
    bool drifted;
} ledger;

int ledger_open(ledger *out, const search_space *space, error_text *error);
void ledger_close(ledger *book);

int ledger_record(ledger *book, size_t candidate_at, trial_status status, uint64_t time_ns,
                  error_text *error);

/* NULL for SEARCH_NONE and for a candidate not yet tried. */
trial *ledger_find(const ledger *book, size_t candidate_at);

/* The same, but NULL unless the trial is ok. */
trial *ledger_find_ok(const ledger *book, size_t candidate_at);

/* Fills `out` with up to `limit` ok trials of these modes, fastest first. Returns their number. */
size_t ledger_fastest(trial **out, size_t limit, const ledger *book, unsigned modes);

/* The fastest of them, or NULL. */
trial *ledger_best(const ledger *book, unsigned modes);

/* The standard error of the gap between two estimates from so many samples. */
double ledger_gap_error(const ledger *book, size_t count, size_t other_count);

/* The share of recent repeats that differed wildly from the sample before. */
double ledger_outlier_share(const ledger *book);

/* What a launch at this level would take now. */
double ledger_seconds(const ledger *book, double level);

/* How many new candidates are best asked for together. */
size_t ledger_batch_length(const ledger *book);

#endif
