/* Launches a bound kernel: whole or in pieces, and with the fallback where the driver refuses. */
#include "lookup/binding.h"

static cl_int send(const wgtune_kernel *bound, const lookup_call *call, const size_t *global,
                   const shape *local, cl_event *event)
{
    return bound->cl->clEnqueueNDRangeKernel(call->queue, call->kernel, call->dims, call->offset,
                                             global, local->dims ? local->side : NULL,
                                             call->wait_count, call->wait_list, event);
}

static cl_int send_whole(const wgtune_kernel *bound, const lookup_call *call, const size_t *global,
                         const shape *local, lookup_events *events)
{
    cl_int status = send(bound, call, global, local, events ? events->event : NULL);

    if (events)
        events->count = status == CL_SUCCESS;
    return status;
}

static void release_events(const wgtune_kernel *bound, const cl_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bound->cl->clReleaseEvent(events[i]);
}

/* Each piece waits for the caller's list. If an event is wanted, the last piece waits for the
 * others instead, so that its event stands for them all on an out-of-order queue too. */
static cl_int send_pieces(size_t *sent, const wgtune_kernel *bound, const lookup_call *call,
                          const pick *chosen, lookup_events *events)
{
    launch_piece pieces[LAUNCH_MAX_PIECES];
    size_t count = launch_pieces(pieces, call->offset, chosen->global, chosen->local, MODE_SPLIT);
    cl_int status = CL_SUCCESS;

    for (*sent = 0; *sent < count; ++*sent) {
        const launch_piece *piece = &pieces[*sent];
        cl_event *event = events ? &events->event[*sent] : NULL;
        lookup_call part = *call;

        part.offset = piece->offset;
        if (events && *sent > 0 && *sent == count - 1) {
            part.wait_count = (cl_uint)*sent;
            part.wait_list = events->event;
        }

        /* Once a piece is queued, starting over would run it twice. A kernel that may be split
         * cannot tell its local size, so a later piece may take the driver's. */
        status = send(bound, &part, piece->global.side, &piece->local, event);
        if (status != CL_SUCCESS && *sent > 0)
            status = send(bound, &part, piece->global.side, &SHAPE_AUTO, event);
        if (status != CL_SUCCESS)
            break;
    }

    if (events && status != CL_SUCCESS)
        release_events(bound, events->event, *sent);
    if (events)
        events->count = status == CL_SUCCESS ? count : 0;
    return status;
}

static bool has_offset(const lookup_call *call)
{
    for (unsigned d = 0; call->offset && d < call->dims; d++) {
        if (call->offset[d] != 0)
            return true;
    }
    return false;
}

static bool is_on_bound_device(const wgtune_kernel *bound, cl_command_queue queue)
{
    cl_device_id device = NULL;

    bound->cl->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    return device == bound->device;
}

static bool may_be_profiling(const wgtune_kernel *bound, cl_command_queue queue)
{
    cl_command_queue_properties properties = CL_QUEUE_PROFILING_ENABLE;

    bound->cl->clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                     NULL);
    return properties & CL_QUEUE_PROFILING_ENABLE;
}

typedef enum { SPLIT_NEVER, SPLIT_UNLESS_PROFILING, SPLIT_ALWAYS } split_policy;

static cl_int enqueue(const wgtune_kernel *bound, const lookup_call *call, split_policy policy,
                      lookup_events *events)
{
    shape range;
    pick chosen;

    /* Whether an empty range is an error depends on the version of OpenCL, so the driver judges. */
    if (!caller_size(&range, call->dims, call->size))
        return send_whole(bound, call, call->size, &SHAPE_AUTO, events);

    unsigned single = has_offset(call) ? 0 : bound->allowance;
    bool may_split = policy != SPLIT_NEVER && !bound->forbids_split;

    table_find(&chosen, &bound->table, &range, may_split ? single | ALLOW_SPLIT : single);
    if (chosen.match != WGTUNE_MATCH_NONE && chosen.mode == MODE_SPLIT &&
        policy == SPLIT_UNLESS_PROFILING && may_be_profiling(bound, call->queue))
        table_find(&chosen, &bound->table, &range, single);

    if (chosen.match != WGTUNE_MATCH_NONE && !chosen.lookup_only &&
        is_on_bound_device(bound, call->queue)) {
        size_t sent = 0;
        cl_int status = chosen.mode == MODE_SPLIT
                            ? send_pieces(&sent, bound, call, &chosen, events)
                            : send_whole(bound, call, chosen.global.side, &chosen.local, events);

        if (status == CL_SUCCESS || sent > 0)
            return status;
    }

    fallback_pick(&chosen, &bound->fallback, &range, single);
    return send_whole(bound, call, chosen.global.side, &chosen.local, events);
}

bool lookup_would_split(const wgtune_kernel *kernel, const lookup_call *call)
{
    shape range;
    pick chosen;

    if (!caller_size(&range, call->dims, call->size))
        return false;

    table_find(&chosen, &kernel->table, &range, kernel->allowance | ALLOW_SPLIT);
    return chosen.match != WGTUNE_MATCH_NONE && chosen.mode == MODE_SPLIT;
}

cl_int lookup_enqueue(const wgtune_kernel *kernel, const lookup_call *call, bool may_split,
                      lookup_events *events)
{
    return enqueue(kernel, call, may_split ? SPLIT_ALWAYS : SPLIT_NEVER, events);
}

cl_int wgtune_enqueue(const wgtune_kernel *kernel, cl_command_queue queue, cl_uint dims,
                      const size_t *offset, const size_t *size, cl_uint wait_count,
                      const cl_event *wait_list, cl_event *event)
{
    if (!kernel)
        return CL_INVALID_KERNEL;

    const lookup_call call = {queue, kernel->kernel, dims, offset, size, wait_count, wait_list};

    if (!event)
        return enqueue(kernel, &call, SPLIT_ALWAYS, NULL);

    /* One event cannot time several launches. */
    lookup_events events;
    cl_int status = enqueue(kernel, &call, SPLIT_UNLESS_PROFILING, &events);

    if (events.count > 0) {
        *event = events.event[events.count - 1];
        release_events(kernel, events.event, events.count - 1);
    }
    return status;
}
