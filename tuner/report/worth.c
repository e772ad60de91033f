/* What each parameter is worth: the fastest launch that was measured with each of its values. */
#include "report/worth.h"

#include "core/array.h"

#include <cjson/cJSON.h>
#include <stdlib.h>
#include <string.h>

static param_worth *find_or_add_param(worth_table *table, const char *name)
{
    for (size_t at = 0; at < table->count; at++) {
        if (strcmp(table->params[at].name, name) == 0)
            return &table->params[at];
    }

    param_worth *param = array_append(table->params, table->count);
    return param && (param->name = text_copy(name)) ? param : NULL;
}

static value_worth *find_or_add_value(param_worth *param, double value)
{
    for (size_t at = 0; at < param->value_count; at++) {
        if (param->values[at].value == value)
            return &param->values[at];
    }

    value_worth *added = array_append(param->values, param->value_count);
    if (added)
        added->value = value;
    return added;
}

/* False when memory runs out. */
static bool credit_values(worth_table *table, const result *found, const run_trial *trial)
{
    cJSON *params = cJSON_Parse(found->record->builds[trial->what.build].params);
    const cJSON *item = params ? params->child : NULL;

    for (; item; item = item->next) {
        if (!item->string || !cJSON_IsNumber(item))
            continue;

        param_worth *param = find_or_add_param(table, item->string);
        value_worth *value = param ? find_or_add_value(param, item->valuedouble) : NULL;
        if (!value)
            break;
        if (result_outranks(found, trial, value->fastest))
            value->fastest = trial;
    }

    bool finished = !item;
    cJSON_Delete(params);
    return finished;
}

static int compare_values(const void *left, const void *right)
{
    double a = ((const value_worth *)left)->value;
    double b = ((const value_worth *)right)->value;

    return (a > b) - (a < b);
}

static void keep_varied_params(worth_table *table)
{
    size_t kept = 0;

    for (size_t at = 0; at < table->count; at++) {
        param_worth param = table->params[at];

        if (param.value_count > 1) {
            qsort(param.values, param.value_count, sizeof *param.values, compare_values);
            table->params[kept++] = param;
        } else {
            free(param.name);
            free(param.values);
        }
    }
    table->count = kept;
}

int worth_of(worth_table *out, const result *found, error_text *error)
{
    const run *record = found->record;

    *out = (worth_table){0};
    if (!found->best || record->build_count < 2)
        return 0;

    const run_trial **fastest = calloc(record->build_count, sizeof *fastest);
    bool has_memory = fastest;

    for (size_t at = 0; has_memory && at < record->trial_count; at++) {
        const run_trial *trial = &record->trials[at];

        if (result_is_timed(trial) && trial->what.mode != MODE_SPLIT &&
            result_outranks(found, trial, fastest[trial->what.build]))
            fastest[trial->what.build] = trial;
    }
    for (size_t build = 0; has_memory && build < record->build_count; build++)
        has_memory = !fastest[build] || credit_values(out, found, fastest[build]);

    free(fastest);
    keep_varied_params(out);
    return has_memory ? 0 : error_no_memory(error);
}

void worth_clear(worth_table *table)
{
    for (size_t at = 0; at < table->count; at++) {
        free(table->params[at].name);
        free(table->params[at].values);
    }
    free(table->params);
    *table = (worth_table){0};
}
