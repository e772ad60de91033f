/* A run: the record of one search, as the tuner makes it, the store keeps it and reports read it.
 */
#ifndef CORE_RUN_H
#define CORE_RUN_H

#include "core/device.h"
#include "core/stats.h"

typedef enum {
    TRIAL_OK,
    TRIAL_ILLEGAL,
    TRIAL_REFUSED,
    TRIAL_BUILD_FAILED,
    TRIAL_WRONG_OUTPUT,
    TRIAL_OUT_OF_BOUNDS,
    TRIAL_CRASHED,
    TRIAL_TIMED_OUT,
    TRIAL_STATUS_COUNT
} trial_status;

typedef enum { EFFORT_QUICK, EFFORT_NORMAL, EFFORT_EXHAUSTIVE, EFFORT_COUNT } run_effort;

typedef enum { CHECK_CONSISTENT, CHECK_VERIFIED, CHECK_COUNT } run_check;

/* Why a search ended. Every value but the first marks a complete run. */
typedef enum {
    STOP_UNFINISHED,
    STOP_CONVERGED,
    STOP_FLAT,
    STOP_EXHAUSTED,
    STOP_TIME_LIMIT,
    STOP_EVALUATION_LIMIT,
    STOP_FAILED, /* no correct size: the run has no answers, and withdraws those of earlier runs */
    STOP_COUNT
} run_stop;

extern const char *const trial_status_names[TRIAL_STATUS_COUNT];
extern const char *const run_effort_names[EFFORT_COUNT];
extern const char *const run_check_names[CHECK_COUNT];
extern const char *const run_stop_names[STOP_COUNT];

/* The kernel compiled with one set of -D values. */
typedef struct {
    identity id;         /* `source_kernel_identity` with the base options and `defines` */
    char *params;        /* a JSON object in the profile's order: {"VEC":4}, or {} */
    char *defines;       /* "-DVEC=4 -DRADIUS=2", or "" */
    size_t kernel_items; /* its CL_KERNEL_WORK_GROUP_SIZE, or 0 if unknown */
} run_build;

/* Everything that a run learnt about one candidate. */
typedef struct {
    candidate what; /* `what.build` indexes the run's builds */
    shape range;    /* unpadded */
    trial_status status;
    char *reason; /* NULL when the status is ok */
    uint64_t *samples_ns;
    size_t sample_count;
    size_t fresh_count; /* the last samples, taken after the contenders were chosen */
    time_estimate time; /* of `trial_samples` */
    /* The confirmed winners of each build and mode, the baseline among them, count from 1 in order
     * of preference: a caller's answer is the first that it allows. 0 for every other trial. */
    unsigned rank;
    bool tied; /* not shown to differ from the best single launch, and not that launch itself */
    bool baseline;
} run_trial;

/* Owns its strings and arrays, none of which is NULL unless it says so. */
typedef struct {
    identity id;
    int64_t time_us; /* of its last change, since 1970; with `id`, the total order of runs */
    run_stop stop;
    device_info device;

    /* With the device model and the kernel, these three make the workload, of which the latest
     * complete run gives the answers. */
    char *name;
    char *constants; /* a JSON object sorted by key: {"radius":2}, or {} */
    shape size;

    char *function;
    char *options;     /* the base build options, without -I */
    identity kernel;   /* what `wgtune id` prints */
    identity *aliases; /* identities of the same build made from cached binaries */
    size_t alias_count;
    identity fingerprint; /* of all that a repeat must share: profile, data, size, device, driver */

    bool lookup_only;  /* an argument or the range depends on the local size */
    bool range_varies; /* the range does, so a lookup passes the problem size */
    run_check check;
    run_effort effort;
    bool drifted;              /* the device's speed changed during the run */
    bool busy;                 /* the noise suggests that something else used the device */
    uint64_t legal_count;      /* single launches with an explicit size, over all builds */
    size_t preferred_items;    /* the warp or wavefront */
    uint64_t bytes_moved;      /* by one launch, as the profile states; or 0 */
    uint64_t copy_bytes_per_s; /* read plus written by the driver's buffer copy; or 0 */

    run_build *builds;
    size_t build_count;
    run_trial *trials;
    size_t trial_count;
} run;

/* Frees what the run owns and zeroes it. */
void run_clear(run *record);

/* The samples that a trial's time rests on: the fresh ones if it has any, else all. */
sample_view trial_samples(const run_trial *trial);

/* A set of launch modes. */
enum {
    MODES_UNPADDED = 1U << MODE_AUTO | 1U << MODE_EXACT,
    MODES_SINGLE = MODES_UNPADDED | 1U << MODE_PADDED,
    MODES_ALL = MODES_SINGLE | 1U << MODE_SPLIT
};

/* The best-ranked trial with one of `modes`, or NULL. */
const run_trial *run_winner(const run *record, unsigned modes);

/* The baseline's trial, whatever its status, or NULL. */
const run_trial *run_baseline(const run *record);

#endif
