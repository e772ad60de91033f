/* A job set up on one device: its kernels and its memory, ready to launch any candidate. */
#ifndef MEASURE_RIG_H
#define MEASURE_RIG_H

#include "measure/plan.h"
#include "measure/storage.h"
#include "measure/variants.h"
#include "measure/worker.h"

typedef struct {
    device_context *context;
    job_data *data;
    variants variants;
    storage storages[PROFILE_MAX_ARGS];
    cl_mem views[PROFILE_MAX_ARGS];
    cl_sampler samplers[PROFILE_MAX_ARGS];

    /* What `rig_select` chose. */
    candidate chosen;
    cl_kernel kernel;
    launch_plan plan;
} rig;

/* Both are borrowed. NULL when memory runs out. */
rig *rig_open(device_context *context, job_data *data);
void rig_close(rig *r);

/* Gives an outcome a status other than ok, and the reason. */
#define outcome_reject(outcome, why, ...)                                                          \
    ((outcome)->status = (why), error_write(&(outcome)->reason, __VA_ARGS__))

/* Builds `source` for the candidate and checks that it is legal; if not, `out` says so. */
int rig_select(launch_outcome *out, rig *r, const profile_program *source, candidate c,
               error_text *error);

/* Makes the memory that the chosen candidate needs, and sets its arguments. */
int rig_bind(rig *r, error_text *error);

/* Restores what earlier launches changed and, for a launch that will be checked, the guard bands.
 */
int rig_reset(rig *r, bool paint_bands, error_text *error);

/* Launches the chosen candidate once and waits. The time is 0 if the driver's timer gives nonsense.
 */
void rig_launch(launch_outcome *out, double *wall_s, rig *r);

/* Launches as little of it as makes the driver compile the very code of a whole launch. */
void rig_launch_briefly(rig *r);

/* Has every buffer restored before the next launch, not only those known to be written. */
void rig_soil(rig *r);

uint64_t rig_copy_bytes_per_s(rig *r);

#endif
