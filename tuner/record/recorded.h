/* The launches of a recorded program, grouped by kind, and what became of each kind. */
#ifndef RECORD_RECORDED_H
#define RECORD_RECORDED_H

#include "capture/tally.h"
#include "core/stats.h"
#include "db/store.h"
#include "profile/profile.h"

typedef enum {
    OUTCOME_PENDING,
    OUTCOME_SKIPPED,
    OUTCOME_UNCHANGED, /* the program's own choice stays */
    OUTCOME_TUNED,     /* `wgtune run` will use another size */
    OUTCOME_ADVISED,   /* another size is faster, but the program states its own */
    OUTCOME_COUNT
} recorded_outcome;

typedef struct {
    launch_kind kind;
    uint64_t launch_count;

    /* One for each captured set of arguments, the most launched first. */
    profile *profiles[TALLY_MAX_VARIANTS];
    size_t profile_count;
    bool has_uncaptured_variants;

    size_t device;        /* in the worker's list */
    uint64_t baseline_ns; /* of one launch as the program made it; 0 if unknown */

    recorded_outcome outcome;
    char *remark; /* why it was skipped or left unchanged; may be NULL */
    candidate best;
    uint64_t best_ns;
    speedup gain;
} recorded_workload;

typedef struct {
    recorded_workload *items;
    size_t count;
    uint64_t overflow_count; /* of launches that the tally had no room for */
} recorded_list;

/* Makes profiles in `home` of all that was captured in `scratch`. A kind without one is skipped. */
int recorded_collect(recorded_list *out, const tally *counts, const char *scratch, const char *home,
                     error_text *error);
void recorded_free(recorded_list *list);

/* Selects the runs of any kernel on the workload's device and range. */
run_filter recorded_filter(const recorded_workload *work);

/* The costliest first. */
void recorded_sort(recorded_list *list);

/* Keeps the remark's first line; further ones advise those who write profiles. */
void recorded_settle(recorded_workload *work, recorded_outcome outcome, const char *remark);

#endif
