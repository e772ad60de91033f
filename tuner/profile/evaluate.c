/* Evaluates a loaded profile for a size, a build and a local size. */
#include "profile/evaluate.h"

#include "core/source.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Room for -DNAME=VALUE or "NAME":VALUE, and a separator. */
enum { PAIR_BYTES = MAX_NAME_BYTES + 32 };

void bind_variables(variables *out, const profile *p, profile_point at)
{
    for (unsigned dim = 0; dim < SHAPE_MAX_DIMS; dim++) {
        out->values[VARIABLE_WIDTH + dim] = (int64_t)shape_side(at.size, dim);
        out->values[VARIABLE_LOCAL_X + dim] = (int64_t)shape_side(at.local, dim);
    }
    profile_param_values(out->values + VARIABLE_FIRST_PARAM, p, at.build);
}

int fail_at(int result, const profile *p, profile_point at, error_text *error)
{
    if (result == 0 || !error)
        return result;

    error_text cause = *error;
    char *params = NULL;
    bool has_params = p->param_count && profile_params_json(&params, p, at.build, NULL) == 0;
    bool has_local = !shape_is_auto(at.local);

    error_write(error, "%s: %s (size %s%s%s%s%s)", p->path, cause.message,
                shape_text(at.size).chars, has_local ? ", local size " : "",
                has_local ? shape_text(at.local).chars : "", has_params ? ", params " : "",
                has_params ? params : "");
    free(params);
    return result;
}

int evaluate_size(size_t *out, const expression *e, const variables *v, int64_t least,
                  error_text *error)
{
    expression_value value;
    int result = e ? expression_evaluate(&value, e, v->values, error) : 0;

    if (!e || result < 0)
        return result;
    if (value.integer < least || (uint64_t)value.integer > SHAPE_MAX_VOLUME)
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "%s is %" PRId64 ", but must be from %" PRId64 " to 2^48",
                         expression_field(e), value.integer, least);

    *out = (size_t)value.integer;
    return 0;
}

int evaluate_shape(shape *out, expression_list sides, const variables *v, error_text *error)
{
    int result = 0;

    *out = (shape){.dims = (unsigned)sides.count};
    for (size_t dim = 0; dim < sides.count && result == 0; dim++)
        result = evaluate_size(&out->side[dim], sides.items[dim], v, 1, error);
    return result;
}

size_t profile_sizes(const shape **out, const profile *p, device_kind device)
{
    const profile_recipe *recipe = p->recipe;
    bool use_cpu = recipe->cpu_sizes.count && (device == DEVICE_CPU || !recipe->gpu_sizes.count);
    const shape_list *sizes = use_cpu ? &recipe->cpu_sizes : &recipe->gpu_sizes;

    *out = sizes->items;
    return sizes->count;
}

void profile_param_values(int64_t out[PROFILE_MAX_PARAMS], const profile *p, uint32_t build)
{
    for (size_t i = p->param_count; i-- > 0;) {
        uint32_t count = (uint32_t)p->params[i].value_count;

        out[i] = p->params[i].values[build % count];
        build /= count;
    }
}

bool profile_constant(int64_t *out, const profile *p, const char *name)
{
    const expression_scope *scope = &p->recipe->scope;
    int position = text_find(name, scope->names, scope->name_count);

    if (position < (int)scope->variable_count)
        return false;
    *out = scope->values[position];
    return true;
}

int profile_allows(bool *out, const profile *p, profile_point at, error_text *error)
{
    expression_list constraints = p->recipe->constraints;
    variables v;

    *out = true;
    if (constraints.count > 0)
        bind_variables(&v, p, at);

    for (size_t i = 0; i < constraints.count && *out; i++) {
        if (shape_is_auto(at.local) && expression_variables(constraints.items[i]) & LOCAL_VARIABLES)
            continue;

        expression_value value;
        int result = expression_evaluate(&value, constraints.items[i], v.values, error);
        if (result < 0)
            return fail_at(result, p, at, error);
        *out = value.integer != 0;
    }
    return 0;
}

int profile_range(shape *out, const profile *p, profile_point at, error_text *error)
{
    variables v;

    *out = at.size;
    if (p->recipe->global.count == 0)
        return 0;

    bind_variables(&v, p, at);
    int result = evaluate_shape(out, p->recipe->global, &v, error);
    if (result == 0 && shape_volume(*out) > SHAPE_MAX_VOLUME)
        result = error_set(error, WGTUNE_ERROR_INPUT, "\"global\" has more than 2^48 work-items");
    return result < 0 ? fail_at(result, p, at, error) : 0;
}

unsigned profile_range_dims(const profile *p, shape size)
{
    return p->recipe->global.count ? (unsigned)p->recipe->global.count : size.dims;
}

int profile_defines(char **out, const profile *p, profile_point at, error_text *error)
{
    const profile_recipe *recipe = p->recipe;
    size_t count = p->param_count + recipe->defines.count;
    char *text = calloc(count + 1, PAIR_BYTES);
    char *end = text;
    variables v;

    if (!text)
        return error_no_memory(error);
    bind_variables(&v, p, at);

    for (size_t i = 0; i < count; i++) {
        bool is_param = i < p->param_count;
        const char *name = is_param ? p->params[i].name : recipe->define_names[i - p->param_count];
        expression_value value = {.integer = is_param ? v.values[VARIABLE_FIRST_PARAM + i] : 0};
        int result = is_param
                         ? 0
                         : expression_evaluate(&value, recipe->defines.items[i - p->param_count],
                                               v.values, error);

        if (result < 0) {
            free(text);
            return fail_at(result, p, at, error);
        }
        end += snprintf(end, PAIR_BYTES, "%s-D%s=%" PRId64, i ? " " : "", name, value.integer);
    }

    *out = text;
    return 0;
}

char *values_as_json(const char *const *names, const int64_t *values, size_t count)
{
    char *text = calloc(count + 1, PAIR_BYTES);
    char *end = text;

    if (!text)
        return NULL;

    *end++ = '{';
    for (size_t i = 0; i < count; i++)
        end += snprintf(end, PAIR_BYTES, "%s\"%s\":%" PRId64, i ? "," : "", names[i], values[i]);
    *end = '}';
    return text;
}

int profile_params_json(char **out, const profile *p, uint32_t build, error_text *error)
{
    int64_t values[PROFILE_MAX_PARAMS];

    profile_param_values(values, p, build);
    *out = values_as_json(p->recipe->names + VARIABLE_FIRST_PARAM, values, p->param_count);
    return *out ? 0 : error_no_memory(error);
}

int profile_build_identity(identity *out, const profile *p, const char *defines, error_text *error)
{
    char *options = text_format("%s %s", p->program.options, defines);
    if (!options)
        return error_no_memory(error);

    int result = source_kernel_identity(out, p->source, p->program.function, options, error);
    free(options);
    return result;
}

int profile_bytes_moved(uint64_t *out, const profile *p, profile_point at, error_text *error)
{
    size_t bytes = 0;
    variables v;

    bind_variables(&v, p, at);
    int result = evaluate_size(&bytes, p->recipe->bytes_moved, &v, 0, error);
    *out = bytes;
    return fail_at(result, p, at, error);
}
