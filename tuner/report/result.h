/* What a run found, read off its trials once so that every format tells the same story. */
#ifndef REPORT_RESULT_H
#define REPORT_RESULT_H

#include "core/run.h"

/* A relative difference in time below which two launches count as the same. */
#define RESULT_MARGIN 0.01

/* The trials are the run's own, and NULL where it has none. */
typedef struct {
    const run *record;
    const run_trial *best;     /* single launch, timed */
    const run_trial *unpadded; /* the winner for callers that cannot pad */
    const run_trial *split;    /* only if it ranks above `unpadded` */
    const run_trial *baseline; /* whatever its status */
    const run_trial *square;   /* 16x16, timed */
    size_t measured_count;     /* of the single launches with an explicit size */
    size_t rejected_count;
    size_t tie_count;
} result;

result result_of(const run *record);

/* Whether the trial was correct and has a time. */
bool result_is_timed(const run_trial *trial);

/* Whether the trial is one launch with an explicit size, as `legal_count` counts them. */
bool result_is_sized(const run_trial *trial);

/* The single launch of that build and size, whatever its status, or NULL. */
const run_trial *result_find(const run *record, uint32_t build, shape local);

/* How many times faster `subject` is than `other`. */
speedup result_speedup(const run_trial *subject, const run_trial *other);

/* The median time of `trial` over that of `other`. Both are timed. */
double result_cost(const run_trial *trial, const run_trial *other);

/* Whether `trial` should stand for a group of trials instead of `holder`, which may be NULL. The
 * winner always does: a lower time from a sample or two is more likely luck. */
bool result_outranks(const result *found, const run_trial *trial, const run_trial *holder);

/* What the best launch moves, or 0 where the profile does not state its bytes. */
double result_bytes_per_s(const result *found);

/* "3.95x", with three significant digits. */
short_text result_ratio_text(double ratio);

/* "1.94 TB/s", in powers of 1000 as memory is sold. */
short_text result_rate_text(double bytes_per_s);

/* "169 µs", and "168 µs to 170 µs". */
short_text result_time_text(const run_trial *trial);
short_text result_interval_text(const run_trial *trial);

/* "2027-01-04", in UTC. */
short_text result_date_text(const run *record);

/* Each returns a string to free, or NULL when memory runs out. */
char *result_values_text(const char *json_object);                   /* "VEC=4 ROWS=2" */
char *result_workload_text(const run *record);                       /* "blur (radius=2)" */
char *result_launch_text(const run *record, const run_trial *trial); /* "4x64 with VEC=4" */
char *result_title(const run *record); /* "blur (radius=2) 640x480 on DEVICE" */

#endif
