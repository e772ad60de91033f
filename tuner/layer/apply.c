/* Running: gives stored sizes to the launches that leave theirs to the driver. */
#include "layer/events.h"
#include "layer/kernels.h"
#include "layer/layer.h"
#include "layer/query.h"
#include "layer/queues.h"
#include "lookup/lookup.h"

/* NULL where nothing is stored. */
static wgtune_kernel *bind_workload(const wgtune_db *db, const program_function *function,
                                    cl_kernel kernel, const char *workload)
{
    wgtune_bind_options options = WGTUNE_BIND_OPTIONS_INIT;
    wgtune_kernel *bound = NULL;

    options.workload = workload;
    if (lookup_bind_for_auto(&bound, &layer_next, db, kernel, function->build->device,
                             function->kernel, &options) == 0 &&
        lookup_has_answers(bound))
        return bound;

    lookup_free(bound);
    return NULL;
}

/* Results from a recording come before those of written profiles, with which they may disagree. The
 * database is open only for this moment, so the program never meets a descriptor of ours. */
static wgtune_kernel *read_answers(const program_function *function, cl_kernel kernel)
{
    wgtune_db *db;
    if (wgtune_open(&db, NULL) != 0)
        return NULL;

    short_text name = tally_workload_name(function->name, function->kernel);
    wgtune_kernel *answers = bind_workload(db, function, kernel, name.chars);
    if (!answers)
        answers = bind_workload(db, function, kernel, NULL);

    wgtune_close(db);
    return answers;
}

/* Of two threads that look a function up at once, the first wins. */
static void look_up(program_function *function, cl_kernel kernel)
{
    wgtune_kernel *answers = read_answers(function, kernel);
    wgtune_kernel *none = NULL;

    if (!atomic_compare_exchange_strong(&function->answers, &none, answers))
        lookup_free(answers);
    function->looked_up = true;
}

static const wgtune_kernel *answers_for(cl_command_queue queue, cl_kernel handle)
{
    kernel_entry *kernel = kernels_find(handle);
    program_function *function = kernel ? kernels_function(kernel, query_device(queue)) : NULL;
    if (!function || kernel->has_local_argument)
        return NULL;

    if (!function->looked_up)
        look_up(function, handle);
    return function->answers;
}

static cl_int enqueue_tuned(const wgtune_kernel *answers, const lookup_call *call, bool may_split,
                            cl_event *event)
{
    lookup_events pieces;
    cl_int status = lookup_enqueue(answers, call, may_split, event ? &pieces : NULL);
    if (status != CL_SUCCESS || !event)
        return status;

    *event = pieces.event[pieces.count - 1];
    if (pieces.count > 1)
        events_span(*event, pieces.event, pieces.count - 1);
    return status;
}

static cl_int CL_API_CALL enqueue(cl_command_queue queue, cl_kernel kernel, cl_uint dims,
                                  const size_t *offset, const size_t *global, const size_t *local,
                                  cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    const wgtune_kernel *answers = local ? NULL : answers_for(queue, kernel);
    const lookup_call call = {queue, kernel, dims, offset, global, wait_count, wait_list};
    bool splits = answers && lookup_would_split(answers, &call) && queues_try_to_own(queue);
    bool entered = splits || queues_share(queue);

    cl_int status = answers
                        ? enqueue_tuned(answers, &call, splits, event)
                        : layer_next.clEnqueueNDRangeKernel(queue, kernel, dims, offset, global,
                                                            local, wait_count, wait_list, event);
    if (entered)
        queues_leave(queue);
    return status;
}

/* The lookup sees only the local memory of a function's first launch. A NULL value of a handle's
 * size may be a null buffer. */
static cl_int CL_API_CALL set_arg(cl_kernel handle, cl_uint index, size_t size_bytes,
                                  const void *value)
{
    kernel_entry *kernel = !value && size_bytes != sizeof(cl_mem) ? kernels_find(handle) : NULL;

    if (kernel)
        kernel->has_local_argument = true;
    return layer_next.clSetKernelArg(handle, index, size_bytes, value);
}

void apply_install(opencl_api *table)
{
    queues_install(table);
    table->clSetKernelArg = set_arg;
    table->clEnqueueNDRangeKernel = enqueue;
}
