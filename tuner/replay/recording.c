/* Reads T4 files, one result at a time. */
#include "replay/recording.h"

#include "core/array.h"
#include "replay/stream.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* No GPU allows a larger work-group. */
enum { MOST_GPU_ITEMS = 1024 };

static const struct {
    const char *name;
    double ns;
} TIME_UNITS[] = {
    {"seconds", 1e9},     {"s", 1e9},         {"milliseconds", 1e6},
    {"miliseconds", 1e6}, {"ms", 1e6},        {"microseconds", 1e3},
    {"us", 1e3},          {"nanoseconds", 1}, {"ns", 1},
};

static const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

static const cJSON *first_item(const cJSON *array)
{
    return cJSON_IsArray(array) ? array->child : NULL;
}

static bool is_text(const cJSON *value, const char *text)
{
    return cJSON_IsString(value) && strcmp(value->valuestring, text) == 0;
}

/* A tuner may compile each configuration apart, so "compile" condemns one and not its build. */
static trial_status status_of(const cJSON *result)
{
    const cJSON *invalidity = member(result, "invalidity");
    const cJSON *correctness = member(result, "correctness");

    if (is_text(invalidity, "correctness"))
        return TRIAL_WRONG_OUTPUT;
    if (is_text(invalidity, "timeout"))
        return TRIAL_TIMED_OUT;
    if (cJSON_IsString(invalidity) && !is_text(invalidity, "correct"))
        return TRIAL_REFUSED;
    if (cJSON_IsFalse(correctness) || cJSON_GetNumberValue(correctness) == 0)
        return TRIAL_WRONG_OUTPUT;
    return TRIAL_OK;
}

/* Skips what is no time: tuners put 0, text or a huge number for a launch that failed. */
static int add_sample(recording *rec, const cJSON *value, error_text *error)
{
    const double failure_mark = 1e20;
    double time = cJSON_GetNumberValue(value);

    if (!(time >= FLT_MIN && time < failure_mark))
        return 0;
    if (rec->sample_count == RECORDING_MAX_SAMPLES)
        return error_set(error, WGTUNE_ERROR_INPUT, "over the limit of %d samples",
                         RECORDING_MAX_SAMPLES);
    if (!array_append(rec->samples, rec->sample_count))
        return error_no_memory(error);

    rec->samples[rec->sample_count - 1] = (float)time;
    return 0;
}

/* Without runtimes, the one measured time serves. */
static int add_samples(recording *rec, const cJSON *result, error_text *error)
{
    const cJSON *runtime = first_item(member(member(result, "times"), "runtimes"));
    const cJSON *measurement = first_item(member(result, "measurements"));
    size_t before = rec->sample_count;
    int code = 0;

    for (; runtime && code == 0; runtime = runtime->next)
        code = add_sample(rec, runtime, error);

    for (; measurement && code == 0 && rec->sample_count == before;
         measurement = measurement->next) {
        if (is_text(member(measurement, "name"), "time"))
            code = add_sample(rec, member(measurement, "value"), error);
    }
    return code;
}

static int add_result(recording *rec, const cJSON *result, error_text *error)
{
    size_t count = rec->list.count;
    recorded_outcome outcome = {status_of(result), (uint32_t)rec->sample_count, 0};
    int code = configurations_add(&rec->list, member(result, "configuration"), error);

    if (code == 0 && outcome.status == TRIAL_OK)
        code = add_samples(rec, result, error);
    if (code < 0)
        return code;

    outcome.sample_count = (uint32_t)rec->sample_count - outcome.first_sample;
    if (outcome.status == TRIAL_OK && outcome.sample_count == 0)
        outcome.status = TRIAL_REFUSED;

    if (!array_append(rec->outcomes, count))
        return error_no_memory(error);
    rec->outcomes[count - 1] = outcome;
    return 0;
}

static int read_results(recording *rec, json_stream *stream, error_text *error)
{
    if (!stream_take(stream, "["))
        return error_set(error, WGTUNE_ERROR_INPUT, "\"results\" must be a list");
    if (stream_take(stream, "]"))
        return 0;

    do {
        size_t at = rec->list.count;
        cJSON *result;
        int code = stream_value(&result, stream, error);

        if (code == 0)
            code = add_result(rec, result, error);
        cJSON_Delete(result);
        if (code < 0)
            return error_wrap(error, code, "results[%zu]: ", at);
    } while (stream_take(stream, ","));

    return stream_expect(stream, "]", error);
}

/* The size is a help and no need, so one that makes no sense is left out. */
static shape read_problem_size(const cJSON *value)
{
    const cJSON *side = cJSON_IsArray(value) ? value->child : value;
    size_t sides[SHAPE_MAX_DIMS];
    unsigned dims = 0;

    for (; side; side = side == value ? NULL : side->next) {
        double length = cJSON_GetNumberValue(side);

        if (dims == SHAPE_MAX_DIMS || !(length >= 1 && length <= (double)SHAPE_MAX_VOLUME))
            return SHAPE_AUTO;
        sides[dims++] = (size_t)length;
    }
    return dims ? shape_of(dims, sides) : SHAPE_AUTO;
}

