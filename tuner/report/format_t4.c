/* One result in T4, the Open Autotuning Results Schema 1.0.0, for other tuners and for replay. */
#include "report/formats.h"
#include "report/json_tree.h"
#include "report/note.h"

#include <stdlib.h>

static const char *const invalidities[TRIAL_STATUS_COUNT] = {
    [TRIAL_OK] = "correct",
    [TRIAL_ILLEGAL] = "constraints",
    [TRIAL_REFUSED] = "runtime",
    [TRIAL_BUILD_FAILED] = "compile",
    [TRIAL_WRONG_OUTPUT] = "correctness",
    [TRIAL_OUT_OF_BOUNDS] = "correctness",
    [TRIAL_CRASHED] = "runtime",
    [TRIAL_TIMED_OUT] = "timeout",
};

static double milliseconds(uint64_t ns)
{
    return (double)ns / 1e6;
}

static void add_runtimes(cJSON *object, const char *key, const run_trial *trial)
{
    cJSON *runtimes = cJSON_AddArrayToObject(object, key);
    sample_view samples = trial_samples(trial);

    for (size_t at = 0; runtimes && result_is_timed(trial) && at < samples.count; at++)
        cJSON_AddItemToArray(runtimes, cJSON_CreateNumber(milliseconds(samples.ns[at])));
}

static void add_configuration(cJSON *object, const run *record, const candidate *what)
{
    static const char *const sides[SHAPE_MAX_DIMS] = {"block_size_x", "block_size_y",
                                                      "block_size_z"};
    cJSON *configuration = cJSON_AddObjectToObject(object, "configuration");
    cJSON *params = cJSON_Parse(record->builds[what->build].params);

    for (unsigned dim = 0; dim < what->local.dims && dim < SHAPE_MAX_DIMS; dim++)
        cJSON_AddNumberToObject(configuration, sides[dim], (double)what->local.side[dim]);
    for (const cJSON *param = params ? params->child : NULL; param; param = param->next) {
        if (param->string && !cJSON_GetObjectItemCaseSensitive(configuration, param->string))
            cJSON_AddNumberToObject(configuration, param->string, param->valuedouble);
    }
    cJSON_Delete(params);
}

static cJSON *t4_result(const run *record, const run_trial *trial)
{
    cJSON *object = cJSON_CreateObject();

    add_configuration(object, record, &trial->what);
    add_runtimes(cJSON_AddObjectToObject(object, "times"), "runtimes", trial);
    cJSON_AddStringToObject(object, "invalidity", invalidities[trial->status]);
    cJSON_AddNumberToObject(object, "correctness", trial->status == TRIAL_OK);

    cJSON *time = json_append_object(cJSON_AddArrayToObject(object, "measurements"));
    cJSON_AddStringToObject(time, "name", "time");
    if (result_is_timed(trial))
        cJSON_AddNumberToObject(time, "value", milliseconds(trial->time.median_ns));
    else
        cJSON_AddStringToObject(time, "value", trial_status_names[trial->status]);
    cJSON_AddStringToObject(time, "unit", "ms");

    cJSON_AddRawToObject(object, "objectives", "[\"time\"]");
    return object;
}

static cJSON *t4_metadata(const result *found)
{
    cJSON *object = cJSON_CreateObject();

    cJSON_AddStringToObject(object, "timeunit", "milliseconds");
    if (!found)
        return object;

    const run *record = found->record;
    json_add_printable(object, "device", record->device.name);
    json_add_printable(object, "driver", record->device.driver);
    json_add_printable(object, "kernel", record->name);
    cJSON_AddItemToObject(object, "problem_size", json_shape(record->size));

    if (result_is_timed(found->baseline) && found->baseline->what.mode == MODE_AUTO)
        add_runtimes(object, "driver_choice_runtimes", found->baseline);
    return object;
}

/* A T4 file is one search, so of several it has the one that the user just made. */
static const result *choose_latest(report_job *job)
{
    const entry *latest = NULL;

    for (size_t at = 0; at < job->chosen.count; at++) {
        if (!latest || job->chosen.entries[at].record.time_us > latest->record.time_us)
            latest = &job->chosen.entries[at];
    }

    if (latest && job->chosen.count > 1) {
        char *title = result_title(&latest->record);

        error_write(&job->remark,
                    "T4 holds one result, so this is the latest of %zu, %s; choose another by "
                    "NAME, --size and --device",
                    job->chosen.count, note_or_blank(title));
        free(title);
    }
    return latest ? &latest->found : NULL;
}

/* One configuration at a time, so that memory does not grow with their number. */
int format_t4(FILE *out, report_job *job, error_text *error)
{
    const result *found = choose_latest(job);
    const char *separator = "";

    fputs("{\"schema_version\":\"1.0.0\",\"metadata\":", out);
    int code = json_print(out, t4_metadata(found), error);

    fputs(",\"results\":[\n", out);
    for (size_t at = 0; code == 0 && found && at < found->record->trial_count; at++) {
        const run_trial *trial = &found->record->trials[at];

        if (!result_is_sized(trial) || (trial->status == TRIAL_OK && !result_is_timed(trial)))
            continue;
        fputs(separator, out);
        code = json_print(out, t4_result(found->record, trial), error);
        separator = ",";
    }
    fputs("]}\n", out);
    return code;
}
