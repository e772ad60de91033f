/* What a run found, read off its trials once so that every format tells the same story. */
#include "report/result.h"

#include "core/array.h"

#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

bool result_is_timed(const run_trial *trial)
{
    return trial && trial->status == TRIAL_OK && trial->time.median_ns > 0;
}

bool result_is_sized(const run_trial *trial)
{
    return trial->what.mode == MODE_EXACT || trial->what.mode == MODE_PADDED;
}

const run_trial *result_find(const run *record, uint32_t build, shape local)
{
    for (size_t at = 0; at < record->trial_count; at++) {
        const run_trial *trial = &record->trials[at];

        if (trial->what.build == build && trial->what.mode != MODE_SPLIT &&
            shape_equal(trial->what.local, local))
            return trial;
    }
    return NULL;
}

static const run_trial *timed_or_null(const run_trial *trial)
{
    return result_is_timed(trial) ? trial : NULL;
}

/* With the winner's parameters if it was timed so, else with the baseline's. */
static const run_trial *find_square(const result *found)
{
    const shape square = {2, {16, 16}};
    const run_trial *trial = NULL;

    if (found->best)
        trial = result_find(found->record, found->best->what.build, square);
    if (!result_is_timed(trial) && found->baseline)
        trial = result_find(found->record, found->baseline->what.build, square);
    return timed_or_null(trial);
}

result result_of(const run *record)
{
    const run_trial *unpadded = run_winner(record, MODES_UNPADDED | 1U << MODE_SPLIT);
    result found = {
        .record = record,
        .best = timed_or_null(run_winner(record, MODES_SINGLE)),
        .unpadded = run_winner(record, MODES_UNPADDED),
        .split = unpadded && unpadded->what.mode == MODE_SPLIT ? unpadded : NULL,
        .baseline = run_baseline(record),
    };

    found.square = find_square(&found);
    for (size_t at = 0; at < record->trial_count; at++) {
        const run_trial *trial = &record->trials[at];

        found.measured_count += result_is_sized(trial);
        found.rejected_count += trial->status != TRIAL_OK;
        found.tie_count += trial->tied;
    }
    return found;
}

speedup result_speedup(const run_trial *subject, const run_trial *other)
{
    return stats_speedup(trial_samples(subject), trial_samples(other), RESULT_MARGIN);
}

double result_cost(const run_trial *trial, const run_trial *other)
{
    return (double)trial->time.median_ns / (double)other->time.median_ns;
}

bool result_outranks(const result *found, const run_trial *trial, const run_trial *holder)
{
    if (!holder || trial == found->best)
        return true;
    if (holder == found->best || !result_is_timed(trial))
        return false;
    return !result_is_timed(holder) || trial->time.median_ns < holder->time.median_ns;
}

double result_bytes_per_s(const result *found)
{
    if (!found->best)
        return 0;
    return (double)found->record->bytes_moved * 1e9 / (double)found->best->time.median_ns;
}

static int decimals_for_three_digits(double value)
{
    return (value < 99.95) + (value < 9.995);
}

short_text result_ratio_text(double ratio)
{
    short_text text;

    snprintf(text.chars, sizeof text.chars, "%.*fx", decimals_for_three_digits(ratio), ratio);
    return text;
}

short_text result_rate_text(double bytes_per_s)
{
    static const char *const units[] = {"B/s", "kB/s", "MB/s", "GB/s", "TB/s"};
    size_t unit = 0;
    short_text text;

    for (; bytes_per_s >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        bytes_per_s /= 1000;
    snprintf(text.chars, sizeof text.chars, "%.*f %s", decimals_for_three_digits(bytes_per_s),
             bytes_per_s, units[unit]);
    return text;
}

short_text result_time_text(const run_trial *trial)
{
    return text_duration((double)trial->time.median_ns);
}

short_text result_interval_text(const run_trial *trial)
{
    short_text text;

    snprintf(text.chars, sizeof text.chars, "%.32s to %.32s",
             text_duration((double)trial->time.low_ns).chars,
             text_duration((double)trial->time.high_ns).chars);
    return text;
}

short_text result_date_text(const run *record)
{
    time_t seconds = (time_t)(record->time_us / 1000000);
    short_text text = {""};
    struct tm date;

    if (gmtime_r(&seconds, &date))
        strftime(text.chars, sizeof text.chars, "%F", &date);
    return text;
}

char *result_values_text(const char *json_object)
{
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);

    if (!out)
        return NULL;

    cJSON *object = cJSON_Parse(json_object);
    const cJSON *value;

    cJSON_ArrayForEach(value, object)
    {
        if (value->string && cJSON_IsNumber(value))
            fprintf(out, "%s%s=%.16g", ftell(out) ? " " : "", value->string, value->valuedouble);
    }
    cJSON_Delete(object);
    fclose(out);
    return text;
}

char *result_workload_text(const run *record)
{
    char *constants = result_values_text(record->constants);
    char *text = NULL;

    if (constants)
        text =
            *constants ? text_format("%s (%s)", record->name, constants) : text_copy(record->name);
    free(constants);
    return text;
}

char *result_launch_text(const run *record, const run_trial *trial)
{
    char *params = result_values_text(record->builds[trial->what.build].params);
    char *text = NULL;

    if (params)
        text = text_format("%s%s%s", shape_text(trial->what.local).chars, *params ? " with " : "",
                           params);
    free(params);
    return text;
}

char *result_title(const run *record)
{
    char *workload = result_workload_text(record);
    char *text = NULL;

    if (workload)
        text = text_format("%s %s on %s", workload, shape_text(record->size).chars,
                           record->device.name);
    free(workload);
    return text;
}
