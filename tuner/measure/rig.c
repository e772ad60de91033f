/* Binds arguments, and launches candidates with event profiling. */
#include "measure/rig.h"

#include "measure/clock.h"

#include <stdlib.h>

/* The device's and the host's clocks run apart by far less than this. */
#define TIMER_SLACK(wall_s) (0.05 * (wall_s) + 1e-4)

/* PoCL compiles other code for a range with a side of at least this. */
enum { POCL_LARGE_SIDE = 65535, COPY_SAMPLES = 5 };

rig *rig_open(device_context *context, job_data *data)
{
    rig *r = calloc(1, sizeof *r);

    if (r) {
        r->context = context;
        r->data = data;
    }
    return r;
}

void rig_close(rig *r)
{
    if (!r)
        return;

    clFinish(r->context->queue);
    variants_clear(&r->variants);
    for (size_t i = PROFILE_MAX_ARGS; i-- > 0;) {
        if (r->views[i])
            clReleaseMemObject(r->views[i]);
        if (r->samplers[i])
            clReleaseSampler(r->samplers[i]);
        storage_clear(&r->storages[i]);
    }
    free(r);
}

int rig_select(launch_outcome *out, rig *r, const profile_program *source, candidate c,
               error_text *error)
{
    const profile *p = r->data->profile;
    variant *built;

    int code = variants_get(&built, &r->variants, r->context, p, source,
                            plan_point(r->data->size, c), error);
    if (code == 0)
        code = plan_launch(&r->plan, p, r->data->size, c, &built->limits, error);
    if (code != 0)
        return code;

    r->chosen = c;
    r->kernel = built->kernel;
    out->kernel_items = built->limits.kernel_items;
    if (!built->kernel) {
        outcome_reject(out, TRIAL_BUILD_FAILED, "%s", built->failure.message);
    } else if (launch_broken_rule(&r->plan.limits, r->plan.global, c.local) != RULE_NONE) {
        out->status = TRIAL_ILLEGAL;
        launch_explain(&out->reason, &r->plan.limits, r->plan.global, c.local);
    } else if (c.mode == MODE_SPLIT && !variant_can_split(built, r->context)) {
        outcome_reject(out, TRIAL_ILLEGAL, "the kernel could tell a split launch from a whole one");
    }
    return 0;
}

static cl_int set_storage(rig *r, size_t arg, cl_uint index)
{
    const profile_arg *declared = &r->data->profile->args[arg];
    storage *s = &r->storages[arg];
    double covered = (double)shape_volume(r->plan.global) / (double)shape_volume(r->plan.range);

    cl_int status = storage_fit(s, r->context, declared, &r->data->args[arg], covered - 1, arg);
    if (status != CL_SUCCESS || declared->hidden)
        return status;
    return clSetKernelArg(r->kernel, index, sizeof(cl_mem), &s->passed);
}

static cl_int set_view(rig *r, size_t arg, cl_uint index, arg_layout layout)
{
    const storage *parent = &r->storages[r->data->profile->args[arg].parent];
    if (layout.size_bytes == parent->size_bytes)
        return clSetKernelArg(r->kernel, index, sizeof(cl_mem), &parent->passed);

    if (r->views[arg])
        clReleaseMemObject(r->views[arg]);
    cl_int status = storage_view(&r->views[arg], parent, layout.offset_bytes, layout.size_bytes);
    return status == CL_SUCCESS ? clSetKernelArg(r->kernel, index, sizeof(cl_mem), &r->views[arg])
                                : status;
}

static cl_int set_sampler(rig *r, size_t arg, cl_uint index)
{
    const profile_arg *declared = &r->data->profile->args[arg];
    cl_int status = CL_SUCCESS;

    if (!r->samplers[arg])
        r->samplers[arg] = clCreateSampler(r->context->context, declared->normalized,
                                           declared->addressing, declared->filter, &status);
    return status == CL_SUCCESS
               ? clSetKernelArg(r->kernel, index, sizeof(cl_sampler), &r->samplers[arg])
               : status;
}

static cl_int set_arg(rig *r, size_t arg, cl_uint index, arg_layout layout, const void *value)
{
    switch (r->data->profile->args[arg].kind) {
    case ARG_VALUE:
        return clSetKernelArg(r->kernel, index, layout.size_bytes, value);
    case ARG_LOCAL:
        return clSetKernelArg(r->kernel, index, layout.size_bytes, NULL);
    case ARG_NULL:
        return clSetKernelArg(r->kernel, index, sizeof(cl_mem), NULL);
    case ARG_VIEW:
        return set_view(r, arg, index, layout);
    case ARG_SAMPLER:
        return set_sampler(r, arg, index);
    default:
        return set_storage(r, arg, index);
    }
}

static int bind_arg(rig *r, size_t arg, cl_uint index, profile_point at, error_text *error)
{
    const profile *p = r->data->profile;
    arg_kind kind = p->args[arg].kind;
    _Alignas(128) unsigned char value[PROFILE_MAX_VALUE_BYTES] = {0};
    arg_layout layout = {0};
    int code = 0;

    if (kind != ARG_NULL && kind != ARG_SAMPLER)
        code = profile_arg_layout(&layout, p, arg, at, error);
    if (code == 0 && kind == ARG_VALUE)
        code = profile_arg_data(value, p, arg, at, error);
    if (code != 0)
        return code;

    cl_int status = set_arg(r, arg, index, layout, value);
    if (status != CL_SUCCESS)
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "%s: args[%zu] \"%s\" (%s): the device refuses it with %s", p->path, arg,
                         p->args[arg].name, text_bytes((double)layout.size_bytes).chars,
                         opencl_status_name(status));
    return 0;
}

