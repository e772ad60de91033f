/* An OpenCL program that knows nothing of wgtune, for timing with and without the layer.
 *
 * Usage: layer_client transpose|launch|start TRANSPOSE.cl SIDE
 *   transpose  the median kernel time of a naive transpose with a NULL local size, and a checksum
 *   launch     what the loader and its layers add to one clEnqueueNDRangeKernel
 *   start      the time from the first OpenCL call to the end of the first launch
 * Times are in nanoseconds. It runs on the first GPU, or else the first device. */
#include "core/file.h"
#include "core/identity.h"
#include "core/opencl.h"
#include "core/stats.h"
#include "measure/clock.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRANSPOSES = 21, BATCHES = STATS_MAX_SAMPLES, BATCH_LAUNCHES = 50, MAX_PLATFORMS = 16 };

typedef struct {
    cl_context context;
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem out;
    size_t range[2];
    float *data;
    size_t size_bytes;
} client;

static void require(cl_int status, const char *action)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "layer_client: cannot %s (%d)\n", action, status);
        exit(EXIT_FAILURE);
    }
}

static cl_device_id pick_device(void)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count;
    cl_device_id device;

    require(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count), "find a platform");
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++)
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL) == CL_SUCCESS)
            return device;

    require(clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
    return device;
}

static client open_client(const char *source, cl_int side)
{
    size_t count = (size_t)side * (size_t)side;
    client c = {.range = {(size_t)side, (size_t)side},
                .data = calloc(count, sizeof(float)),
                .size_bytes = count * sizeof(float)};
    require(c.data ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, "allocate");

    cl_device_id device = pick_device();
    c.context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    c.queue = clCreateCommandQueue(c.context, device, CL_QUEUE_PROFILING_ENABLE, NULL);

    cl_program program = clCreateProgramWithSource(c.context, 1, &source, NULL, NULL);
    require(clBuildProgram(program, 1, &device, "", NULL, NULL), "build");
    c.kernel = clCreateKernel(program, "transpose", NULL);

    c.out = clCreateBuffer(c.context, CL_MEM_COPY_HOST_PTR, c.size_bytes, c.data, NULL);
    for (size_t i = 0; i < count; i++)
        c.data[i] = (float)(i % 1000003);
    cl_mem in = clCreateBuffer(c.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, c.size_bytes,
                               c.data, NULL);

    clSetKernelArg(c.kernel, 0, sizeof in, &in);
    clSetKernelArg(c.kernel, 1, sizeof c.out, &c.out);
    clSetKernelArg(c.kernel, 2, sizeof side, &side);
    clSetKernelArg(c.kernel, 3, sizeof side, &side);
    return c;
}

static void launch(const client *c, const cl_event *gate, cl_event *event)
{
    require(clEnqueueNDRangeKernel(c->queue, c->kernel, 2, NULL, c->range, NULL, gate ? 1 : 0, gate,
                                   event),
            "launch");
}

static int64_t median(const uint64_t *times_ns, size_t count)
{
    return (int64_t)stats_estimate((sample_view){times_ns, count}).median_ns;
}

static int64_t time_kernel(const client *c)
{
    uint64_t times_ns[TRANSPOSES];

    for (size_t i = 0; i < TRANSPOSES; i++) {
        cl_event event;
        cl_ulong ends[2];

        launch(c, NULL, &event);
        require(clWaitForEvents(1, &event), "finish");
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof ends[0], &ends[0], NULL);
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof ends[1], &ends[1], NULL);
        clReleaseEvent(event);
        times_ns[i] = ends[1] - ends[0];
    }
    return median(times_ns, TRANSPOSES);
}

/* The launches wait behind a gate, so that their execution does not disturb the host. */
static uint64_t time_batch(const client *c, __typeof__(clEnqueueNDRangeKernel) *enqueue)
{
    cl_event gate = clCreateUserEvent(c->context, NULL);
    launch(c, &gate, NULL);

    double start_s = clock_now_s();
    for (size_t i = 0; i < BATCH_LAUNCHES; i++)
        enqueue(c->queue, c->kernel, 2, NULL, c->range, NULL, 0, NULL, NULL);
    double time_s = clock_now_s() - start_s;

    clSetUserEventStatus(gate, CL_COMPLETE);
    require(clFinish(c->queue), "finish");
    clReleaseEvent(gate);
    return (uint64_t)(time_s * 1e9 / BATCH_LAUNCHES);
}

/* Every OpenCL object starts with its driver's table, which bypasses the loader and its layers. */
static int64_t time_added_to_launch(const client *c)
{
    const opencl_api *driver = *(const opencl_api *const *)c->queue;
    uint64_t direct_ns[BATCHES];
    uint64_t layered_ns[BATCHES];

    for (size_t batch = 0; batch < BATCHES; batch++) {
        direct_ns[batch] = time_batch(c, driver->clEnqueueNDRangeKernel);
        layered_ns[batch] = time_batch(c, clEnqueueNDRangeKernel);
    }
    return median(layered_ns, BATCHES) - median(direct_ns, BATCHES);
}

int main(int argc, char **argv)
{
    file_bytes source;
    if (argc != 4 || file_read(&source, argv[2], 1 << 20, NULL) != 0) {
        fputs("Usage: layer_client transpose|launch|start TRANSPOSE.cl SIDE\n", stderr);
        return EXIT_FAILURE;
    }

    double start_s = clock_now_s();
    client c = open_client(source.data, (cl_int)strtol(argv[3], NULL, 10));
    launch(&c, NULL, NULL);
    require(clFinish(c.queue), "finish");

    int64_t time_ns = (int64_t)((clock_now_s() - start_s) * 1e9);
    if (strcmp(argv[1], "transpose") == 0)
        time_ns = time_kernel(&c);
    if (strcmp(argv[1], "launch") == 0)
        time_ns = time_added_to_launch(&c);

    require(clEnqueueReadBuffer(c.queue, c.out, CL_TRUE, 0, c.size_bytes, c.data, 0, NULL, NULL),
            "read the output");
    printf("%" PRId64 " %s\n", time_ns, identity_of_bytes(c.data, c.size_bytes).hex);
    free(c.data);
    free(source.data);
    return EXIT_SUCCESS;
}
