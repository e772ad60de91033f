/* Recording: counts every launch in the tally, and has the first of each kind captured. */
#include "capture/aliases.h"
#include "capture/wait.h"
#include "layer/arguments.h"
#include "layer/events.h"
#include "layer/layer.h"
#include "layer/query.h"

#include <stdlib.h>
#include <string.h>

static tally *counts;
static char *capture_folder;

/* The parameters of clEnqueueNDRangeKernel that only the driver reads. */
typedef struct {
    const size_t *offset;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
} launch_call;

static cl_int pass_on(const live_launch *launch, const launch_call *call)
{
    const size_t *local = shape_is_auto(launch->local) ? NULL : launch->local.side;

    return layer_next.clEnqueueNDRangeKernel(launch->queue, launch->kernel, launch->range.dims,
                                             call->offset, launch->range.side, local,
                                             call->wait_count, call->wait_list, call->event);
}

/* Afterwards memory holds what the launch will find there. */
static int wait_for_inputs(const live_launch *launch, const launch_call *call, error_text *error)
{
    int code = wait_for_queue(&layer_next, launch->queue, launch->patience_s, error);

    for (cl_uint i = 0; code == 0 && i < call->wait_count; i++)
        code = wait_for_event(&layer_next, call->wait_list[i], launch->patience_s, error);
    return code;
}

/* Launches as the program asked, between two looks at the memory. */
static cl_int capture_launch(tally_variant *variant, const live_launch *launch,
                             const launch_call *call)
{
    if (!events_allow_waiting()) {
        tally_settle(variant, VARIANT_WANTED,
                     "it was launched from a callback or beside an unfinished user event, where "
                     "waiting for its data could hang the program");
        return pass_on(launch, call);
    }

    capture *taken;
    error_text error;
    if (wait_for_inputs(launch, call, &error) != 0 ||
        capture_begin(&taken, &layer_next, launch, counts, variant, capture_folder, &error) != 0) {
        tally_settle(variant, VARIANT_SKIPPED, error.message);
        return pass_on(launch, call);
    }

    cl_int status = pass_on(launch, call);
    int code = opencl_check(status, "launch it", &error);
    if (code == 0 && events_allow_waiting())
        code = capture_check_effect(taken, &error);

    capture_end(taken, code == 0);
    tally_settle(variant, code == 0 ? VARIANT_CAPTURED : VARIANT_WANTED,
                 code == 0 ? "" : error.message);
    return status;
}

static const char *obstacle_of(const kernel_entry *kernel, const program_function *function)
{
    if (!function)
        return "its program has no identity: it was linked, or made from IL or built-in kernels, "
               "or "
               "a file that it includes cannot be read";
    if (kernel->obstacle)
        return kernel->obstacle;
    if (!arguments_alive(kernel))
        return "an argument was released before the launch";
    return NULL;
}

static tally_launch *count_launch(const live_launch *launch, const program_function *function)
{
    launch_kind kind = {.range = launch->range, .local = launch->local};

    query_function_name(&kind.function, launch->kernel);
    if (function) {
        kind.kernel = function->kernel;
        kind.device = function->device;
    }
    return tally_count_launch(counts, &kind);
}

/* The variant that this launch is to be captured for, or NULL. */
static tally_variant *claim_variant(live_launch *launch, kernel_entry *kernel)
{
    const program_function *function = kernels_function(kernel, launch->device);
    tally_launch *entry = count_launch(launch, function);
    if (!entry)
        return NULL;

    const char *obstacle = obstacle_of(kernel, function);
    identity arguments = obstacle ? (identity){""} : arguments_identity(kernel);
    tally_variant *variant = tally_claim_variant(
        entry, identity_extend(arguments, launch->offset, sizeof launch->offset));
    if (!variant)
        return NULL;

    if (obstacle) {
        tally_settle(variant, VARIANT_SKIPPED, obstacle);
        return NULL;
    }

    launch->program = (cl_program)kernel->program->entry.handle;
    launch->code = &function->build->code;
    launch->device_info = &function->device;
    launch->patience_s = events_patience_s();
    launch->args = kernel->args;
    launch->arg_count = kernel->arg_count;
    return variant;
}

static cl_int CL_API_CALL enqueue(cl_command_queue queue, cl_kernel handle, cl_uint dims,
                                  const size_t *offset, const size_t *global, const size_t *local,
                                  cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    kernel_entry *kernel = kernels_find(handle);
    cl_device_id device = query_device(queue);
    if (!kernel || !device || !global || dims == 0 || dims > SHAPE_MAX_DIMS ||
        (wait_count > 0 && !wait_list))
        return layer_next.clEnqueueNDRangeKernel(queue, handle, dims, offset, global, local,
                                                 wait_count, wait_list, event);

    const launch_call call = {offset, wait_count, wait_list, event};
    live_launch launch = {.queue = queue,
                          .device = device,
                          .kernel = handle,
                          .range = shape_of(dims, global),
                          .local = shape_of(dims, local)};
    if (offset)
        memcpy(launch.offset, offset, dims * sizeof *offset);

    tally_variant *variant = claim_variant(&launch, kernel);
    return variant ? capture_launch(variant, &launch, &call) : pass_on(&launch, &call);
}

static void note_binaries(cl_program program, unsigned char *const *binaries, size_t count)
{
    size_t devices_bytes;
    size_t sizes_bytes;
    cl_device_id *devices = query_program(&devices_bytes, program, CL_PROGRAM_DEVICES);
    size_t *sizes = query_program(&sizes_bytes, program, CL_PROGRAM_BINARY_SIZES);

    for (size_t i = 0; devices && sizes && i < count && i < sizes_bytes / sizeof *sizes; i++) {
        const program_build *build = programs_build(program, devices[i]);

        if (build && binaries[i] && sizes[i] > 0)
            aliases_note(capture_folder, build->code.origin, build->code.options,
                         identity_of_bytes(binaries[i], sizes[i]));
    }
    free(devices);
    free(sizes);
}

/* A program that fetches its binaries will probably be built from them the next time. */
static cl_int CL_API_CALL get_program_info(cl_program program, cl_program_info property,
                                           size_t room_bytes, void *value, size_t *size_out)
{
    cl_int status = layer_next.clGetProgramInfo(program, property, room_bytes, value, size_out);

    if (status == CL_SUCCESS && property == CL_PROGRAM_BINARIES && value)
        note_binaries(program, value, room_bytes / sizeof(unsigned char *));
    return status;
}

void record_install(opencl_api *table, const char *folder)
{
    capture_folder = text_copy(folder);
    if (!capture_folder || tally_open(&counts, folder, NULL) != 0)
        return;

    arguments_install(table);
    table->clEnqueueNDRangeKernel = enqueue;
    table->clGetProgramInfo = get_program_info;
}
