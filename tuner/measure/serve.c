/* The worker process: answers the parent's requests, one at a time. */
#include "measure/protocol.h"

#include "measure/judge.h"
#include "measure/process.h"

#include <pthread.h>

/* A timer may fail once; a host that is busy may wait long for a short kernel once or twice. */
enum { TIMING_TRIES = 3 };

/* An event time is taken for a lie if the host always waits this much longer. */
#define LONGEST_WAIT_S(time_s) (50 * (time_s) + 2e-3)

typedef struct {
    pthread_t thread;
    bool running;
} side_task;

typedef struct {
    int socket;
    device_list devices;
    device_context contexts[MAX_DEVICES];

    worker_job job;
    job_data data;
    rig *rig;
    bool has_reference;

    /* The host's data and the comparing kernel are made while the job's kernel builds. */
    side_task maker;
    side_task preparer;
    bool make_expected;
    int made_code;
    error_text made_error;
} server;

static void announce(const server *s, worker_step step)
{
    process_send(s->socket, &step, sizeof step);
}

static int open_rig(rig **out, server *s, size_t device, error_text *error)
{
    if (device >= s->devices.count)
        return error_set(error, WGTUNE_ERROR_OPENCL, "the device is gone; it may have been reset");

    device_context *context = &s->contexts[device];
    int code = context->queue ? 0 : context_open(context, &s->devices.items[device], error);
    if (code != 0)
        return code;

    *out = rig_open(context, &s->data);
    return *out ? 0 : error_no_memory(error);
}

static void *make_data(void *context)
{
    server *s = context;
    profile_point at = plan_point(s->job.size, s->job.first);

    s->made_code = job_data_fit(&s->data, at, &s->made_error);
    if (s->made_code == 0 && s->make_expected)
        s->made_code = job_data_expect_from_host(&s->data, at, &s->made_error);
    return NULL;
}

static void *prepare_regions(void *context)
{
    regions_prepare(context);
    return NULL;
}

static int start_task(side_task *task, void *(*work)(void *), void *context, error_text *error)
{
    task->running = pthread_create(&task->thread, NULL, work, context) == 0;
    return task->running ? 0 : error_set(error, WGTUNE_ERROR_SYSTEM, "cannot start a thread");
}

static void finish_task(side_task *task)
{
    if (task->running)
        pthread_join(task->thread, NULL);
    task->running = false;
}

static int await_data(server *s, error_text *error)
{
    finish_task(&s->maker);
    finish_task(&s->preparer);
    return s->made_code == 0 ? 0 : error_set(error, s->made_code, "%s", s->made_error.message);
}

static int answer_devices(reply *out, server *s, const request *ask, error_text *error)
{
    (void)out;
    (void)ask;
    return devices_list(&s->devices, error);
}

static int answer_begin(reply *out, server *s, const request *ask, error_text *error)
{
    (void)out;
    await_data(s, NULL);
    rig_close(s->rig);
    job_data_clear(&s->data);

    s->rig = NULL;
    s->job = ask->job;
    s->data.profile = ask->job.profile;
    s->data.size = ask->job.size;
    s->has_reference = false;
    s->made_code = 0;
    s->make_expected = !ask->only_compiles && ask->job.reference_device == DEVICE_NONE;

    int code = ask->job.will_launch ? start_task(&s->maker, make_data, s, error) : 0;
    if (code == 0)
        code = open_rig(&s->rig, s, ask->job.device, error);
    if (code == 0 && ask->job.will_launch)
        code = start_task(&s->preparer, prepare_regions, s->rig->context, error);
    return code;
}

static int get_built(variant **out, server *s, candidate c, error_text *error)
{
    const profile *p = s->job.profile;

    announce(s, STEP_BUILD);
    int code = variants_get(out, &s->rig->variants, s->rig->context, p, &p->program,
                            plan_point(s->job.size, c), error);
    if (code == 0 && !(*out)->kernel)
        return error_set(error, WGTUNE_ERROR_RESULT, "%s", (*out)->failure.message);
    return code;
}

