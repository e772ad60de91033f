/* Draws conclusions from launches. docs/verification.md gives the reasons. */
#include "tune/evidence.h"

#include <stdlib.h>

static void sight(sighting *first, candidate c, const launch_outcome *outcome)
{
    if (!first->seen)
        *first = (sighting){true, c, *outcome};
}

static size_t other_cpu(const workload *load)
{
    const device_list *list = worker_devices(load->worker);

    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].info.kind == DEVICE_CPU &&
            !identity_equal(list->items[i].info.model, load->device->info.model))
            return i;
    return DEVICE_NONE;
}

static int ask_cpu(evidence *e, workload *load, void (*note)(const char *text), error_text *error)
{
    size_t cpu = other_cpu(load);
    if (cpu == DEVICE_NONE || load->trusts_device || workload_has_reference(load))
        return 0;

    error_text reason;
    cpu_opinion opinion = worker_ask_cpu(&reason, load->worker, cpu);
    if (opinion == CPU_NO_ANSWER && note) {
        error_prepend(&reason, "%s could not be checked on the CPU: ", load->job.profile->name);
        note(reason.message);
    }
    if (opinion != CPU_DISAGREES)
        return 0;

    e->any_wrong = true;
    return error_set(error, WGTUNE_ERROR_RESULT,
                     "its output disagrees with that of the CPU (%s): %s.\nIf the kernel is not "
                     "meant for a CPU, pass --reference-device none.",
                     worker_devices(load->worker)->items[cpu].info.name, reason.message);
}

int evidence_launch(launch_outcome *out, evidence *e, workload *load, candidate c,
                    launch_purpose purpose, uint64_t hopeless_ns, void (*note)(const char *text),
                    error_text *error)
{
    int code = worker_launch(out, load->worker, c, purpose, hopeless_ns, error);
    if (code != 0)
        return code;

    e->padding_ran |= out->status == TRIAL_OK && c.mode == MODE_PADDED;
    if (out->status == TRIAL_OK && e->witness.seen) {
        e->builds_agree |= c.build != e->witness.what.build;
        return 0;
    }

    sight(out->status == TRIAL_OK ? &e->witness : &e->failure, c, out);
    if (out->status == TRIAL_OK)
        return ask_cpu(e, load, note, error);

    uint32_t trusted_build = e->witness.seen ? e->witness.what.build : load->baseline.build;
    bool differs = out->status == TRIAL_WRONG_OUTPUT && c.build == trusted_build;
    if (out->status == TRIAL_WRONG_OUTPUT && !differs) {
        e->builds_differ_again |= e->other_build.seen && e->other_build.what.build != c.build;
        sight(&e->other_build, c, out);
    }

    e->any_wrong |= out->status == TRIAL_WRONG_OUTPUT || out->status == TRIAL_OUT_OF_BOUNDS;
    if (differs && c.mode != MODE_SPLIT)
        sight(c.mode == MODE_PADDED ? &e->padded_dissenter : &e->dissenter, c, out);

    /* Where there are no guard bands, as around images, an overrun shows as a crash. */
    bool overran =
        out->status == TRIAL_OUT_OF_BOUNDS || (out->status == TRIAL_CRASHED && !e->padding_ran);
    if (overran && c.mode == MODE_PADDED)
        sight(&e->overrun, c, out);
    return 0;
}

bool evidence_is_settled(const evidence *e, const workload *load)
{
    return workload_has_reference(load) ||
           (load->baseline_is_given && e->witness.seen &&
            e->witness.what.build == load->baseline.build &&
            shape_equal(e->witness.what.local, load->baseline.local));
}

int evidence_check_agreement(const evidence *e, const workload *load, error_text *error)
{
    if (!e->witness.seen || !e->dissenter.seen)
        return 0;

    short_text witness = shape_text(e->witness.what.local);
    const char *difference = e->dissenter.outcome.reason.message;
    if (!workload_has_reference(load) &&
        shape_equal(e->witness.what.local, e->dissenter.what.local))
        return error_set(
            error, WGTUNE_ERROR_RESULT,
            "its output changes from one launch of %s to the next: %s.\nIf that is no race, give "
            "the buffer a \"tolerance\", or a \"compare\" of \"sum\", \"sorted\" or \"ignore\".",
            witness.chars, difference);
    if (evidence_is_settled(e, load))
        return 0;

    return error_set(
        error, WGTUNE_ERROR_RESULT,
        "its output depends on the local size, and nothing says which is right. Against %s, with "
        "%s %s.\n"
        "Give the profile a \"default_local\" that is known to be right, or a \"reference\". If "
        "the output "
        "rightly varies, give the buffer a \"compare\" of \"sum\", \"sorted\" or \"ignore\".",
        witness.chars, shape_text(e->dissenter.what.local).chars, difference);
}

int evidence_check_builds(const evidence *e, const workload *load, void (*note)(const char *text),
                          error_text *error)
{
    if (!e->witness.seen || !e->other_build.seen || workload_has_reference(load))
        return 0;

    const profile *p = load->job.profile;
    char *first = NULL;
    char *other = NULL;
    int code = profile_defines(&first, p, plan_point(load->job.size, e->witness.what), error);
    if (code == 0)
        code = profile_defines(&other, p, plan_point(load->job.size, e->other_build.what), error);

    error_text text;
    if (code == 0 && e->builds_differ_again && !e->builds_agree) {
        code = error_set(
            error, WGTUNE_ERROR_RESULT,
            "no other build gives the output of %s, which may be the wrong one. With %s, %s.\n"
            "Give the profile a \"reference\", or \"constraints\" that exclude the wrong builds.",
            first, other, e->other_build.outcome.reason.message);
    } else if (code == 0 && note) {
        error_write(&text, "%s: %s is rejected, as its output differs from that of %s", p->name,
                    other, first);
        note(text.message);
    }

    free(first);
    free(other);
    return code;
}

const sighting *evidence_against_padding(const evidence *e, const workload *load)
{
    /* While no size works, the fault is not the padding's. */
    if (!e->witness.seen)
        return NULL;
    if (e->overrun.seen)
        return &e->overrun;
    return e->padded_dissenter.seen && !evidence_is_settled(e, load) ? &e->padded_dissenter : NULL;
}

int evidence_explain_failure(const evidence *e, error_text *error)
{
    const sighting *first = &e->failure;

    if (!first->seen)
        return error_set(error, WGTUNE_ERROR_RESULT, "no size was measured");
    return error_set(error, WGTUNE_ERROR_RESULT, "no size that was tried is correct; %s is %s: %s",
                     shape_text(first->what.local).chars, trial_status_names[first->outcome.status],
                     first->outcome.reason.message);
}
