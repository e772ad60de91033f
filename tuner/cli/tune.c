/* wgtune tune: searches, verifies and stores the best size of each profile. */
#include "cli/subject.h"
#include "cli/tuning.h"
#include "core/array.h"
#include "report/json.h"
#include "report/summary.h"
#include "tune/range.h"

#include <stdlib.h>

typedef struct {
    const arguments *args;
    profile **profiles;
    size_t profile_count;
    tuner tuner;
    cJSON *results;
    size_t stored_count;
    size_t repeated_count;
    bool any_failed;
} tune_command;

static cJSON *launch_json(const run *record, const run_trial *trial)
{
    const run_build *build = &record->builds[trial->what.build];
    shape global = trial->what.mode == MODE_PADDED ? shape_round_up(trial->range, trial->what.local)
                                                   : trial->range;
    cJSON *object = cJSON_CreateObject();

    cJSON_AddItemToObject(object, "local", json_shape(trial->what.local));
    cJSON_AddItemToObject(object, "global", json_shape(global));
    cJSON_AddStringToObject(object, "mode", launch_mode_names[trial->what.mode]);
    cJSON_AddRawToObject(object, "params", build->params);
    cJSON_AddStringToObject(object, "defines", build->defines);
    cJSON_AddNumberToObject(object, "median_ns", (double)trial->time.median_ns);
    cJSON_AddItemToObject(object, "interval_ns",
                          json_pair((double)trial->time.low_ns, (double)trial->time.high_ns));
    return object;
}

static void add_baseline(cJSON *object, const result *found)
{
    if (!found->baseline || !result_is_timed(found->baseline)) {
        cJSON_AddNullToObject(object, "baseline_median_ns");
        return;
    }

    speedup gain = found->best == found->baseline ? (speedup){1, 1, 1, VERDICT_SAME}
                                                  : result_speedup(found->best, found->baseline);
    cJSON_AddItemToObject(object, "baseline_local", json_shape(found->baseline->what.local));
    cJSON_AddNumberToObject(object, "baseline_median_ns", (double)found->baseline->time.median_ns);
    cJSON_AddNumberToObject(object, "speedup", gain.ratio);
    cJSON_AddItemToObject(object, "speedup_interval", json_pair(gain.low, gain.high));
}

static cJSON *result_json(const run *record, bool measured)
{
    result found = result_of(record);
    cJSON *object = launch_json(record, found.best);

    cJSON_AddStringToObject(object, "name", record->name);
    cJSON_AddStringToObject(object, "device", record->device.name);
    cJSON_AddItemToObject(object, "size", json_shape(record->size));
    add_baseline(object, &found);

    cJSON *ties = cJSON_AddArrayToObject(object, "ties");
    for (const run_trial *trial = record->trials; trial < record->trials + record->trial_count;
         trial++)
        if (trial->tied && trial->what.build == found.best->what.build)
            cJSON_AddItemToArray(ties, json_shape(trial->what.local));

    if (found.unpadded && found.unpadded != found.best)
        cJSON_AddItemToObject(object, "unpadded", launch_json(record, found.unpadded));
    if (found.split)
        cJSON_AddItemToObject(object, "split", launch_json(record, found.split));

    cJSON_AddStringToObject(object, "check", run_check_names[record->check]);
    cJSON_AddNumberToObject(object, "legal", (double)record->legal_count);
    cJSON_AddNumberToObject(object, "evaluated", (double)found.measured_count);
    cJSON_AddStringToObject(object, "stop", run_stop_names[record->stop]);
    cJSON_AddBoolToObject(object, "drifted", record->drifted);
    cJSON_AddBoolToObject(object, "busy", record->busy);
    cJSON_AddBoolToObject(object, "from_store", !measured);
    return object;
}

static void show_result(tune_command *c, const run *record, bool measured)
{
    c->stored_count++;
    c->repeated_count += !measured;
    if (c->results) {
        cJSON_AddItemToArray(c->results, result_json(record, measured));
        return;
    }

    summary_print(stdout, record);
    putchar('\n');
    fflush(stdout);
}

/* A kernel that is wrong costs only its own result. */
static int tune_size(tune_command *c, const profile *p, size_t device, shape size,
                     error_text *error)
{
    run record;
    bool measured;

    int code = tune_workload(&record, &measured, &c->tuner,
                             &(tune_request){p, device, size, .hints = NULL}, error);
    if (code == 0)
        show_result(c, &record, measured);
    run_clear(&record);

    if (code != WGTUNE_ERROR_RESULT)
        return code;
    say("%s", error->message);
    c->any_failed = true;
    return 0;
}