int rig_bind(rig *r, error_text *error)
{
    const profile *p = r->data->profile;
    profile_point at = plan_point(r->data->size, r->chosen);
    cl_uint index = 0;

    uint64_t total_bytes;
    int code = plan_check_memory(&total_bytes, p, at, r->context->device, error);
    if (code == 0)
        code = job_data_fit(r->data, at, error);
    for (size_t i = 0; i < p->arg_count && code == 0; i++) {
        code = bind_arg(r, i, index, at, error);
        index += !p->args[i].hidden;
    }
    return code;
}

int rig_reset(rig *r, bool paint_bands, error_text *error)
{
    cl_int status = CL_SUCCESS;

    for (storage *s = r->storages; s < r->storages + r->data->profile->arg_count; s++) {
        if (status == CL_SUCCESS && s->dirty)
            status = storage_restore(s, r->context, NULL);
        if (status == CL_SUCCESS && paint_bands)
            status = storage_paint_bands(s, r->context);
    }
    if (status == CL_SUCCESS)
        status = clFinish(r->context->queue);
    return opencl_check(status, "restore the buffers", error);
}

void rig_soil(rig *r)
{
    for (size_t i = 0; i < r->data->profile->arg_count; i++)
        r->storages[i].dirty = r->storages[i].whole != NULL;
}

static size_t chosen_pieces(launch_piece out[LAUNCH_MAX_PIECES], const rig *r)
{
    return launch_pieces(out, r->data->profile->offset, r->plan.range, r->chosen.local,
                         r->chosen.mode);
}

static cl_int enqueue(const rig *r, const launch_piece *piece, cl_event *event)
{
    return clEnqueueNDRangeKernel(
        r->context->queue, r->kernel, piece->global.dims, piece->offset, piece->global.side,
        shape_is_auto(piece->local) ? NULL : piece->local.side, 0, NULL, event);
}

/* From the start of one event to the end of another, or 0 if that cannot be true. */
static uint64_t time_between(cl_event first, cl_event last, double wall_s)
{
    cl_ulong start = 0;
    cl_ulong end = 0;

    if (clGetEventProfilingInfo(first, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL) ||
        clGetEventProfilingInfo(last, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL))
        return 0;
    return end > start && (double)(end - start) * 1e-9 <= wall_s + TIMER_SLACK(wall_s) ? end - start
                                                                                       : 0;
}

void rig_launch(launch_outcome *out, double *wall_s, rig *r)
{
    launch_piece pieces[LAUNCH_MAX_PIECES];
    cl_event events[LAUNCH_MAX_PIECES] = {0};
    size_t count = chosen_pieces(pieces, r);
    cl_uint enqueued = 0;
    cl_int refusal = CL_SUCCESS;

    double start_s = clock_now_s();
    while (enqueued < count &&
           (refusal = enqueue(r, &pieces[enqueued], &events[enqueued])) == CL_SUCCESS)
        enqueued++;
    cl_int failure = enqueued ? clWaitForEvents(enqueued, events) : CL_SUCCESS;
    *wall_s = clock_now_s() - start_s;

    /* A fault on a GPU often shows only at the next call. */
    if (failure == CL_SUCCESS)
        failure = clFinish(r->context->queue);

    if (failure != CL_SUCCESS)
        outcome_reject(out, TRIAL_CRASHED, "the launch failed on the device with %s",
                       opencl_status_name(failure));
    else if (refusal != CL_SUCCESS)
        outcome_reject(
            out, TRIAL_REFUSED,
            "the driver refused the launch with %s (the kernel's limit is %zu work-items)",
            opencl_status_name(refusal), r->plan.limits.kernel_items);
    else
        out->time_ns = time_between(events[0], events[count - 1], *wall_s);

    while (enqueued > 0)
        clReleaseEvent(events[--enqueued]);
    for (storage *s = r->storages; s < r->storages + r->data->profile->arg_count; s++)
        s->dirty = s->whole && s->use != USE_READ;
}

void rig_launch_briefly(rig *r)
{
    launch_piece pieces[LAUNCH_MAX_PIECES];
    size_t count = chosen_pieces(pieces, r);

    for (launch_piece *piece = pieces; piece < pieces + count; piece++) {
        for (unsigned d = 0; d < piece->local.dims; d++)
            piece->global.side[d] = piece->global.side[d] < POCL_LARGE_SIDE ? 1 : POCL_LARGE_SIDE;
        piece->global = shape_round_up(piece->global, piece->local);
        enqueue(r, piece, NULL);
    }
    clFinish(r->context->queue);
    rig_soil(r);
}

uint64_t rig_copy_bytes_per_s(rig *r)
{
    storage *largest = r->storages;
    for (storage *s = r->storages; s < r->storages + r->data->profile->arg_count; s++)
        if (s->size_bytes > largest->size_bytes)
            largest = s;

    uint64_t times_ns[COPY_SAMPLES];
    for (size_t i = 0; i < COPY_SAMPLES; i++) {
        double start_s = clock_now_s();
        cl_event event;

        if (!largest->whole || storage_restore(largest, r->context, &event) != CL_SUCCESS)
            return 0;
        clWaitForEvents(1, &event);
        times_ns[i] = time_between(event, event, clock_now_s() - start_s);
        clReleaseEvent(event);
    }

    uint64_t median_ns = stats_estimate((sample_view){times_ns, COPY_SAMPLES}).median_ns;
    return median_ns ? (uint64_t)(2e9 * (double)largest->size_bytes / (double)median_ns) : 0;
}
