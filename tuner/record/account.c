/* The outcome of a recording, as text for a terminal and as JSON. */
#include "record/account.h"

#include "report/json.h"
#include "report/result.h"
#include "report/terminal.h"

#include <inttypes.h>

static const char *const outcome_names[OUTCOME_COUNT] = {
    [OUTCOME_PENDING] = "pending", [OUTCOME_SKIPPED] = "skipped", [OUTCOME_UNCHANGED] = "unchanged",
    [OUTCOME_TUNED] = "tuned",     [OUTCOME_ADVISED] = "advice",
};

static bool is_measured(const recorded_workload *work)
{
    return work->outcome > OUTCOME_SKIPPED;
}

static void note_gain(const note_sink *sink, const recorded_workload *work)
{
    note(sink, outcome_names[work->outcome], "%s%s: %s instead of %s, %s (%s to %s)",
         shape_text(work->best.local).chars, work->best.mode == MODE_SPLIT ? ", split" : "",
         text_duration((double)work->best_ns).chars, text_duration((double)work->baseline_ns).chars,
         result_ratio_text(work->gain.ratio).chars, result_ratio_text(work->gain.low).chars,
         result_ratio_text(work->gain.high).chars);

    if (work->outcome == OUTCOME_ADVISED)
        note(sink, "", "the program itself passes %s, so only its author can change this",
             shape_text(work->kind.local).chars);
    if (work->profile_count > 1 || work->has_uncaptured_variants)
        note(sink, "checked", "with %zu %s of arguments%s", work->profile_count,
             work->profile_count == 1 ? "set" : "sets",
             work->has_uncaptured_variants ? "; the program used more" : "");
}

void account_print_workload(FILE *out, const recorded_workload *work)
{
    const launch_kind *kind = &work->kind;
    const note_sink sink = terminal_sink(out);

    note(&sink, NULL, "%s %s, %" PRIu64 " %s", kind->function.chars, shape_text(kind->range).chars,
         work->launch_count, work->launch_count == 1 ? "launch" : "launches");

    if (work->outcome == OUTCOME_UNCHANGED)
        note(&sink, outcome_names[work->outcome], "%s: %s%s", shape_text(kind->local).chars,
             text_duration((double)work->baseline_ns).chars,
             work->remark ? "" : ", and no size was shown to beat it");
    else if (is_measured(work))
        note_gain(&sink, work);

    if (work->remark)
        note(&sink, is_measured(work) ? "note" : outcome_names[work->outcome], "%s", work->remark);
}

void account_print_total(FILE *out, const recorded_list *list)
{
    const note_sink sink = terminal_sink(out);
    double before_ns = 0;
    double after_ns = 0;
    size_t tuned_count = 0;

    for (const recorded_workload *work = list->items; work < list->items + list->count; work++) {
        bool tuned = work->outcome == OUTCOME_TUNED;

        before_ns += (double)work->launch_count * (double)work->baseline_ns;
        after_ns +=
            (double)work->launch_count * (double)(tuned ? work->best_ns : work->baseline_ns);
        tuned_count += tuned;
    }

    fputc('\n', out);
    if (list->overflow_count > 0)
        note(&sink, NULL, "%" PRIu64 " launches were left out: only %d kinds are recorded.",
             list->overflow_count, TALLY_MAX_LAUNCHES);
    if (tuned_count == 0) {
        note(&sink, NULL,
             "Expected gain: none; this recording gives `wgtune run` nothing to change.");
        return;
    }

    note(&sink, NULL, "Expected gain: %s in the measured kernels, %s instead of %s.",
         result_ratio_text(before_ns / after_ns).chars, text_duration(after_ns).chars,
         text_duration(before_ns).chars);
    note(&sink, NULL, "To get it, put `wgtune run --` before the program's command.");
}

static void add_times(cJSON *object, const recorded_workload *work)
{
    cJSON_AddItemToObject(object, "local", json_shape(work->best.local));
    cJSON_AddStringToObject(object, "mode", launch_mode_names[work->best.mode]);
    cJSON_AddNumberToObject(object, "median_ns", (double)work->best_ns);
    cJSON_AddNumberToObject(object, "baseline_median_ns", (double)work->baseline_ns);
}

cJSON *account_json(const recorded_list *list)
{
    cJSON *array = cJSON_CreateArray();

    for (const recorded_workload *work = list->items; array && work < list->items + list->count;
         work++) {
        cJSON *object = cJSON_CreateObject();

        cJSON_AddItemToArray(array, object);
        if (work->profile_count > 0)
            cJSON_AddStringToObject(object, "name", work->profiles[0]->name);
        cJSON_AddStringToObject(object, "kernel", work->kind.function.chars);
        cJSON_AddStringToObject(object, "device", work->kind.device.name);
        cJSON_AddItemToObject(object, "size", json_shape(work->kind.range));
        cJSON_AddItemToObject(object, "baseline_local", json_shape(work->kind.local));
        cJSON_AddNumberToObject(object, "launches", (double)work->launch_count);
        cJSON_AddNumberToObject(object, "argument_sets", (double)work->profile_count);
        cJSON_AddStringToObject(object, "outcome", outcome_names[work->outcome]);
        if (is_measured(work))
            add_times(object, work);
        if (work->remark)
            cJSON_AddStringToObject(object, "reason", work->remark);
    }
    return array;
}