static int read_metadata(recording *rec, const cJSON *metadata, error_text *error)
{
    const cJSON *unit = member(metadata, "timeunit");

    rec->problem_size = read_problem_size(member(metadata, "problem_size"));
    for (size_t i = 0; i < COUNT_OF(TIME_UNITS); i++) {
        if (is_text(unit, TIME_UNITS[i].name)) {
            rec->unit_ns = TIME_UNITS[i].ns;
            return 0;
        }
    }

    if (!cJSON_IsString(unit))
        return 0;
    return error_set(error, WGTUNE_ERROR_INPUT,
                     "\"timeunit\" is \"%.40s\", not seconds, milliseconds, microseconds or "
                     "nanoseconds",
                     unit->valuestring);
}

static int read_member(recording *rec, json_stream *stream, error_text *error)
{
    cJSON *key;
    cJSON *value = NULL;
    int code = stream_value(&key, stream, error);

    if (code == 0)
        code = stream_expect(stream, ":", error);
    if (code == 0 && is_text(key, "results"))
        code = read_results(rec, stream, error);
    else if (code == 0)
        code = stream_value(&value, stream, error);
    if (code == 0 && is_text(key, "metadata"))
        code = read_metadata(rec, value, error);

    cJSON_Delete(key);
    cJSON_Delete(value);
    return code;
}

/* The file does not say how parameters change the range, so only one build is given it. */
static void describe_space(recording *rec)
{
    const configuration_list *list = &rec->list;
    bool has_range = list->build_count == 1 && list->dims > 0 && rec->problem_size.dims > 0;

    rec->space = (search_space){
        .candidates = list->candidates,
        .candidate_count = list->count,
        .baseline = SEARCH_NONE,
        .build_count = list->build_count,
        .param_count = list->param_count,
        .params = list->params,
        .ranges = has_range ? &rec->problem_size : NULL,
        .device = DEVICE_GPU,
    };

    for (size_t i = 0; i < list->count; i++) {
        if (rec->outcomes[i].status == TRIAL_OK &&
            shape_volume(list->candidates[i].local) > MOST_GPU_ITEMS)
            rec->space.device = DEVICE_CPU;
    }
}

static int read_recording(recording *out, json_stream *stream, error_text *error)
{
    int code = 0;

    out->unit_ns = 1e6;
    stream_take(stream, "\xEF\xBB\xBF");
    if (!stream_take(stream, "{"))
        return error_set(error, WGTUNE_ERROR_INPUT, "%s",
                         stream->fault ? stream->fault : "not a T4 file: no JSON object in UTF-8");

    if (!stream_take(stream, "}")) {
        do
            code = read_member(out, stream, error);
        while (code == 0 && stream_take(stream, ","));

        if (code == 0)
            code = stream_expect(stream, "}", error);
    }
    if (code == 0)
        code = stream_expect(stream, "", error);
    if (code == 0 && out->list.count == 0)
        code = error_set(error, WGTUNE_ERROR_INPUT, "not a T4 file, or one without \"results\"");
    if (code == 0)
        code = configurations_finish(&out->list, error);
    if (code == 0)
        describe_space(out);
    return code;
}

int recording_read(recording *out, const char *path, error_text *error)
{
    json_stream stream;
    int code = stream_open(&stream, path, error);

    *out = (recording){0};
    if (code == 0)
        code = read_recording(out, &stream, error);

    stream_close(&stream);
    return code < 0 ? error_wrap(error, code, "%s: ", path) : 0;
}

int recording_parse(recording *out, const char *text, size_t size_bytes, error_text *error)
{
    json_stream stream = stream_of_memory(text, size_bytes);

    *out = (recording){0};
    return read_recording(out, &stream, error);
}

void recording_clear(recording *rec)
{
    configurations_clear(&rec->list);
    free(rec->outcomes);
    free(rec->samples);
    *rec = (recording){0};
}

uint64_t recording_sample_ns(const recording *rec, size_t at, size_t sample)
{
    double ns = rec->samples[rec->outcomes[at].first_sample + sample] * rec->unit_ns;

    return (uint64_t)fmin(fmax(round(ns), 1), 1e18);
}

uint64_t recording_median_ns(const recording *rec, size_t at)
{
    size_t recorded = rec->outcomes[at].sample_count;
    size_t count = recorded < STATS_MAX_SAMPLES ? recorded : STATS_MAX_SAMPLES;
    uint64_t ns[STATS_MAX_SAMPLES];

    for (size_t i = 0; i < count; i++)
        ns[i] = recording_sample_ns(rec, at, i * recorded / count);
    return stats_estimate((sample_view){ns, count}).median_ns;
}

uint64_t recording_best_ns(const recording *rec, unsigned modes)
{
    uint64_t best_ns = 0;

    for (size_t at = 0; at < rec->list.count; at++) {
        uint64_t ns =
            modes & 1U << rec->list.candidates[at].mode ? recording_median_ns(rec, at) : 0;

        if (ns > 0 && (best_ns == 0 || ns < best_ns))
            best_ns = ns;
    }
    return best_ns;
}