static int answer_limits(reply *out, server *s, const request *ask, error_text *error)
{
    variant *built;
    int code = get_built(&built, s, ask->candidate, error);

    if (code == 0)
        out->limits = built->limits;
    return code;
}

static int answer_can_split(reply *out, server *s, const request *ask, error_text *error)
{
    variant *built;
    int code = get_built(&built, s, ask->candidate, error);

    out->number = code == 0 && variant_can_split(built, s->rig->context);
    return code;
}

static int answer_group_blind(reply *out, server *s, const request *ask, error_text *error)
{
    variant *built;
    int code = get_built(&built, s, ask->candidate, error);

    out->number = code == 0 && variant_is_group_blind(built, s->rig->context);
    return code;
}

/* Readies `r` to launch the candidate, unless `out` says why it cannot. */
static int prepare(launch_outcome *out, server *s, rig *r, const profile_program *source,
                   candidate c, error_text *error)
{
    int code = rig_select(out, r, source, c, error);

    if (code == 0)
        code = await_data(s, error);
    if (code == 0 && out->status == TRIAL_OK)
        code = rig_bind(r, error);
    return code;
}

typedef int launch_judge(launch_outcome *out, rig *r, error_text *error);

/* Launches once on a rig of its own, which leaves the job's as it is. */
static int launch_aside(launch_outcome *out, server *s, size_t device,
                        const profile_program *source, candidate c, launch_judge *judge,
                        error_text *error)
{
    rig *r = NULL;
    double wall_s;

    int code = open_rig(&r, s, device, error);
    if (code == 0)
        code = prepare(out, s, r, source, c, error);
    if (code == 0 && out->status == TRIAL_OK)
        code = rig_reset(r, true, error);
    if (code == 0 && out->status == TRIAL_OK)
        rig_launch(out, &wall_s, r);
    if (code == 0 && out->status == TRIAL_OK)
        code = judge(out, r, error);

    rig_close(r);
    return code;
}

/* Runs a reference kernel, or the kernel itself on the reference device. */
static int run_reference(server *s, candidate c, error_text *error)
{
    const profile *p = s->job.profile;
    bool own_kernel = p->reference == REFERENCE_KERNEL;
    bool own_device = s->job.reference_device != DEVICE_NONE;
    if (s->has_reference || (!own_kernel && !own_device))
        return 0;

    if (own_kernel && (!shape_is_auto(p->reference_local) || !plan_needs_local(p)))
        c.local = p->reference_local;
    c.mode = shape_is_auto(c.local) ? MODE_AUTO : p->padding ? MODE_PADDED : MODE_EXACT;

    launch_outcome outcome = {0};
    announce(s, STEP_REFERENCE);
    int code = launch_aside(&outcome, s, own_device ? s->job.reference_device : s->job.device,
                            own_kernel ? &p->reference_program : &p->program, c,
                            judge_take_reference, error);
    if (code == 0 && outcome.status != TRIAL_OK)
        code = error_set(error, WGTUNE_ERROR_INPUT, "%s", outcome.reason.message);

    s->has_reference = code == 0;
    return code == 0 ? 0 : error_wrap(error, code, "the reference for %s failed: ", p->name);
}

/* Gives the time that the driver's timer claims, or 0, and the host's. */
static int launch_once(launch_outcome *out, double *wall_s, server *s, worker_step step,
                       bool verify, error_text *error)
{
    announce(s, step);
    int code = rig_reset(s->rig, verify, error);
    if (code == 0)
        rig_launch(out, wall_s, s->rig);
    if (code != 0 || !verify || out->status != TRIAL_OK)
        return code;

    announce(s, STEP_CHECK);
    code = judge_launch(out, s->rig, error);
    if (code != WGTUNE_ERROR_OPENCL)
        return code;

    outcome_reject(out, TRIAL_CRASHED, "the device failed after the launch: %s", error->message);
    return 0;
}

