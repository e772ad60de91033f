/* Tunes a range of sizes, so that the library can estimate for those in between: it tunes samples
 * of the range, and then measures each sample's winner at all the others. */
#ifndef TUNE_RANGE_H
#define TUNE_RANGE_H

#include "tune/tune.h"

enum { RANGE_MAX_SAMPLES = 48 };

/* The sizes to tune, by volume, all from `from` to `to`. Returns their number. */
size_t range_samples(shape out[RANGE_MAX_SAMPLES], shape from, shape to);

typedef struct {
    run runs[RANGE_MAX_SAMPLES];
    bool measured[RANGE_MAX_SAMPLES]; /* as `tune_workload` says */
    size_t count;
    bool any_failed; /* a sample had no correct size; the listener was told */
} range_outcome;

/* Clear `out` after a failure too. */
int range_tune(range_outcome *out, const tuner *t, const profile *p, size_t device, shape from,
               shape to, error_text *error);
void range_clear(range_outcome *outcome);

#endif
