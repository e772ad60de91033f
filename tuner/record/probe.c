/* Drives the worker for single launches of captured profiles. */
#include "record/probe.h"

#include "report/result.h"
#include "tune/workload.h"

enum { COMPARISON_ROUNDS = 7 };

static int launch(uint64_t *time_ns, worker *w, candidate what, launch_purpose purpose,
                  error_text *error)
{
    launch_outcome outcome;
    int code = worker_launch(&outcome, w, what, purpose, UINT64_MAX, error);
    if (code != 0)
        return code;

    *time_ns = outcome.time_ns;
    if (outcome.status != TRIAL_OK)
        return error_set(error, WGTUNE_ERROR_RESULT, "%s is %s: %s", shape_text(what.local).chars,
                         trial_status_names[outcome.status], outcome.reason.message);
    return 0;
}

static worker_job job_of(const recorded_workload *work, size_t variant, bool will_launch)
{
    return (worker_job){.profile = work->profiles[variant],
                        .size = work->kind.range,
                        .device = work->device,
                        .reference_device = DEVICE_NONE,
                        .will_launch = will_launch};
}

/* The baseline goes first, since its output is what the other sizes are held against. Close `load`
 * in any case. */
static int begin(workload *load, uint64_t *baseline_ns, const recorded_workload *work,
                 size_t variant, worker *w, error_text *error)
{
    int code = workload_open(load, w, job_of(work, variant, true), NULL, error);

    return code == 0 ? launch(baseline_ns, w, load->baseline, LAUNCH_FIRST, error) : code;
}

int probe_baseline(recorded_workload *work, worker *w, error_text *error)
{
    const device_list *devices = worker_devices(w);

    work->device = 0;
    while (work->device < devices->count &&
           !identity_equal(devices->items[work->device].info.model, work->kind.device.model))
        work->device++;
    if (work->device == devices->count)
        return error_set(error, WGTUNE_ERROR_OPENCL, "wgtune does not see its device, %s",
                         work->kind.device.name);

    workload load;
    int code = begin(&load, &work->baseline_ns, work, 0, w, error);
    workload_close(&load);
    return code == 0 ? 0 : error_wrap(error, code, "its capture cannot be replayed: ");
}

int probe_blindness(bool *blind, const recorded_workload *work, worker *w, error_text *error)
{
    workload load;
    int code = workload_open(&load, w, job_of(work, 0, false), NULL, error);

    if (code == 0)
        code = worker_is_group_blind(blind, w, load.baseline, error);
    workload_close(&load);
    return code;
}

static int compare_on(bool *slower, const recorded_workload *work, size_t variant, worker *w,
                      candidate winner, error_text *error)
{
    uint64_t baseline_ns[COMPARISON_ROUNDS];
    uint64_t winner_ns[COMPARISON_ROUNDS];
    workload load;

    int code = begin(&load, baseline_ns, work, variant, w, error);
    if (code == 0)
        code = launch(winner_ns, w, winner, LAUNCH_FIRST, error);

    for (size_t round = 0; code == 0 && round < COMPARISON_ROUNDS; round++) {
        code = launch(&baseline_ns[round], w, load.baseline, LAUNCH_TIMED, error);
        if (code == 0)
            code = launch(&winner_ns[round], w, winner, LAUNCH_TIMED, error);
    }
    workload_close(&load);
    if (code != 0)
        return error_wrap(error, WGTUNE_ERROR_RESULT, "with other arguments of the program, ");

    speedup gain = stats_speedup((sample_view){winner_ns, COMPARISON_ROUNDS},
                                 (sample_view){baseline_ns, COMPARISON_ROUNDS}, RESULT_MARGIN);
    *slower = gain.verdict == VERDICT_SLOWER;
    return 0;
}

int probe_other_arguments(bool *slower, const recorded_workload *work, worker *w, candidate winner,
                          error_text *error)
{
    int code = 0;

    *slower = false;
    for (size_t variant = 1; code == 0 && !*slower && variant < work->profile_count; variant++)
        code = compare_on(slower, work, variant, w, winner, error);
    return code;
}
