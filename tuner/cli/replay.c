/* wgtune replay: runs the search on a recorded T4 file. */
#include "replay/replay.h"
#include "cli/command.h"
#include "report/json.h"

typedef struct {
    replay_result found;
    uint64_t median_ns;
    uint64_t best_ns;
    double regret;
} verdict;

static int print_json(const recording *rec, const verdict *v, error_text *error)
{
    cJSON *object = cJSON_CreateObject();

    cJSON_AddItemToObject(object, "pick", configurations_json(&rec->list, v->found.pick));
    cJSON_AddNumberToObject(object, "evaluated", (double)v->found.evaluated);
    cJSON_AddNumberToObject(object, "launches", (double)v->found.launches);
    cJSON_AddNumberToObject(object, "configurations", (double)rec->list.count);
    cJSON_AddNumberToObject(object, "median_ns", (double)v->median_ns);
    cJSON_AddNumberToObject(object, "best_median_ns", (double)v->best_ns);
    cJSON_AddNumberToObject(object, "regret", v->regret);
    cJSON_AddStringToObject(object, "stop", run_stop_names[v->found.stop]);
    return json_print(stdout, object, error);
}

static int print_text(const recording *rec, const verdict *v, error_text *error)
{
    cJSON *pick = configurations_json(&rec->list, v->found.pick);
    char *text = cJSON_PrintUnformatted(pick);

    cJSON_Delete(pick);
    if (!text)
        return error_no_memory(error);

    text_make_printable(text, false);
    printf("pick    %s\n", text);
    printf("time    %s, %.2f%% above the best recorded, %s\n",
           text_duration((double)v->median_ns).chars, 100 * v->regret,
           text_duration((double)v->best_ns).chars);
    printf("search  %zu of %zu configurations, %zu launches (%s)\n", v->found.evaluated,
           rec->list.count, v->found.launches, run_stop_names[v->found.stop]);

    cJSON_free(text);
    return EXIT_DONE;
}

static int replay_recording(const recording *rec, const arguments *args, error_text *error)
{
    search_settings settings = {.effort = args->effort,
                                .seed = args->seed,
                                .time_limit_s = args->time_limit_s,
                                .max_evaluations = args->max_evaluations};
    verdict v;
    int code = replay_run(&v.found, rec, &settings, error);

    if (code < 0)
        return code;
    if (v.found.pick == SEARCH_NONE)
        return error_set(error, WGTUNE_ERROR_RESULT,
                         "%s: none of the %zu configurations tried has a valid time",
                         args->operands[0], v.found.evaluated);

    v.median_ns = recording_median_ns(rec, v.found.pick);
    v.best_ns = recording_best_ns(rec, MODES_ALL);
    v.regret = (double)v.median_ns / (double)v.best_ns - 1;
    return args->json ? print_json(rec, &v, error) : print_text(rec, &v, error);
}

static int replay(const arguments *args, error_text *error)
{
    recording rec;
    int code = recording_read(&rec, args->operands[0], error);

    if (code == 0)
        code = replay_recording(&rec, args, error);

    recording_clear(&rec);
    return code;
}

const command command_replay = {
    .name = "replay",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .options =
        TAKES(JSON) | TAKES(EFFORT) | TAKES(TIME_LIMIT) | TAKES(MAX_EVALUATIONS) | TAKES(SEED),
    .summary = "run the search on a recorded T4 file",
    .details = "FILE is JSON in the T4 format, gzipped or not. block_size_x, _y and _z are the\n"
               "local size, and the other keys are parameters. Each launch draws one recorded\n"
               "sample, so no device is needed, and --time-limit counts recorded time.\n\n"
               "Examples:\n"
               "  wgtune report transpose --format t4 -o transpose.json\n"
               "  wgtune replay transpose.json\n"
               "  wgtune replay convolution-A100.json.gz --max-evaluations 100 --seed 3 --json\n",
    .run = replay,
};