static int launch_timed(launch_outcome *out, server *s, bool verify, error_text *error)
{
    double shortest_wall_s = 0;

    for (int tries = 0; tries < TIMING_TRIES; tries++) {
        double wall_s = 0;

        int code = launch_once(out, &wall_s, s, STEP_LAUNCH, verify, error);
        if (code != 0 || out->status != TRIAL_OK)
            return code;
        if (out->time_ns > 0 && wall_s <= LONGEST_WAIT_S((double)out->time_ns * 1e-9))
            return 0;
        if (tries == 0 || wall_s < shortest_wall_s)
            shortest_wall_s = wall_s;
    }

    /* The host's time is too long rather than too short, so it crowns no size. */
    if (out->time_ns > 0)
        out->time_ns = (uint64_t)(shortest_wall_s * 1e9);
    else
        outcome_reject(out, TRIAL_REFUSED,
                       "the driver's profiling timer gave an impossible time %d times in a row",
                       TIMING_TRIES);
    return 0;
}

static int answer_launch(reply *out, server *s, const request *ask, error_text *error)
{
    launch_outcome *outcome = &out->outcome;
    double wall_s;

    int code = run_reference(s, ask->job.first, error);
    announce(s, STEP_BUILD);
    if (code == 0)
        code = prepare(outcome, s, s->rig, &s->job.profile->program, ask->candidate, error);
    if (code == 0 && outcome->status == TRIAL_OK && ask->purpose == LAUNCH_FIRST)
        code = launch_once(outcome, &wall_s, s, STEP_FIRST_LAUNCH, true, error);

    bool hopeless = ask->hopeless_ns > 0 && outcome->time_ns > ask->hopeless_ns;
    if (code != 0 || outcome->status != TRIAL_OK || hopeless)
        return code;
    return launch_timed(outcome, s, ask->purpose == LAUNCH_VERIFIED, error);
}

static int answer_compile(reply *out, server *s, const request *ask, error_text *error)
{
    announce(s, STEP_BUILD);
    int code = prepare(&out->outcome, s, s->rig, &s->job.profile->program, ask->candidate, error);
    if (code != 0 || out->outcome.status != TRIAL_OK)
        return code;

    announce(s, STEP_FIRST_LAUNCH);
    code = rig_reset(s->rig, false, error);
    if (code == 0)
        rig_launch_briefly(s->rig);
    return code;
}

static int answer_cpu(reply *out, server *s, const request *ask, error_text *error)
{
    int code = launch_aside(&out->outcome, s, ask->cpu_device, &s->job.profile->program,
                            ask->candidate, judge_roughly, error);

    if (out->outcome.status == TRIAL_WRONG_OUTPUT)
        judge_suspect_byte_stores(&out->outcome.reason, s->rig);
    return code;
}

static int answer_copy_speed(reply *out, server *s, const request *ask, error_text *error)
{
    (void)ask;
    (void)error;
    out->number = rig_copy_bytes_per_s(s->rig);
    return 0;
}

void worker_serve(int socket, void *context)
{
    static int (*const answers[ASK_COUNT])(reply *, server *, const request *, error_text *) = {
        [ASK_DEVICES] = answer_devices,
        [ASK_BEGIN] = answer_begin,
        [ASK_LIMITS] = answer_limits,
        [ASK_CAN_SPLIT] = answer_can_split,
        [ASK_COMPILE] = answer_compile,
        [ASK_LAUNCH] = answer_launch,
        [ASK_CPU] = answer_cpu,
        [ASK_COPY_SPEED] = answer_copy_speed,
        [ASK_GROUP_BLIND] = answer_group_blind,
    };
    static server s;
    request ask;

    (void)context;
    s.socket = socket;
    while (process_receive(&ask, socket, sizeof ask, 0) == MESSAGE_RECEIVED) {
        reply out = {0};
        error_text error;

        /* A helper's requests come in a row, so they go on coming after one has failed. */
        if (ask.kind > ASK_BEGIN && !s.rig)
            return;

        out.code = answers[ask.kind](&out, &s, &ask, &error);
        if (out.code != 0)
            out.outcome.reason = error;

        announce(&s, STEP_DONE);
        process_send(socket, &out, sizeof out);
        if (ask.kind == ASK_DEVICES && !ask.only_compiles)
            process_send(socket, &s.devices, sizeof s.devices);
    }
}
