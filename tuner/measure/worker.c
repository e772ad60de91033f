/* The parent's side of the worker: asks it, and puts a new one in its place when it is lost. */
#include "measure/worker.h"

#include "measure/compilers.h"
#include "measure/plan.h"

#include <math.h>
#include <stdlib.h>

enum {
    SLOW_STEP_TIMEOUT_S = 600, /* making data, building, a reference and a check */
    UNKNOWN_LAUNCH_TIMEOUT_S = 30,
    SHORTEST_LAUNCH_TIMEOUT_S = 5,
    LAUNCH_TIMEOUT_FACTOR = 30, /* over the first correct launch */
    SIZE_COMPILE_S = 5,         /* more for a launch that compiles */
    CPU_OPINION_TIMEOUT_S = 20
};

struct worker {
    channel main;
    compilers compilers;
    device_list devices;
    double launch_timeout_s;

    worker_job job;
    bool begun; /* the running process has been told the job */

    /* The first correct launch. A new process repeats it first, to expect the same outputs. */
    bool has_witness;
    bool witness_known;
    candidate witness;
    uint64_t witness_ns;
};

static step_timeouts timeouts_of(const worker *w)
{
    step_timeouts timeouts;
    for (size_t step = 0; step < STEP_DONE; step++)
        timeouts.step_s[step] = SLOW_STEP_TIMEOUT_S;

    double launch_s = w->launch_timeout_s;
    if (launch_s == 0)
        launch_s = !w->has_witness ? UNKNOWN_LAUNCH_TIMEOUT_S
                                   : fmax(SHORTEST_LAUNCH_TIMEOUT_S,
                                          LAUNCH_TIMEOUT_FACTOR * 1e-9 * (double)w->witness_ns);

    timeouts.step_s[STEP_LAUNCH] = launch_s;
    timeouts.step_s[STEP_FIRST_LAUNCH] =
        launch_s + (compilers_needed(&w->devices.items[w->job.device]) ? SIZE_COMPILE_S : 0);
    return timeouts;
}

static bool exchange(reply *out, channel_loss *loss, worker *w, request ask, step_timeouts timeouts)
{
    ask.job = w->job;
    channel_send(&w->main, &ask);
    return channel_receive(out, loss, &w->main, &timeouts);
}

static int reply_code(const reply *answer, error_text *error)
{
    return answer->code == 0 ? 0
                             : error_set(error, answer->code, "%s", answer->outcome.reason.message);
}

static int lost(const channel_loss *loss, error_text *error)
{
    const char *culprit = loss->step == STEP_REFERENCE ? "the reference"
                          : loss->step == STEP_BUILD   ? "the compiler"
                                                       : "the OpenCL driver";

    return error_set(error, WGTUNE_ERROR_OPENCL, "%s failed: %s", culprit, loss->cause.message);
}

/* For requests that no candidate can be blamed for. */
static int ask_surely(reply *out, worker *w, request ask, error_text *error)
{
    channel_loss loss;

    return exchange(out, &loss, w, ask, timeouts_of(w)) ? reply_code(out, error)
                                                        : lost(&loss, error);
}

static int start(device_list *devices, worker *w, error_text *error)
{
    reply answer;

    w->begun = false;
    int code = channel_open(&w->main, error);
    if (code == 0)
        code = ask_surely(&answer, w, (request){.kind = ASK_DEVICES}, error);
    if (code == 0 && process_receive(devices, w->main.child.socket, sizeof *devices,
                                     SLOW_STEP_TIMEOUT_S) != MESSAGE_RECEIVED)
        code = error_set(error, WGTUNE_ERROR_OPENCL, "the worker did not list the devices");

    if (code != 0)
        channel_close(&w->main);
    return code;
}

static int restart(worker *w, error_text *error)
{
    static device_list now;
    const device_info *device = &w->devices.items[w->job.device].info;

    int code = start(&now, w, error);
    if (code != 0 || (now.count == w->devices.count &&
                      identity_equal(now.items[w->job.device].info.model, device->model)))
        return code;

    channel_close(&w->main);
    return error_set(error, WGTUNE_ERROR_OPENCL, "%s is gone; it may have been reset",
                     device->name);
}

/* Makes sure that a process runs and knows the job. */
static int ready(worker *w, error_text *error)
{
    int code = channel_is_open(&w->main) ? 0 : restart(w, error);
    if (code != 0 || w->begun)
        return code;

    reply answer;
    code = ask_surely(&answer, w, (request){.kind = ASK_BEGIN}, error);
    w->begun = code == 0;
    w->witness_known = false;
    return code;
}

int worker_open(worker **out, double launch_timeout_s, error_text *error)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return error_no_memory(error);

    (*out)->launch_timeout_s = launch_timeout_s;
    int code = start(&(*out)->devices, *out, error);
    if (code != 0) {
        worker_close(*out);
        *out = NULL;
    }
    return code;
}

void worker_close(worker *w)
{
    if (!w)
        return;

    compilers_close(&w->compilers);
    channel_close(&w->main);
    free(w);
}

const device_list *worker_devices(const worker *w)
{
    return &w->devices;
}

int worker_begin(worker *w, const worker_job *job, error_text *error)
{
    const device_entry *device = &w->devices.items[job->device];
    uint64_t total_bytes = 0;

    int code = job->will_launch
                   ? plan_check_memory(&total_bytes, job->profile,
                                       plan_point(job->size, job->first), device, error)
                   : 0;
    if (code != 0)
        return code;

    w->job = *job;
    w->begun = false;
    w->has_witness = false;
    compilers_begin(&w->compilers, job, device, total_bytes);
    return ready(w, error);
}

