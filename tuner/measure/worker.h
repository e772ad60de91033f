/* The parent's handle on the worker process, which builds, launches, times and verifies. A worker
 * that crashes, hangs or overruns a buffer is replaced, and the caller only sees that status. */
#ifndef MEASURE_WORKER_H
#define MEASURE_WORKER_H

#include "core/run.h"
#include "measure/devices.h"
#include "profile/profile.h"

typedef struct worker worker;

/* Starts the worker, which lists the devices. It knows only the profiles that are loaded by now.
 * With a `launch_timeout_s` of 0 the time-out follows from the first correct launch's time. */
int worker_open(worker **out, double launch_timeout_s, error_text *error);
void worker_close(worker *w);

const device_list *worker_devices(const worker *w);

typedef struct {
    const profile *profile;
    shape size;
    size_t device;
    size_t reference_device; /* or DEVICE_NONE */
    candidate first;         /* the likely first launch, for which the data is made ahead */
    bool will_launch;        /* false if the job only describes the kernel */
} worker_job;

/* Sets what the calls below work on. */
int worker_begin(worker *w, const worker_job *job, error_text *error);

/* Corrects the job's `first`, which a reference device repeats, once the kernel's limits are known.
 */
void worker_set_first(worker *w, candidate first);

/* Builds the kernel for `c` and checks the profile's arguments against it. A build error is
 * WGTUNE_ERROR_RESULT here, with the compiler's log. */
int worker_limits(launch_limits *out, worker *w, candidate c, error_text *error);

/* Whether the compiler finds that the kernel cannot tell a split launch from a whole one. */
int worker_can_split(bool *out, worker *w, candidate c, error_text *error);

/* Whether it finds that the kernel cannot see its work-group, though perhaps its range and offset.
 */
int worker_is_group_blind(bool *out, worker *w, candidate c, error_text *error);

/* How many candidates `worker_compile` handles at once; 0 if the driver does not compile per size.
 */
unsigned worker_compilers(const worker *w);

/* Has the driver compile these candidates into its cache, side by side. */
void worker_compile(worker *w, const candidate *candidates, size_t count);

typedef enum {
    LAUNCH_FIRST,    /* verify a launch, and then time another unless it was hopeless */
    LAUNCH_VERIFIED, /* time a launch and verify it */
    LAUNCH_TIMED     /* only time it */
} launch_purpose;

typedef struct {
    trial_status status;
    uint64_t time_ns;
    size_t kernel_items; /* the build's CL_KERNEL_WORK_GROUP_SIZE */
    run_check check;     /* what a verified launch was held against */
    error_text reason;   /* unless the status is ok */
} launch_outcome;

/* Outputs for which the profile has no reference are taken from the job's first correct launch. */
int worker_launch(launch_outcome *out, worker *w, candidate c, launch_purpose purpose,
                  uint64_t hopeless_ns, error_text *error);

typedef enum { CPU_AGREES, CPU_DISAGREES, CPU_NO_ANSWER } cpu_opinion;

/* Repeats the first correct launch on a CPU device, and looks for more than rounding differences.
 */
cpu_opinion worker_ask_cpu(error_text *reason, worker *w, size_t cpu_device);

/* The speed of the driver's copy of the job's largest buffer, read plus written; or 0. */
uint64_t worker_copy_bytes_per_s(worker *w);

#endif
