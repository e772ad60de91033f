/* Tunes one workload on one device: drives the search and the worker, and stores the run. */
#ifndef TUNE_TUNE_H
#define TUNE_TUNE_H

#include "db/store.h"
#include "measure/worker.h"

/* How the tuner tells the user what goes on. Either function may be NULL. */
typedef struct {
    void (*progress)(const char *title, double done, size_t evaluated); /* `done` is 1 at the end */
    void (*note)(const char *text);
} tune_listener;

typedef struct {
    worker *worker;
    store *db;
    tune_listener listener;
    size_t reference_device; /* or DEVICE_NONE */
    run_effort effort;
    uint64_t seed;
    double time_limit_s;    /* of each workload; 0 for none */
    size_t max_evaluations; /* likewise */
    bool force;             /* measure again, even if the store has the answer */
    bool trusts_device;     /* ask no CPU for a second opinion */
} tuner;

typedef struct {
    const profile *profile; /* loaded before the worker was opened */
    size_t device;          /* an index into `worker_devices` */
    shape size;

    /* Local sizes to measure and confirm with fresh samples, in each mode that applies, split
     * launches included. What an earlier run of the workload found is kept. */
    const shape *hints;
    size_t hint_count;
    bool try_splits; /* even where the range has many divisors */
} tune_request;

/* Gives the stored run, to be cleared by the caller; `*measured` is false if it was there already.
 * WGTUNE_ERROR_RESULT means that no size is known to be correct, and that no answer is stored. */
int tune_workload(run *out, bool *measured, const tuner *t, const tune_request *request,
                  error_text *error);

#endif
