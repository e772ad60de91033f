/* Gives OpenCV's kernels the same clock as ours. OpenCV hands out no events, and the wall time of
 * its calls would count its host code against it. Named in OPENCV_OPENCL_RUNTIME, this library adds
 * up the event time of every launch; all other calls fall through to the loader that it links. */
#include <CL/cl.h>
#include <dlfcn.h>

enum { MAX_LAUNCHES = 4096 };

static cl_event launches[MAX_LAUNCHES];
static size_t launch_count;

#define NEXT(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret)
{
    properties |= CL_QUEUE_PROFILING_ENABLE;
    return NEXT(clCreateCommandQueue)(context, device, properties, errcode_ret);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    if (launch_count == MAX_LAUNCHES)
        return CL_OUT_OF_HOST_MEMORY;

    cl_event *launch = &launches[launch_count];
    cl_int status = NEXT(clEnqueueNDRangeKernel)(
        command_queue, kernel, work_dim, global_work_offset, global_work_size, local_work_size,
        num_events_in_wait_list, event_wait_list, launch);
    if (status != CL_SUCCESS)
        return status;

    launch_count++;
    if (event) {
        *event = *launch;
        clRetainEvent(*event);
    }
    return CL_SUCCESS;
}

/* The time of all launches since the last call; 0 if there was none. */
cl_ulong kernel_clock_take_ns(void);

cl_ulong kernel_clock_take_ns(void)
{
    cl_ulong total_ns = 0;

    for (size_t i = 0; i < launch_count; i++) {
        cl_ulong start_ns = 0;
        cl_ulong end_ns = 0;

        clWaitForEvents(1, &launches[i]);
        clGetEventProfilingInfo(launches[i], CL_PROFILING_COMMAND_START, sizeof start_ns, &start_ns,
                                NULL);
        clGetEventProfilingInfo(launches[i], CL_PROFILING_COMMAND_END, sizeof end_ns, &end_ns,
                                NULL);
        clReleaseEvent(launches[i]);
        total_ns += end_ns - start_ns;
    }

    launch_count = 0;
    return total_ns;
}
