/* wgtune compare: times the sizes that the user names, or says why one cannot run. */
#include "cli/subject.h"
#include "report/json.h"
#include "report/result.h"
#include "report/terminal.h"
#include "tune/contest.h"

#include <stdlib.h>

static const contestant *fastest_of(const contestant *all, size_t count)
{
    const contestant *fastest = NULL;

    for (const contestant *c = all; c < all + count; c++)
        if (c->status == TRIAL_OK &&
            (!fastest || stats_estimate(contestant_samples(c)).median_ns <
                             stats_estimate(contestant_samples(fastest)).median_ns))
            fastest = c;
    return fastest;
}

static speedup lead_over(const contestant *fastest, const contestant *c)
{
    return stats_speedup(contestant_samples(fastest), contestant_samples(c), RESULT_MARGIN);
}

static const char *verdict_of(const contestant *c, const contestant *fastest)
{
    if (c == fastest)
        return "fastest";

    speed_verdict lead = lead_over(fastest, c).verdict;
    return speed_verdict_names[lead == VERDICT_FASTER ? VERDICT_SLOWER
                               : lead == VERDICT_SAME ? lead
                                                      : VERDICT_UNSURE];
}

static cJSON *contestant_json(const contestant *c, const contestant *fastest)
{
    cJSON *object = cJSON_CreateObject();

    cJSON_AddItemToObject(object, "local", json_shape(c->what.local));
    cJSON_AddStringToObject(object, "status", trial_status_names[c->status]);
    if (c->nearest.dims)
        cJSON_AddItemToObject(object, "nearest", json_shape(c->nearest));
    if (c->status != TRIAL_OK) {
        cJSON_AddStringToObject(object, "reason", c->reason);
        return object;
    }

    time_estimate time = stats_estimate(contestant_samples(c));
    cJSON_AddStringToObject(object, "mode", launch_mode_names[c->what.mode]);
    cJSON_AddNumberToObject(object, "median_ns", (double)time.median_ns);
    cJSON_AddItemToObject(object, "interval_ns",
                          json_pair((double)time.low_ns, (double)time.high_ns));
    cJSON_AddStringToObject(object, "verdict", verdict_of(c, fastest));
    return object;
}

static void print_contestant(const note_sink *sink, const contestant *c, const contestant *fastest)
{
    short_text label = shape_text(c->what.local);
    if (c->status != TRIAL_OK) {
        note(sink, label.chars, "%s: %s", trial_status_names[c->status], c->reason);
        return;
    }

    error_text standing = {"fastest"};
    speedup lead = lead_over(fastest, c);
    if (c != fastest)
        error_write(&standing, "%s %s (%.2f to %.2f)", result_ratio_text(lead.ratio).chars,
                    lead.verdict == VERDICT_FASTER ? "slower"
                    : lead.verdict == VERDICT_SAME ? "the same"
                                                   : "unsure",
                    lead.low, lead.high);

    time_estimate time = stats_estimate(contestant_samples(c));
    note(sink, label.chars, "%s (%s to %s), %s%s", text_duration((double)time.median_ns).chars,
         text_duration((double)time.low_ns).chars, text_duration((double)time.high_ns).chars,
         standing.message, c->what.mode == MODE_PADDED ? ", padded" : "");
}

static int print_results(const contestant *all, size_t count, const workload *load, bool as_json,
                         error_text *error)
{
    const contestant *fastest = fastest_of(all, count);

    if (as_json) {
        cJSON *array = cJSON_CreateArray();

        for (size_t i = 0; i < count; i++)
            cJSON_AddItemToArray(array, contestant_json(&all[i], fastest));
        return json_print(stdout, array, error);
    }

    note_sink sink = terminal_sink(stdout);
    note(&sink, NULL, "%s %s on %s", load->job.profile->name, shape_text(load->job.size).chars,
         load->device->info.name);
    for (size_t i = 0; i < count; i++)
        print_contestant(&sink, &all[i], fastest);
    if (fastest)
        printf("\nMedians of %zu interleaved launches each, with 95%% intervals.\n",
               fastest->sample_count);
    return 0;
}

/* Where the kernel does not build, or disagrees with the CPU, no size can be right. */
static int reject_all(contestant *all, size_t count, trial_status status, error_text *error)
{
    for (size_t i = 0; i < count; i++)
        if (all[i].status == TRIAL_OK && !contestant_reject(&all[i], status, error->message))
            return error_no_memory(error);
    return 0;
}

static int run_contest(contestant *all, size_t count, const arguments *args, error_text *error)
{
    subject s;
    trial_status failure = TRIAL_BUILD_FAILED;

    int code = subject_open(&s, args, true, error);
    if (code == 0) {
        failure = TRIAL_WRONG_OUTPUT;
        code = contest_run(all, count, &s.load, say_text, error);
    }

    /* A compiler's log is easier to read once, as it is. */
    if (code == WGTUNE_ERROR_RESULT && args->json)
        code = reject_all(all, count, failure, error);
    if (code == 0)
        code = print_results(all, count, &s.load, args->json, error);

    subject_close(&s);
    return code;
}

static int compare(const arguments *args, error_text *error)
{
    size_t count = args->operand_count - 1;
    contestant *all = calloc(count, sizeof *all);
    if (!all)
        return error_no_memory(error);

    int code = 0;
    for (size_t i = 0; i < count && code == 0; i++)
        code = shape_parse_local(&all[i].what.local, args->operands[i + 1], error);
    if (code == 0)
        code = run_contest(all, count, args, error);

    for (size_t i = 0; i < count; i++) {
        if (code == 0 && all[i].status != TRIAL_OK)
            code = EXIT_FAILED;
        free(all[i].reason);
    }
    free(all);
    return code;
}

const command command_compare = {
    .name = "compare",
    .operands = "PROFILE SHAPE...",
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .options = TAKES(SIZE) | TAKES(DEVICE) | TAKES(SET) | TAKES(REFERENCE_DEVICE) |
               TAKES(LAUNCH_TIMEOUT) | TAKES(JSON),
    .summary = "time these sizes, or say why one cannot run",
    .details = "SHAPE is 256, 4x64, 4x4x16, or auto for the driver's choice. Each is verified,\n"
               "and nothing is stored. Params have their first values, unless --set pins\n"
               "others. The exit status is 1 if any size is not ok.\n\n"
               "Examples:\n"
               "  wgtune compare transpose 64x4 4x64 8x32 1x256 auto --size 6400x6400\n"
               "  wgtune compare hough 32x32 64x64\n",
    .run = compare,
};
