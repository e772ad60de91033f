/* Times split launches as one, and follows user events and callbacks. */
#include "layer/events.h"

#include "layer/handles.h"
#include "layer/layer.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    handle_entry entry;
    cl_event pieces[LAUNCH_MAX_PIECES];
    size_t piece_count;
} split_event;

typedef void(CL_CALLBACK *event_callback)(cl_event, cl_int, void *);

typedef struct {
    event_callback function;
    void *user;
    bool holds_split;
} callback_call;

enum { PATIENCE_S = 120, PATIENCE_WITH_CALLBACKS_S = 2 };

static atomic_long open_user_events;
static atomic_long open_callbacks;
static _Thread_local unsigned callback_depth;

static void release_all(const cl_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++)
        layer_next.clReleaseEvent(events[i]);
}

static void free_split(void *entry)
{
    split_event *split = entry;

    release_all(split->pieces, split->piece_count);
    free(split);
}

static handle_table splits = {.destroy = free_split};

void events_span(cl_event event, const cl_event *pieces, size_t piece_count)
{
    split_event *split = calloc(1, sizeof *split);
    if (!split) {
        release_all(pieces, piece_count);
        return;
    }

    memcpy(split->pieces, pieces, piece_count * sizeof *pieces);
    split->piece_count = piece_count;
    handles_add(&splits, event, &split->entry);
}

bool events_allow_waiting(void)
{
    return callback_depth == 0 && open_user_events <= 0;
}

unsigned events_patience_s(void)
{
    return open_callbacks > 0 ? PATIENCE_WITH_CALLBACKS_S : PATIENCE_S;
}

/* A split launch is queued, submitted and started with its first piece, and ends with its last. */
static cl_int CL_API_CALL get_profiling_info(cl_event event, cl_profiling_info moment,
                                             size_t room_bytes, void *value, size_t *size_out)
{
    cl_int status = layer_next.clGetEventProfilingInfo(event, moment, room_bytes, value, size_out);
    const split_event *split = status == CL_SUCCESS && value ? handles_find(&splits, event) : NULL;
    if (!split)
        return status;

    bool latest = moment == CL_PROFILING_COMMAND_END || moment == CL_PROFILING_COMMAND_COMPLETE;
    cl_ulong time_ns;
    memcpy(&time_ns, value, sizeof time_ns);

    for (size_t i = 0; i < split->piece_count; i++) {
        cl_ulong piece_ns = time_ns;

        layer_next.clGetEventProfilingInfo(split->pieces[i], moment, sizeof piece_ns, &piece_ns,
                                           NULL);
        if (latest ? piece_ns > time_ns : piece_ns < time_ns)
            time_ns = piece_ns;
    }
    memcpy(value, &time_ns, sizeof time_ns);
    return status;
}

static cl_int CL_API_CALL retain_event(cl_event event)
{
    handles_retain(&splits, event);
    return layer_next.clRetainEvent(event);
}

static cl_int CL_API_CALL release_event(cl_event event)
{
    handles_release(&splits, event);
    return layer_next.clReleaseEvent(event);
}

static void finish_call(callback_call *call, cl_event event)
{
    if (call->holds_split)
        handles_release(&splits, event);
    free(call);
    open_callbacks--;
}

static void CL_CALLBACK run_callback(cl_event event, cl_int state, void *context)
{
    callback_call *call = context;

    callback_depth++;
    call->function(event, state, call->user);
    callback_depth--;
    finish_call(call, event);
}

/* A callback may ask for the times of an event that the program has long released. */
static cl_int CL_API_CALL set_callback(cl_event event, cl_int state, event_callback function,
                                       void *user)
{
    callback_call *call = function ? malloc(sizeof *call) : NULL;
    if (!call)
        return layer_next.clSetEventCallback(event, state, function, user);

    *call = (callback_call){function, user, handles_retain(&splits, event) != NULL};
    open_callbacks++;

    cl_int status = layer_next.clSetEventCallback(event, state, run_callback, call);
    if (status != CL_SUCCESS)
        finish_call(call, event);
    return status;
}

static cl_event CL_API_CALL create_user_event(cl_context context, cl_int *status)
{
    cl_event event = layer_next.clCreateUserEvent(context, status);

    if (event)
        open_user_events++;
    return event;
}

static cl_int CL_API_CALL set_user_event_status(cl_event event, cl_int state)
{
    cl_int status = layer_next.clSetUserEventStatus(event, state);

    if (status == CL_SUCCESS)
        open_user_events--;
    return status;
}

void events_install(opencl_api *table)
{
    table->clGetEventProfilingInfo = get_profiling_info;
    table->clRetainEvent = retain_event;
    table->clReleaseEvent = release_event;
    table->clSetEventCallback = set_callback;
    table->clCreateUserEvent = create_user_event;
    table->clSetUserEventStatus = set_user_event_status;
}
