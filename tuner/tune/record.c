/* Writes run records, and reads their builds back. */
#include "tune/record.h"

#include "core/array.h"
#include "core/flags.h"

#include <cjson/cJSON.h>
#include <stdlib.h>
#include <string.h>

static void *copy_of(const void *items, size_t count, size_t item_bytes)
{
    void *copy = calloc(count ? count : 1, item_bytes);

    return copy && count ? memcpy(copy, items, count * item_bytes) : copy;
}

static uint64_t count_legal(const space *s)
{
    uint64_t count = 0;

    for (size_t i = 0; i < s->count; i++)
        count += s->candidates[i].mode == MODE_EXACT || s->candidates[i].mode == MODE_PADDED;
    return count;
}

int record_begin(run *out, const workload *load, error_text *error)
{
    const profile *p = load->job.profile;

    *out = (run){
        .device = load->device->info,
        .name = text_copy(p->name),
        .constants = text_copy(p->constants_json),
        .size = load->job.size,
        .function = text_copy(p->program.function),
        .options = flags_normalize(p->program.options),
        .kernel = p->kernel,
        .aliases = copy_of(p->aliases, p->alias_count, sizeof *p->aliases),
        .alias_count = p->alias_count,
        .lookup_only = p->args_use_local || p->range_uses_local,
        .range_varies = p->range_uses_local,
        .legal_count = count_legal(&load->space),
        .preferred_items = load->limits.preferred_items,
    };
    if (!out->name || !out->constants || !out->function || !out->options || !out->aliases)
        return error_no_memory(error);
    return profile_bytes_moved(&out->bytes_moved, p, plan_point(load->job.size, load->baseline),
                               error);
}

/* Finds or adds the run's build for this point. */
static int add_build(uint32_t *out, run *record, const profile *p, profile_point at,
                     error_text *error)
{
    char *defines;
    int code = profile_defines(&defines, p, at, error);
    if (code != 0)
        return code;

    for (*out = 0; *out < record->build_count; ++*out) {
        if (strcmp(record->builds[*out].defines, defines) == 0) {
            free(defines);
            return 0;
        }
    }

    run_build *build = array_append(record->builds, record->build_count);
    if (!build) {
        free(defines);
        return error_no_memory(error);
    }

    build->defines = defines;
    code = profile_params_json(&build->params, p, at.build, error);
    return code == 0 ? profile_build_identity(&build->id, p, defines, error) : code;
}

int record_add(run *record, const workload *load, candidate c, const search_trial *found,
               const char *reason, size_t kernel_items, error_text *error)
{
    const profile *p = load->job.profile;
    profile_point at = plan_point(load->job.size, c);
    run_trial *trial = array_append(record->trials, record->trial_count);
    if (!trial)
        return error_no_memory(error);

    /* A launch that failed has no time, whatever came before. */
    bool ok = found->status == TRIAL_OK;
    size_t sample_count = ok ? found->samples.count : 0;
    *trial = (run_trial){
        .what = c,
        .status = found->status,
        .reason = ok ? NULL : text_copy(reason ? reason : ""),
        .samples_ns = copy_of(found->samples.ns, sample_count, sizeof *found->samples.ns),
        .sample_count = sample_count,
        .fresh_count = ok ? found->fresh_count : 0,
        .rank = found->rank,
        .tied = found->tied,
        .baseline = c.build == load->baseline.build && c.mode == load->baseline.mode &&
                    shape_equal(c.local, load->baseline.local),
    };
    if (!trial->samples_ns || (!ok && !trial->reason))
        return error_no_memory(error);

    trial->time = stats_estimate(trial_samples(trial));
    int code = profile_range(&trial->range, p, at, error);
    if (code == 0)
        code = add_build(&trial->what.build, record, p, at, error);
    if (code == 0 && kernel_items)
        record->builds[trial->what.build].kernel_items = kernel_items;
    return code;
}

static bool has_values(const profile *p, uint32_t build, const double *wanted)
{
    int64_t values[PROFILE_MAX_PARAMS];

    profile_param_values(values, p, build);
    for (size_t i = 0; i < p->param_count; i++)
        if ((double)values[i] != wanted[i])
            return false;
    return true;
}

uint32_t record_find_build(const profile *p, const char *params_json)
{
    cJSON *params = cJSON_Parse(params_json);
    double wanted[PROFILE_MAX_PARAMS];

    for (size_t i = 0; i < p->param_count; i++)
        wanted[i] =
            cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(params, p->params[i].name));
    cJSON_Delete(params);

    for (uint32_t build = 0; build < p->build_count; build++)
        if (has_values(p, build, wanted))
            return build;
    return RECORD_NO_BUILD;
}
