/* A real kernel on the first OpenCL device, and made-up runs that the library takes for its own. */
#ifndef TESTS_LIVE_KERNEL_H
#define TESTS_LIVE_KERNEL_H

#include "tests/support/sample_runs.h"

/* `run(global int *visits)` adds 1 to the cell of its work-item, in rows of LIVE_PITCH cells. */
extern const char live_source[];

enum { LIVE_PITCH = 128, LIVE_CELLS = LIVE_PITCH * LIVE_PITCH };

typedef struct {
    cl_device_id device;
    device_info info;
    cl_context context;
    cl_command_queue queue;
    cl_mem visits;
    cl_kernel kernel; /* of `live_source`, without options */
} live_kernel;

/* Any failure aborts. */
void live_open(live_kernel *out);
void live_close(live_kernel *live);

/* The function `run` of `source`, with `visits` as its argument. */
cl_kernel live_build(const live_kernel *live, const char *source, const char *options);

/* The same kernel, built from its program's binary. */
cl_kernel live_build_from_binary(const live_kernel *live, cl_kernel kernel);

identity live_build_identity(const char *source, const char *options);

/* As `sample_run_empty`, but of `source` on the live device. */
run live_run(const live_kernel *live, const char *source, const char *name, const char *size);

#endif
