/* The report as one page: assets/page.html with its style, its scripts, and the results as JSON,
 * which assets/model.js reads. */
#include "core/array.h"
#include "report/findings.h"
#include "report/heat.h"
#include "report/json_tree.h"
#include "report/relations.h"
#include "report/summary.h"
#include "report/template.h"
#include "report/worth.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* With no '<' in it, the JSON cannot end its script element. */
static int write_json(FILE *out, cJSON *value, error_text *error)
{
    char *text = cJSON_PrintUnformatted(value);

    cJSON_Delete(value);
    if (!text)
        return error_no_memory(error);

    for (const char *at = text; *at;) {
        size_t plain = strcspn(at, "<>&");

        fwrite(at, 1, plain, out);
        at += plain;
        if (*at)
            fprintf(out, "\\u%04x", *at++);
    }
    cJSON_free(text);
    return 0;
}

static void add_note(void *notes, const char *label, const char *text)
{
    cJSON *added = json_append_object(notes);

    cJSON_AddStringToObject(added, "label", label);
    cJSON_AddStringToObject(added, "text", text);
}

static void add_notes(cJSON *object, const entry *item)
{
    note_sink summary = {add_note, cJSON_AddArrayToObject(object, "summary")};
    note_sink findings = {add_note, cJSON_AddArrayToObject(object, "findings")};

    summary_notes(&summary, &item->found);
    summary_note_origin(&summary, &item->record);
    relations_note_naive(&findings, item);
    findings_notes(&findings, &item->found);
}

/* Trials are named by their position. */
static void add_trial(cJSON *object, const char *key, const run *record, const run_trial *trial)
{
    if (trial)
        cJSON_AddNumberToObject(object, key, (double)(trial - record->trials));
}

static void add_identity(cJSON *object, const run *record)
{
    char *workload = result_workload_text(record);
    cJSON *builds = cJSON_AddArrayToObject(object, "builds");

    json_add_printable(object, "workload", note_or_blank(workload));
    json_add_printable(object, "device", record->device.name);
    cJSON_AddStringToObject(object, "model", record->device.model.hex);
    cJSON_AddStringToObject(object, "kernel", record->kernel.hex);
    cJSON_AddStringToObject(object, "date", result_date_text(record).chars);
    cJSON_AddItemToObject(object, "size", json_shape(record->size));
    cJSON_AddItemToObject(object, "maxSides", json_shape(record->device.max_sides));
    cJSON_AddNumberToObject(object, "maxItems", (double)record->device.max_items);
    free(workload);

    for (size_t at = 0; at < record->build_count; at++) {
        char *params = result_values_text(record->builds[at].params);

        json_add_printable(json_append_object(builds), "params", note_or_blank(params));
        free(params);
    }
}

static void add_outcome(cJSON *object, const result *found)
{
    const run *record = found->record;
    cJSON *rejections = cJSON_AddArrayToObject(object, "rejections");

    add_trial(object, "best", record, found->best);
    add_trial(object, "baseline", record, found->baseline);
    add_trial(object, "square", record, found->square);
    cJSON_AddStringToObject(object, "bandwidth", summary_row_of(found).bandwidth.chars);

    for (const run_trial *trial = record->trials; trial < record->trials + record->trial_count;
         trial++) {
        if (trial->status == TRIAL_OK)
            continue;

        cJSON *rejection = json_append_object(rejections);
        add_trial(rejection, "trial", record, trial);
        cJSON_AddStringToObject(rejection, "status", trial_status_names[trial->status]);
        json_add_printable(rejection, "reason", trial->reason ? trial->reason : "");
    }
}