void worker_set_first(worker *w, candidate first)
{
    w->job.first = first;
}

static int ask_about(reply *out, worker *w, request_kind kind, candidate c, error_text *error)
{
    int code = ready(w, error);

    return code == 0 ? ask_surely(out, w, (request){.kind = kind, .candidate = c}, error) : code;
}

int worker_limits(launch_limits *out, worker *w, candidate c, error_text *error)
{
    reply answer;
    int code = ask_about(&answer, w, ASK_LIMITS, c, error);

    if (code == 0)
        *out = answer.limits;
    return code;
}

static int ask_whether(bool *out, worker *w, request_kind kind, candidate c, error_text *error)
{
    reply answer;
    int code = ask_about(&answer, w, kind, c, error);

    *out = code == 0 && answer.number != 0;
    return code;
}

int worker_can_split(bool *out, worker *w, candidate c, error_text *error)
{
    return ask_whether(out, w, ASK_CAN_SPLIT, c, error);
}

int worker_is_group_blind(bool *out, worker *w, candidate c, error_text *error)
{
    return ask_whether(out, w, ASK_GROUP_BLIND, c, error);
}

uint64_t worker_copy_bytes_per_s(worker *w)
{
    reply answer;

    return ask_about(&answer, w, ASK_COPY_SPEED, w->job.first, NULL) == 0 ? answer.number : 0;
}

unsigned worker_compilers(const worker *w)
{
    return compilers_needed(&w->devices.items[w->job.device]) ? w->compilers.count + 1 : 0;
}

void worker_compile(worker *w, const candidate *candidates, size_t count)
{
    step_timeouts timeouts = timeouts_of(w);

    /* These launches are brief, and one that is given up is only left to be compiled later. */
    timeouts.step_s[STEP_FIRST_LAUNCH] = SIZE_COMPILE_S;
    if (w->compilers.count > 0 && ready(w, NULL) == 0)
        compilers_run(&w->compilers, &w->main, candidates, count, &timeouts);
}

static int blame(launch_outcome *out, const channel_loss *loss, error_text *error)
{
    if (loss->step == STEP_PREPARE || loss->step == STEP_REFERENCE)
        return lost(loss, error);

    *out = (launch_outcome){.reason = loss->cause};
    if (loss->timed_out && loss->step != STEP_BUILD)
        error_write(&out->reason, "%s (see --launch-timeout)", loss->cause.message);
    out->status = loss->step == STEP_BUILD ? TRIAL_BUILD_FAILED
                  : loss->timed_out        ? TRIAL_TIMED_OUT
                                           : TRIAL_CRASHED;
    return 0;
}

static int launch(launch_outcome *out, worker *w, request ask, error_text *error)
{
    reply answer;
    channel_loss loss;

    if (!exchange(&answer, &loss, w, ask, timeouts_of(w)))
        return blame(out, &loss, error);

    /* After a stray write or a failed launch, nothing in that process can be trusted. */
    *out = answer.outcome;
    if (answer.code != 0 || out->status == TRIAL_OUT_OF_BOUNDS || out->status == TRIAL_CRASHED)
        channel_close(&w->main);
    return reply_code(&answer, error);
}

/* As `ready`, and that it expects what earlier processes did. */
static int ready_to_launch(worker *w, error_text *error)
{
    int code = ready(w, error);
    if (code != 0 || !w->has_witness || w->witness_known)
        return code;

    launch_outcome again;
    code = launch(
        &again, w,
        (request){
            .kind = ASK_LAUNCH, .candidate = w->witness, .purpose = LAUNCH_FIRST, .hopeless_ns = 1},
        error);
    if (code == 0 && again.status != TRIAL_OK)
        code = error_set(error, WGTUNE_ERROR_OPENCL,
                         "%s ran before but now fails, so the device may have been reset: %s",
                         shape_text(w->witness.local).chars, again.reason.message);

    w->witness_known = code == 0;
    return code;
}

int worker_launch(launch_outcome *out, worker *w, candidate c, launch_purpose purpose,
                  uint64_t hopeless_ns, error_text *error)
{
    step_timeouts timeouts = timeouts_of(w);
    compilers_wait(&w->compilers, &timeouts);

    int code = ready_to_launch(w, error);
    if (code == 0)
        code = launch(
            out, w,
            (request){
                .kind = ASK_LAUNCH, .candidate = c, .purpose = purpose, .hopeless_ns = hopeless_ns},
            error);

    if (code == 0 && out->status == TRIAL_OK && !w->has_witness) {
        w->has_witness = true;
        w->witness_known = true;
        w->witness = c;
        w->witness_ns = out->time_ns;
    }
    return code;
}

cpu_opinion worker_ask_cpu(error_text *reason, worker *w, size_t cpu_device)
{
    step_timeouts timeouts = {.step_s[STEP_PREPARE] = CPU_OPINION_TIMEOUT_S};
    request ask = {.kind = ASK_CPU, .candidate = w->witness, .cpu_device = cpu_device};
    reply answer;
    channel_loss loss;

    if (ready_to_launch(w, reason) != 0)
        return CPU_NO_ANSWER;
    if (!exchange(&answer, &loss, w, ask, timeouts)) {
        *reason = loss.cause;
        return CPU_NO_ANSWER;
    }

    *reason = answer.outcome.reason;
    if (answer.code == 0 && answer.outcome.status == TRIAL_OK)
        return CPU_AGREES;
    return answer.code == 0 && answer.outcome.status == TRIAL_WRONG_OUTPUT ? CPU_DISAGREES
                                                                           : CPU_NO_ANSWER;
}
