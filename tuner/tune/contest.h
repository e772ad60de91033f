/* A contest between sizes that the user names: each is checked, and the correct ones are timed. */
#ifndef TUNE_CONTEST_H
#define TUNE_CONTEST_H

#include "tune/workload.h"

enum { CONTEST_MAX_ROUNDS = 41 };

typedef struct {
    candidate what; /* the caller sets `local` */
    trial_status status;
    char *reason;  /* unless the status is ok; free it */
    shape nearest; /* for an illegal size, a legal one like it, if there is one */
    uint64_t samples_ns[CONTEST_MAX_ROUNDS];
    size_t sample_count;
} contestant;

static inline sample_view contestant_samples(const contestant *c)
{
    return (sample_view){c->samples_ns, c->sample_count};
}

/* Times the sizes in interleaved rounds, with the baseline's build. */
int contest_run(contestant *all, size_t count, workload *load, void (*note)(const char *text),
                error_text *error);

/* Rejects a contestant; false when memory runs out. */
bool contestant_reject(contestant *c, trial_status status, const char *reason);

#endif