static void add_relations(cJSON *object, const entry *item, const selection *chosen)
{
    cJSON *list = cJSON_AddArrayToObject(object, "loans");
    loan loans[RELATIONS_MAX_LENDERS];
    size_t count = relations_loans(loans, item);

    for (size_t at = 0; at < count; at++) {
        cJSON *added = json_append_object(list);

        cJSON_AddNumberToObject(added, "lender", (double)(loans[at].lender - chosen->entries));
        add_trial(added, "trial", &item->record, loans[at].trial);
        if (loans[at].why_not)
            cJSON_AddStringToObject(added, "whyNot", loans[at].why_not);
    }

    if (item->naive) {
        const run_trial *best = item->naive->found.best;
        cJSON *naive = cJSON_AddObjectToObject(object, "naive");

        json_add_printable(naive, "name", item->naive->record.name);
        cJSON_AddStringToObject(naive, "label", shape_text(best->what.local).chars);
        cJSON_AddNumberToObject(naive, "median", (double)best->time.median_ns);
        cJSON_AddNumberToObject(naive, "low", (double)best->time.low_ns);
        cJSON_AddNumberToObject(naive, "high", (double)best->time.high_ns);
    }
}

static int add_worth(cJSON *object, const result *found, error_text *error)
{
    cJSON *params = cJSON_AddArrayToObject(object, "worth");
    worth_table worth;
    int code = worth_of(&worth, found, error);

    for (size_t at = 0; at < worth.count; at++) {
        const param_worth *param = &worth.params[at];
        cJSON *added = json_append_object(params);
        cJSON *values = cJSON_AddArrayToObject(added, "values");

        json_add_printable(added, "name", param->name);
        for (size_t row = 0; row < param->value_count; row++) {
            cJSON *value = json_append_object(values);

            cJSON_AddNumberToObject(value, "value", param->values[row].value);
            add_trial(value, "trial", found->record, param->values[row].fastest);
        }
    }
    worth_clear(&worth);
    return code;
}

/* Rows of plain numbers, since there may be tens of thousands. */
static void write_trials(FILE *out, const run *record)
{
    for (size_t at = 0; at < record->trial_count; at++) {
        const run_trial *trial = &record->trials[at];
        shape local = trial->what.local;

        fprintf(out, "%s[%u,%zu,%zu,%zu,%d,%" PRIu32 ",%d,%zu,%" PRIu64 ",%" PRIu64 ",%" PRIu64 "]",
                at ? "," : "", local.dims, shape_side(local, 0), shape_side(local, 1),
                shape_side(local, 2), (int)trial->what.mode, trial->what.build, trial->tied,
                trial_samples(trial).count, trial->time.median_ns, trial->time.low_ns,
                trial->time.high_ns);
    }
}

static int write_result(FILE *out, const entry *item, const selection *chosen, error_text *error)
{
    cJSON *about = cJSON_CreateObject();

    add_identity(about, &item->record);
    add_outcome(about, &item->found);
    add_notes(about, item);
    add_relations(about, item, chosen);
    int code = add_worth(about, &item->found, error);

    fputs("\n{\"trials\":[", out);
    write_trials(out, &item->record);
    fputs("],\"about\":", out);
    int written = write_json(out, about, error);
    fputc('}', out);
    return code ? code : written;
}

static int write_data(FILE *out, report_job *job, error_text *error)
{
    cJSON *legend = cJSON_CreateObject();

    cJSON_AddStringToObject(legend, "version", WGTUNE_VERSION);
    cJSON_AddItemToObject(legend, "modes", cJSON_CreateStringArray(launch_mode_names, MODE_COUNT));
    cJSON_AddItemToObject(legend, "steps",
                          cJSON_CreateDoubleArray(heat_step_costs, COUNT_OF(heat_step_costs)));

    fputs("{\"legend\":", out);
    int code = write_json(out, legend, error);

    fputs(",\"results\":[", out);
    for (size_t at = 0; code == 0 && at < job->chosen.count; at++) {
        fputs(at ? "," : "", out);
        code = write_result(out, &job->chosen.entries[at], &job->chosen, error);
    }
    fputs("]}", out);
    return code;
}

int format_html(FILE *out, report_job *job, error_text *error)
{
    return template_write(out, "page.html", write_data, job, error);
}
