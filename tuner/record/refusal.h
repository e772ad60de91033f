/* Refusals, kept as failed runs: they take back what an earlier recording stored, forbid estimates,
 * and keep a later recording that saw less of the program from storing a size. */
#ifndef RECORD_REFUSAL_H
#define RECORD_REFUSAL_H

#include "db/store.h"
#include "measure/worker.h"
#include "record/recorded.h"

/* What the database holds for a workload's kernel, device and range. Times are 0 for none. */
typedef struct {
    int64_t refused_us;  /* the latest failed run, under any name */
    int64_t accepted_us; /* the latest result of a recording */
} refusal_history;

int refusal_read(refusal_history *out, const recorded_workload *work, store *db, error_text *error);

static inline bool refusal_stands(refusal_history past)
{
    return past.refused_us > past.accepted_us;
}

/* Makes the failed run, later than all of `past`. Clear it in any case. */
int refusal_make(run *out, refusal_history past, const recorded_workload *work, const worker *w,
                 error_text *error);

#endif