static int tune_range(tune_command *c, const profile *p, size_t device, size_range range,
                      error_text *error)
{
    range_outcome outcome;

    int code = range_tune(&outcome, &c->tuner, p, device, range.from, range.to, error);
    for (size_t i = outcome.count; i-- > 0;)
        show_result(c, &outcome.runs[i], outcome.measured[i]);

    c->any_failed |= outcome.any_failed;
    range_clear(&outcome);
    return code;
}

static int tune_profile(tune_command *c, const profile *p, size_t device, error_text *error)
{
    const shape *sizes;
    size_t count;

    int code = subject_sizes(&sizes, &count, c->args, p,
                             &worker_devices(c->tuner.worker)->items[device], error);
    for (size_t i = 0; i < count && code == 0; i++)
        code = tune_size(c, p, device, sizes[i], error);
    for (size_t i = 0; i < c->args->size_range_count && code == 0; i++)
        code = tune_range(c, p, device, c->args->size_ranges[i], error);
    return code;
}

static int load_profiles(tune_command *c, error_text *error)
{
    static const char *const defaults[] = {"transpose", "convolution", "hough"};
    const arguments *args = c->args;
    size_t count = args->operand_count ? args->operand_count : COUNT_OF(defaults);
    int code = 0;

    c->profiles = calloc(count, sizeof *c->profiles);
    if (!c->profiles)
        return error_no_memory(error);

    for (size_t i = 0; i < count && code == 0; i++)
        code = profile_load(&c->profiles[c->profile_count++],
                            args->operand_count ? args->operands[i] : defaults[i], args->settings,
                            args->setting_count, error);
    return code;
}

static void print_next_steps(const tune_command *c)
{
    bool any_bundled = false;
    for (size_t i = 0; i < c->profile_count; i++)
        any_bundled |= c->profiles[i]->bundled;

    if (c->repeated_count > 0)
        printf(
            "%zu of %zu came from the database, as nothing has changed; --force measures again.\n",
            c->repeated_count, c->stored_count);
    printf("The results are in %s\n"
           "`wgtune query` looks one up, and `wgtune report` shows them all.\n",
           store_path(c->tuner.db));
    if (any_bundled)
        printf("A result holds only for the source that was measured. To tune your own kernel:\n"
               "  wgtune init my.cl > my.json && wgtune tune my.json\n");
}

static int tune_all(tune_command *c, error_text *error)
{
    device_choice devices = {0};

    int code = devices_choose(&devices, worker_devices(c->tuner.worker), c->args->device, error);
    for (size_t d = 0; d < devices.count && code == 0; d++)
        for (size_t i = 0; i < c->profile_count && code == 0; i++)
            code = tune_profile(c, c->profiles[i], devices.index[d], error);
    return code;
}

static int tune(const arguments *args, error_text *error)
{
    tune_command c = {.args = args, .results = args->json ? cJSON_CreateArray() : NULL};

    int code = load_profiles(&c, error);
    if (code == 0)
        code = tuning_open(&c.tuner, args, error);
    if (code == 0)
        code = tune_all(&c, error);

    /* What was tuned before an error is stored, and so is printed. */
    if (code == 0 && args->json)
        code = json_print(stdout, c.results, error);
    else if (args->json && c.stored_count > 0)
        json_print(stdout, c.results, NULL);
    else
        cJSON_Delete(c.results);
    if (code == 0 && !args->json && c.stored_count > 0)
        print_next_steps(&c);

    tuning_close(&c.tuner);
    for (size_t i = 0; i < c.profile_count; i++)
        profile_free(c.profiles[i]);
    free(c.profiles);
    return code == 0 && c.any_failed ? EXIT_FAILED : code;
}

const command command_tune = {
    .name = "tune",
    .operands = "[PROFILE...]",
    .max_operands = SIZE_MAX,
    .options = TUNING_OPTIONS | TAKES(SIZE) | TAKES(SIZE_RANGE) | TAKES(DEVICE) | TAKES(SET) |
               TAKES(REFERENCE_DEVICE) | TAKES(JSON),
    .summary = "find, verify and store the fastest work-group size",
    .details = "PROFILE is a bundled name or a JSON file; with none, it tunes transpose,\n"
               "convolution and hough. --size can be repeated. An interrupted search resumes,\n"
               "and a repeat with nothing changed answers from the database.\n\n"
               "Examples:\n"
               "  wgtune tune\n"
               "  wgtune tune transpose --size 1920x1080 --size 3840x2160\n"
               "  wgtune tune transpose --size 512x512..4096x4096\n"
               "  wgtune tune convolution --set radius=8 --device all\n"
               "  wgtune tune blur.json --reference-device cpu --time-limit 10\n",
    .run = tune,
};
