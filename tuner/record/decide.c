/* A stored result is found by kernel, device and range alone. So it must hold for all the arguments
 * that were captured, and must not come from a launch that states its own size. */
#include "record/decide.h"

#include "record/probe.h"
#include "record/refusal.h"
#include "report/result.h"

static const unsigned layer_modes = MODES_UNPADDED | 1U << MODE_SPLIT;

static void take_result(recorded_workload *work, const run *record, const char *remark)
{
    const run_trial *baseline = run_baseline(record);
    const run_trial *best = run_winner(record, layer_modes);
    if (!baseline || !best || !result_is_timed(baseline)) {
        recorded_settle(work, OUTCOME_SKIPPED, "it fails even with the program's own size");
        return;
    }

    work->baseline_ns = baseline->time.median_ns;
    work->best = best->what;
    work->best_ns = best->time.median_ns;
    work->gain = result_speedup(best, baseline);
    if (best == baseline)
        recorded_settle(work, OUTCOME_UNCHANGED, remark);
    else
        recorded_settle(work, shape_is_auto(work->kind.local) ? OUTCOME_TUNED : OUTCOME_ADVISED,
                        remark);
}

static run_filter filter_for_kernel(const recorded_workload *work)
{
    run_filter filter = recorded_filter(work);

    filter.name = work->profiles[0]->name;
    filter.kernel = work->kind.kernel;
    return filter;
}

static int take_if_source(run *record, void *context, error_text *error)
{
    recorded_workload *work = context;

    (void)error;
    if (!identity_equal(record->kernel, work->kind.kernel) &&
        identity_is_among(work->kind.kernel, record->aliases, record->alias_count))
        take_result(work, record,
                    "this binary was tuned from its source; clear the program's cache of binaries "
                    "to tune it again");
    return 0;
}

/* A second result for a cached binary could disagree with that of its source, and void both. */
static int defer_to_source(recorded_workload *work, const recorded_list *list, store *db,
                           error_text *error)
{
    for (const recorded_workload *other = list->items; other < list->items + list->count; other++) {
        const profile *p = other->profiles[0];

        if (p && !p->program.is_binary && shape_is_auto(other->kind.local) &&
            shape_equal(other->kind.range, work->kind.range) &&
            identity_is_among(work->kind.kernel, p->aliases, p->alias_count)) {
            recorded_settle(work, OUTCOME_SKIPPED, "this binary shares the result of its source");
            return 0;
        }
    }

    run_filter filter = recorded_filter(work);
    filter.current_only = true;
    return store_each_run(db, &filter, take_if_source, work, error);
}

static int copy_run(run *record, void *drafts, error_text *error)
{
    return store_save_run(NULL, drafts, record, error);
}

/* With the earlier runs among the drafts, a repeat is answered without measuring. */
static int prepare_drafts(store *drafts, const recorded_workload *work, store *db,
                          error_text *error)
{
    run_filter filter = filter_for_kernel(work);
    size_t deleted;

    int code = store_forget(&deleted, drafts, &filter, error);
    filter.current_only = true;
    if (code == 0 && shape_is_auto(work->kind.local))
        code = store_each_run(db, &filter, copy_run, drafts, error);
    return code;
}

/* Takes a trial out of the ranking. Stored runs never change, so this makes a later one. */
static void demote(run *record, run_trial *loser)
{
    for (run_trial *trial = record->trials; trial < record->trials + record->trial_count; trial++)
        if (trial->rank > loser->rank)
            trial->rank--;

    loser->rank = 0;
    record->id = identity_extend(record->id, &loser->what.mode, sizeof loser->what.mode);
    record->time_us++;
}

static int check_winners(bool *demoted, run *record, const recorded_workload *work, worker *w,
                         error_text *error)
{
    const run_trial *baseline = run_baseline(record);

    for (run_trial *trial = record->trials; trial < record->trials + record->trial_count; trial++) {
        if (!baseline || trial->rank == 0 || trial->rank >= baseline->rank)
            continue;

        bool slower;
        int code = probe_other_arguments(&slower, work, w, trial->what, error);
        if (code != 0)
            return code;

        if (slower)
            demote(record, trial);
        *demoted = *demoted || slower;
    }
    return 0;
}

