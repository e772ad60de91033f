/* Finds and makes the failed runs of recorded kernels. */
#include "record/refusal.h"

#include "tune/record.h"

#include <string.h>
#include <time.h>

typedef struct {
    refusal_history *found;
    const recorded_workload *work;
} reading;

static void raise_to(int64_t *time_us, int64_t least_us)
{
    if (*time_us < least_us)
        *time_us = least_us;
}

static int visit(run *record, void *context, error_text *error)
{
    const reading *r = context;
    identity kernel = r->work->kind.kernel;

    (void)error;
    if (record->stop == STOP_UNFINISHED ||
        (!identity_equal(kernel, record->kernel) &&
         !identity_is_among(kernel, record->aliases, record->alias_count)))
        return 0;

    if (record->stop == STOP_FAILED)
        raise_to(&r->found->refused_us, record->time_us);
    else if (strcmp(record->name, tally_workload_name(record->function, record->kernel).chars) == 0)
        raise_to(&r->found->accepted_us, record->time_us);
    return 0;
}

int refusal_read(refusal_history *out, const recorded_workload *work, store *db, error_text *error)
{
    run_filter filter = recorded_filter(work);

    /* Only a binary can be another kernel's alias. */
    if (!work->profiles[0]->program.is_binary)
        filter.kernel = work->kind.kernel;

    *out = (refusal_history){0};
    return store_each_run(db, &filter, visit, &(reading){out, work}, error);
}

int refusal_make(run *out, refusal_history past, const recorded_workload *work, const worker *w,
                 error_text *error)
{
    const workload load = {.job = {.profile = work->profiles[0], .size = work->kind.range},
                           .device = &worker_devices(w)->items[work->device]};
    int code = record_begin(out, &load, error);

    struct timespec now;
    timespec_get(&now, TIME_UTC);

    out->stop = STOP_FAILED;
    out->time_us = now.tv_sec * INT64_C(1000000) + now.tv_nsec / 1000;
    raise_to(&out->time_us, past.accepted_us + 1);
    out->fingerprint = work->profiles[0]->fingerprint;
    out->id = identity_extend(out->fingerprint, &now, sizeof now);
    return code;
}
