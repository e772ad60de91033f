/* Every buffer starts in the middle of a large PROT_NONE mapping. A fault opens it up to the page
 * that was touched, and records how far that is. */
#include "init/trial.h"

#include "init/facts.h"
#include "measure/process.h"
#include "measure/program.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { TRIAL_TIMEOUT_S = 30, PADDING_ITEMS = 1024, CORNER_ITEMS = 8 };

/* The room on each side of a buffer's start, and the most of it that a launch may open. */
#define SIDE_BYTES ((size_t)1 << 34)
#define MAX_REACH_BYTES ((size_t)1 << 30)

/* A launch with this much processor time or memory is a large enough problem. */
#define ENOUGH_NS 25e6
#define ENOUGH_BYTES ((size_t)32 << 20)

typedef struct {
    char *start;
    atomic_size_t reach_bytes;
    atomic_bool before_start;
} watched_buffer;

/* A signal handler has no other way to them. Only a trial's child process sets them. */
static watched_buffer watched[PROFILE_MAX_ARGS];
static size_t page_bytes;

typedef struct {
    const profile *profile;
    size_t device_index;
    const shape *sizes;
    size_t size_count;
    shape local;

    device_context device;
    cl_kernel kernel;
} trial;

static bool open_to(watched_buffer *buffer, const char *address)
{
    bool before = address < buffer->start;
    size_t distance = (size_t)(before ? buffer->start - address : address - buffer->start);
    size_t bytes = (distance / page_bytes + 1) * page_bytes;

    if (before) {
        buffer->before_start = true;
    } else {
        size_t known = buffer->reach_bytes;

        while (known < bytes && !atomic_compare_exchange_weak(&buffer->reach_bytes, &known, bytes))
            continue;
    }

    return bytes <= MAX_REACH_BYTES &&
           mprotect(buffer->start - (before ? bytes : 0), bytes, PROT_READ | PROT_WRITE) == 0;
}

/* Any other fault happens again on return, and ends the child. */
static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)context;

    for (size_t i = 0; i < PROFILE_MAX_ARGS; i++) {
        uintptr_t offset = (uintptr_t)info->si_addr - (uintptr_t)watched[i].start + SIDE_BYTES;

        if (watched[i].start && offset < 2 * SIDE_BYTES && open_to(&watched[i], info->si_addr))
            return;
    }
    signal(number, SIG_DFL);
}

