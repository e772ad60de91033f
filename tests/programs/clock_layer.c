/* A layer beneath wgtune's that makes tuning repeatable, and shows what reaches the driver.
 *
 * Kernels run on a virtual clock, by which groups of 32 work-items are the fastest and the driver's
 * choice is the slowest; while the last int argument is CONTRARY, the driver's choice is the
 * fastest. Each launch adds "GLOBAL LOCAL NANOSECONDS" as a line to the file $LAUNCH_LOG. */
#include "tests/programs/small_layer.h"

#include "core/shape.h"
#include "layer/environment.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CONTRARY = 777, REMEMBERED = 4096, BEST_ITEMS = 32, AUTO_COST = 6 };
enum { ITEM_NS = 100, LAUNCH_NS = 300000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool contrary;
static cl_ulong now_ns = 1;
static size_t timed_count;
static struct {
    cl_event event;
    cl_ulong start_ns;
    cl_ulong end_ns;
} timed[REMEMBERED];

static cl_ulong cost_ns(shape global, shape local)
{
    double cost = contrary ? 0.25 : AUTO_COST;

    if (!shape_is_auto(local))
        cost = 1 + fabs(log2((double)shape_volume(local) / BEST_ITEMS));
    return LAUNCH_NS + (cl_ulong)(cost * (double)shape_volume(global) * ITEM_NS);
}

static void log_launch(shape global, shape local, cl_ulong time_ns)
{
    const char *path = getenv("LAUNCH_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (!log)
        return;

    fprintf(log, "%s %s %llu\n", shape_text(global).chars, shape_text(local).chars,
            (unsigned long long)time_ns);
    fclose(log);
}

static cl_int enqueue(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t *offset,
                      const size_t *global, const size_t *local, cl_uint wait_count,
                      const cl_event *wait_list, cl_event *event)
{
    cl_int status = next.clEnqueueNDRangeKernel(queue, kernel, dims, offset, global, local,
                                                wait_count, wait_list, event);
    if (status != CL_SUCCESS)
        return status;

    cl_ulong time_ns = cost_ns(shape_of(dims, global), shape_of(dims, local));
    pthread_mutex_lock(&lock);
    log_launch(shape_of(dims, global), shape_of(dims, local), time_ns);
    if (event) {
        size_t row = timed_count++ % REMEMBERED;

        /* Kept for good, so that no other command gets its handle. */
        next.clRetainEvent(*event);
        timed[row].event = *event;
        timed[row].start_ns = now_ns;
        timed[row].end_ns = now_ns + time_ns;
    }
    now_ns += time_ns;
    pthread_mutex_unlock(&lock);

    /* The worker believes no time that is longer than its wait. */
    if (getenv(LAYER_OFF_VARIABLE))
        usleep((useconds_t)(time_ns / 1000));
    return status;
}

static cl_int get_time(cl_event event, cl_profiling_info moment, size_t room_bytes, void *value,
                       size_t *size_out)
{
    cl_int status = next.clGetEventProfilingInfo(event, moment, room_bytes, value, size_out);

    pthread_mutex_lock(&lock);
    for (size_t row = 0; status == CL_SUCCESS && value && row < REMEMBERED; row++)
        if (timed[row].event == event)
            *(cl_ulong *)value =
                moment >= CL_PROFILING_COMMAND_END ? timed[row].end_ns : timed[row].start_ns;
    pthread_mutex_unlock(&lock);
    return status;
}

static cl_int set_arg(cl_kernel kernel, cl_uint index, size_t size_bytes, const void *value)
{
    if (size_bytes == sizeof(cl_int) && value)
        contrary = memcmp(value, &(cl_int){CONTRARY}, sizeof(cl_int)) == 0;
    return next.clSetKernelArg(kernel, index, size_bytes, value);
}

void install_hooks(cl_icd_dispatch *table)
{
    table->clEnqueueNDRangeKernel = enqueue;
    table->clGetEventProfilingInfo = get_time;
    table->clSetKernelArg = set_arg;
}
