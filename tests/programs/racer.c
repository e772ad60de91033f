/* An OpenCL program whose threads meet on one queue. It prints how often a read found a launch half
 * done, and the final value.
 *
 * Usage: racer plain|callback|reader LAUNCHES
 *   callback  launches while an event callback waits for a lock that the launching thread holds
 *   reader    launches while a second thread keeps reading the output */
#include <CL/cl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ITEMS = 10007, PAUSE_US = 100 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cl_command_queue queue;
static cl_mem buffer;
static cl_int values[ITEMS];
static atomic_bool finished;
static int torn_count;

static void CL_CALLBACK pass_lock(cl_event event, cl_int state, void *unused)
{
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
}

/* The gate keeps the read from finishing before it has its callback. */
static void queue_callback(cl_context context)
{
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_event read;

    clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof values, values, 1, &gate, &read);
    clSetEventCallback(read, CL_COMPLETE, pass_lock, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    clReleaseEvent(read);
}

static void read_values(void)
{
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
    torn_count += values[0] != values[ITEMS - 1];
}

static void *keep_reading(void *unused)
{
    while (!finished) {
        read_values();
        usleep(PAUSE_US);
    }
    return NULL;
}

static void launch(cl_kernel kernel, long count)
{
    for (long i = 0; i < count; i++) {
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, NULL);
        usleep(PAUSE_US);
    }
}

int main(int argc, char **argv)
{
    const char *source = "kernel void bump(global int *a) { a[get_global_id(0)] += 1; }";
    cl_platform_id platform;
    cl_device_id device;
    if (argc != 3 || clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
        return EXIT_FAILURE;

    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "bump", NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);

    pthread_t reader;
    bool reads =
        strcmp(argv[1], "reader") == 0 && pthread_create(&reader, NULL, keep_reading, NULL) == 0;

    pthread_mutex_lock(&lock);
    if (strcmp(argv[1], "callback") == 0)
        queue_callback(context);
    launch(kernel, strtol(argv[2], NULL, 10));
    pthread_mutex_unlock(&lock);

    finished = true;
    if (reads)
        pthread_join(reader, NULL);
    read_values();
    printf("%d torn, %d\n", torn_count, values[0]);

    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return EXIT_SUCCESS;
}
