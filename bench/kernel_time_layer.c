/* A layer that adds "KERNEL NANOSECONDS" to the file $KERNEL_TIMES for each launch that reaches the
 * driver, for programs that do not time their kernels. */
#include "tests/programs/small_layer.h"

#include <stdio.h>
#include <stdlib.h>

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *status)
{
    return next.clCreateCommandQueue(context, device, properties | CL_QUEUE_PROFILING_ENABLE,
                                     status);
}

static void log_time(cl_kernel kernel, cl_event event)
{
    const char *path = getenv("KERNEL_TIMES");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (!log)
        return;

    char name[256] = "";
    cl_ulong ends[2] = {0};
    next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    next.clWaitForEvents(1, &event);
    for (cl_uint i = 0; i < 2; i++)
        next.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START + i, sizeof ends[i],
                                     &ends[i], NULL);

    fprintf(log, "%s %llu\n", name, (unsigned long long)(ends[1] - ends[0]));
    fclose(log);
}

static cl_int enqueue(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t *offset,
                      const size_t *global, const size_t *local, cl_uint wait_count,
                      const cl_event *wait_list, cl_event *event)
{
    cl_event timed;
    cl_int status = next.clEnqueueNDRangeKernel(queue, kernel, dims, offset, global, local,
                                                wait_count, wait_list, &timed);
    if (status != CL_SUCCESS)
        return status;

    log_time(kernel, timed);
    if (event)
        *event = timed;
    else
        next.clReleaseEvent(timed);
    return status;
}

void install_hooks(cl_icd_dispatch *table)
{
    table->clCreateCommandQueue = create_queue;
    table->clEnqueueNDRangeKernel = enqueue;
}