/* It replaces what was recorded earlier from the kernel's cached binaries. */
static int publish(store *db, const run *record, const recorded_workload *work, error_text *error)
{
    run_filter filter = recorded_filter(work);
    size_t deleted;
    int code = store_save_run(NULL, db, record, error);

    for (size_t i = 0; code == 0 && i < record->alias_count; i++) {
        short_text name = tally_workload_name(record->function, record->aliases[i]);

        filter.name = name.chars;
        filter.kernel = record->aliases[i];
        if (!identity_equal(filter.kernel, record->kernel))
            code = store_forget(&deleted, db, &filter, error);
    }
    return code;
}

static int tune_and_check(recorded_workload *work, const tuner *t, store *drafts, error_text *error)
{
    const tune_request request = {
        .profile = work->profiles[0], .device = work->device, .size = work->kind.range};
    bool applicable = shape_is_auto(work->kind.local);
    tuner drafter = *t;
    run record = {0};
    bool measured;
    bool demoted = false;

    /* The aim is the output that the program gets from this very device. */
    drafter.trusts_device = true;
    drafter.db = drafts;

    int code = prepare_drafts(drafts, work, t->db, error);
    if (code == 0)
        code = tune_workload(&record, &measured, &drafter, &request, error);
    if (code == 0)
        code = check_winners(&demoted, &record, work, t->worker, error);
    if (code == 0 && applicable)
        code = publish(t->db, &record, work, error);
    if (code == 0)
        take_result(work, &record,
                    demoted ? "a faster size was slower with other arguments of the program"
                            : NULL);
    run_clear(&record);
    return code;
}

/* A kernel that can see its group may use it with just those arguments that were not captured. */
static int check_coverage(const recorded_workload *work, worker *w, error_text *error)
{
    bool blind = true;
    int code = work->has_uncaptured_variants ? probe_blindness(&blind, work, w, error) : 0;

    if (code != 0 || blind)
        return code;
    return error_set(error, WGTUNE_ERROR_RESULT,
                     "its code may see its work-group, and it was launched with arguments that "
                     "could not be checked");
}

static int publish_refusal(const recorded_workload *work, refusal_history past, const tuner *t,
                           error_text *error)
{
    run failed;
    int code = refusal_make(&failed, past, work, t->worker, error);

    if (code == 0)
        code = publish(t->db, &failed, work, error);
    run_clear(&failed);
    return code;
}

/* Settles a workload whose tuning failed. Only a fault of the store ends the recording. */
static int skip_on_failure(int code, recorded_workload *work, const error_text *error)
{
    if (code == 0 || code == WGTUNE_ERROR_STORE)
        return code;

    recorded_settle(work, OUTCOME_SKIPPED, error->message);
    return 0;
}

static int decide_for_null(recorded_workload *work, const recorded_list *list, const tuner *t,
                           store *drafts, error_text *error)
{
    refusal_history past;
    int code = refusal_read(&past, work, t->db, error);

    if (code == 0 && refusal_stands(past) && !t->force)
        recorded_settle(work, OUTCOME_SKIPPED,
                        "an earlier recording or tuning found no size safe for it; --force "
                        "decides afresh");
    else if (code == 0 && work->profiles[0]->program.is_binary)
        code = defer_to_source(work, list, t->db, error);
    if (code != 0 || work->outcome != OUTCOME_PENDING)
        return code;

    code = check_coverage(work, t->worker, error);
    if (code == 0)
        code = tune_and_check(work, t, drafts, error);

    int fault = skip_on_failure(code, work, error);
    return code == WGTUNE_ERROR_RESULT ? publish_refusal(work, past, t, error) : fault;
}

int decide_workload(recorded_workload *work, const recorded_list *list, const tuner *t,
                    store *drafts, error_text *error)
{
    if (shape_is_auto(work->kind.local))
        return decide_for_null(work, list, t, drafts, error);
    return skip_on_failure(tune_and_check(work, t, drafts, error), work, error);
}
