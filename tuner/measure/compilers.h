/* PoCL compiles a kernel again for each local size, which takes longer than measuring it. Helper
 * processes fill its cache beside the worker, though never while a launch is timed. */
#ifndef MEASURE_COMPILERS_H
#define MEASURE_COMPILERS_H

#include "measure/channel.h"

enum { MAX_HELPERS = 3 };

typedef struct {
    channel helpers[MAX_HELPERS];
    unsigned count; /* that serve the present job */
} compilers;

bool compilers_needed(const device_entry *device);

/* Starts helpers on the job, if they pay and its `total_bytes` leave room, and does not wait. */
void compilers_begin(compilers *pool, const worker_job *job, const device_entry *device,
                     uint64_t total_bytes);

/* Shares the candidates out between the worker and the helpers, and waits for all of them. */
void compilers_run(compilers *pool, channel *main, const candidate *candidates, size_t count,
                   const step_timeouts *timeouts);

/* Waits until the helpers are idle. */
void compilers_wait(compilers *pool, const step_timeouts *timeouts);

void compilers_close(compilers *pool);

#endif