static cl_mem watch_buffer(trial *t, size_t arg, size_t size_bytes, cl_int *status)
{
    char *mapping =
        mmap(NULL, 2 * SIDE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    *status = CL_OUT_OF_HOST_MEMORY;
    if (mapping == MAP_FAILED)
        return NULL;

    if (watched[arg].start)
        munmap(watched[arg].start - SIDE_BYTES, 2 * SIDE_BYTES);
    watched[arg] = (watched_buffer){.start = mapping + SIDE_BYTES};

    return clCreateBuffer(t->device.context, CL_MEM_USE_HOST_PTR, size_bytes, watched[arg].start,
                          status);
}

static cl_mem make_image(const trial *t, const profile_arg *arg, shape extent, cl_int *status)
{
    cl_image_desc description = {
        .image_type = extent.dims == 3 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D,
        .image_width = extent.side[0],
        .image_height = extent.side[1],
        .image_depth = extent.side[2],
    };

    return clCreateImage(t->device.context, 0, &arg->image_format, &description, NULL, status);
}

/* The child's end releases the objects. */
static int set_arg(trial *t, cl_uint index, profile_point at, error_text *error)
{
    const profile_arg *arg = &t->profile->args[index];
    unsigned char value[PROFILE_MAX_VALUE_BYTES];
    arg_layout layout;
    cl_int status = CL_SUCCESS;
    void *object = NULL;

    int code = profile_arg_layout(&layout, t->profile, index, at, error);
    if (code == 0 && arg->kind == ARG_VALUE)
        code = profile_arg_data(value, t->profile, index, at, error);
    if (code != 0)
        return code;

    if (arg->kind == ARG_BUFFER)
        object = watch_buffer(t, index, layout.size_bytes, &status);
    else if (arg->kind == ARG_IMAGE)
        object = make_image(t, arg, layout.extent, &status);
    else if (arg->kind == ARG_SAMPLER)
        object = clCreateSampler(t->device.context, arg->normalized, arg->addressing, arg->filter,
                                 &status);

    if (status == CL_SUCCESS && object)
        status = clSetKernelArg(t->kernel, index, sizeof object, &object);
    else if (status == CL_SUCCESS)
        status = clSetKernelArg(t->kernel, index, layout.size_bytes,
                                arg->kind == ARG_VALUE ? value : NULL);
    return opencl_check(status, "set an argument", error);
}

static int prepare(shape *range, trial *t, shape size, error_text *error)
{
    profile_point at = {.size = size, .local = t->local};
    int code = profile_range(range, t->profile, at, error);

    for (cl_uint i = 0; code == 0 && i < t->profile->arg_count; i++)
        code = set_arg(t, i, at, error);
    return code;
}

static int open_trial(trial *t, error_text *error)
{
    page_bytes = (size_t)sysconf(_SC_PAGESIZE);

    int code = facts_open_device(&t->device, t->device_index, error);
    if (code == 0)
        code = program_kernel(&t->kernel, &t->device, &t->profile->program, "", error);
    return code;
}

static int launch(const trial *t, const size_t *offset, shape range, error_text *error)
{
    /* Set each time, since a driver's compiler may install a handler of its own. */
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);

    cl_int status = clEnqueueNDRangeKernel(t->device.queue, t->kernel, range.dims, offset,
                                           range.side, t->local.side, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status = clFinish(t->device.queue);
    return opencl_check(status, "launch the kernel", error);
}

/* Unlike the wall clock, this does not grow when the machine is busy. */
static double processor_ns(void)
{
    return (double)clock() * (1e9 / CLOCKS_PER_SEC);
}

static int measure_footprint(void *result, void *context, error_text *error)
{
    footprint *found = result;
    trial *t = context;
    int code = open_trial(t, error);

    for (size_t step = 0; code == 0 && step < t->size_count; step++) {
        shape range;
        size_t total_bytes = 0;

        code = prepare(&range, t, t->sizes[step], error);
        if (code == 0)
            code = launch(t, NULL, range, error);

        found->size = t->sizes[step];
        for (size_t i = 0; i < t->profile->arg_count; i++) {
            found->reach_bytes[i] = watched[i].reach_bytes;
            found->before_start[i] = watched[i].before_start;
            total_bytes += found->reach_bytes[i];
        }

        /* The first launch compiled and faulted, so a second one is timed. */
        double start_ns = processor_ns();
        if (code == 0)
            code = launch(t, NULL, range, error);
        if (processor_ns() - start_ns > ENOUGH_NS || total_bytes > ENOUGH_BYTES)
            break;
    }
    return code;
}

int trial_footprint(footprint *out, const profile *p, size_t device, const shape *sizes,
                    size_t size_count, shape local, error_text *error)
{
    trial t = {p, device, sizes, size_count, .local = local};

    memset(out, 0, sizeof *out);
    return process_call(out, sizeof *out, measure_footprint, &t, TRIAL_TIMEOUT_S, error);
}

static size_t first_touched(const trial *t)
{
    for (size_t i = 0; i < t->profile->arg_count; i++) {
        if (watched[i].reach_bytes > 0 || watched[i].before_start)
            return i;
    }
    return SIZE_MAX;
}

/* One slab beyond each side of the range, wide enough to take in the corners. */
static int launch_padding(size_t *touched, trial *t, shape size, error_text *error)
{
    shape range;
    int code = prepare(&range, t, size, error);

    for (unsigned dim = 0; code == 0 && dim < range.dims && *touched == SIZE_MAX; dim++) {
        size_t offset[SHAPE_MAX_DIMS] = {0};
        shape slab = range;

        for (unsigned other = 0; other < range.dims; other++)
            slab.side[other] += CORNER_ITEMS;
        slab.side[dim] = PADDING_ITEMS;
        offset[dim] = range.side[dim];

        code = launch(t, offset, slab, error);
        *touched = first_touched(t);
    }
    return code;
}

/* Unequal, odd sides catch a check against the wrong side, or against a rounded one. */
static int test_padding(void *result, void *context, error_text *error)
{
    trial *t = context;
    shape odd = t->sizes[0];

    for (unsigned dim = 0; dim < odd.dims; dim++)
        odd.side[dim] -= 3 + 2 * dim;

    int code = open_trial(t, error);
    if (code == 0)
        code = launch_padding(result, t, t->sizes[0], error);
    if (code == 0)
        code = launch_padding(result, t, odd, error);
    return code;
}

int trial_padding(size_t *touched, const profile *p, size_t device, shape size, error_text *error)
{
    trial t = {p, device, &size, 1, .local = {SHAPE_MAX_DIMS, {1, 1, 1}}};

    *touched = SIZE_MAX;
    return process_call(touched, sizeof *touched, test_padding, &t, TRIAL_TIMEOUT_S, error);
}
