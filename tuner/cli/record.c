/* wgtune record: runs a program, captures its launches, and tunes them once it has ended. */
#include "cli/tuning.h"
#include "record/account.h"
#include "record/decide.h"
#include "record/layered.h"
#include "record/probe.h"
#include "record/scratch.h"
#include "record/supervise.h"
#include "report/json.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { DEFAULT_DISK_LIMIT_MIB = 2048, MIB_BITS = 20 };

typedef struct {
    const arguments *args;
    scratch_folder scratch;
    tally *counts;
    recorded_list workloads;
} recording;

/* Kept profiles are captured within their folder, so that keeping them copies nothing. */
static int open_recording(recording *r, error_text *error)
{
    const char *keep = r->args->keep;
    if (keep && mkdir(keep, 0700) != 0 && errno != EEXIST)
        return error_set(error, WGTUNE_ERROR_SYSTEM, "cannot create %s: %s", keep, strerror(errno));

    uint64_t limit_mib =
        r->args->given & TAKES(DISK_LIMIT) ? r->args->disk_limit_mib : DEFAULT_DISK_LIMIT_MIB;
    uint64_t limit_bytes = limit_mib > UINT64_MAX >> MIB_BITS ? UINT64_MAX : limit_mib << MIB_BITS;

    int code = scratch_create(&r->scratch, keep, error);
    return code == 0 ? tally_create(&r->counts, r->scratch.path, limit_bytes, error) : code;
}

static void rank_workloads(recorded_list *list, worker *w)
{
    error_text reason;

    for (recorded_workload *work = list->items; work < list->items + list->count; work++)
        if (work->outcome == OUTCOME_PENDING && probe_baseline(work, w, &reason) != 0)
            recorded_settle(work, OUTCOME_SKIPPED, reason.message);
    recorded_sort(list);
}

static int tune_workloads(recording *r, error_text *error)
{
    recorded_list *list = &r->workloads;
    char *drafts_path = text_format("%s/drafts.db", r->scratch.path);
    if (!drafts_path)
        return error_no_memory(error);

    store *drafts = NULL;
    tuner t;
    int code = tuning_open(&t, r->args, error);
    if (code == 0)
        code = store_open(&drafts, drafts_path, STORE_WRITE, error);
    if (code == 0)
        rank_workloads(list, t.worker);

    for (recorded_workload *work = list->items; code == 0 && work < list->items + list->count;
         work++) {
        if (work->outcome == OUTCOME_PENDING)
            code = decide_workload(work, list, &t, drafts, error);
        if (code == 0)
            account_print_workload(stderr, work);
    }

    store_close(drafts);
    tuning_close(&t);
    free(drafts_path);
    return code;
}

static int tune_recording(recording *r, error_text *error)
{
    const char *keep = r->args->keep;
    size_t *count = &r->workloads.count;
    int code = recorded_collect(&r->workloads, r->counts, r->scratch.path,
                                keep ? keep : r->scratch.path, error);
    if (code != 0)
        return code;
    if (*count == 0) {
        say("the program launched no kernel");
        return 0;
    }

    say("recorded %zu %s of launch; tuning the costliest first", *count,
        *count == 1 ? "kind" : "kinds");
    code = tune_workloads(r, error);
    if (code == 0)
        account_print_total(stderr, &r->workloads);
    if (keep)
        say("the profiles and their data are in %s", keep);
    return code;
}

/* The exit status is the program's, so our own failures are only told. */
static void conclude(recording *r, const layered_outcome *outcome, error_text *error)
{
    if (!r->counts)
        say("nothing was recorded: %s", error->message);
    else if (outcome->missed)
        say("%s", outcome->why_missed.message);
    else if (tune_recording(r, error) != 0)
        say("%s", error->message);

    if (r->args->json && json_print(stdout, account_json(&r->workloads), error) != 0)
        say("%s", error->message);
}

static int record_program(const arguments *args, error_text *error)
{
    recording r = {.args = args};
    int code = open_recording(&r, error) != 0 && args->keep ? WGTUNE_ERROR_INPUT : 0;

    const layered_task task = {.argv = args->operands,
                               .scratch = r.counts ? r.scratch.path : NULL,
                               .capture = true,
                               .tool_needs_output = args->json};
    layered_outcome outcome = {0};
    if (code == 0)
        code = layered_run(&outcome, &task, error);
    if (code == 0)
        conclude(&r, &outcome, error);

    recorded_free(&r.workloads);
    tally_close(r.counts);
    scratch_remove(&r.scratch);
    return code == 0 ? supervise_end_alike(outcome.wait_status) : code;
}

const command command_record = {
    .name = "record",
    .operands = "-- PROGRAM [ARGUMENT...]",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .runs_program = true,
    .options = TUNING_OPTIONS | TAKES(KEEP) | TAKES(DISK_LIMIT) | TAKES(JSON),
    .summary = "run an unmodified program, then tune the launches that it made",
    .details = "Each distinct launch is captured with its real data, up to 2048 MiB in all, and\n"
               "tuned after the program has ended. `wgtune run` then applies the results. For a\n"
               "launch that states its own size, the possible gain is only reported.\n\n"
               "The streams, signals and exit status are the program's own; the report follows\n"
               "on standard error. The captured data is private, and removed unless --keep is\n"
               "given. Limits on time and evaluations hold for each kind of launch.\n\n"
               "Examples:\n"
               "  wgtune record -- python3 pipeline.py\n"
               "  wgtune record --effort quick --keep profiles -- ./simulate input.dat\n",
    .run = record_program,
};
