/* Evaluates a loaded profile for a size, a build and a local size. */
#include "profile/recipe.h"

#include "core/source.h"
#include "profile/datafile.h"
#include "profile/fill.h"
#include "profile/words.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Room for -DNAME=VALUE or "NAME":VALUE, and a separator. */
enum { PAIR_BYTES = MAX_NAME_BYTES + 32 };

typedef struct {
    int64_t values[MAX_VARIABLES];
} variables;

static void bind_variables(variables *out, const profile *p, profile_point at)
{
    for (unsigned dim = 0; dim < SHAPE_MAX_DIMS; dim++) {
        out->values[VARIABLE_WIDTH + dim] = (int64_t)shape_side(at.size, dim);
        out->values[VARIABLE_LOCAL_X + dim] = (int64_t)shape_side(at.local, dim);
    }
    profile_param_values(out->values + VARIABLE_FIRST_PARAM, p, at.build);
}

/* Names the file and the point, since the same expression may be fine at another. */
static int fail_at(int result, const profile *p, profile_point at, error_text *error)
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

static int fail_in_arg(int result, const profile *p, size_t arg, profile_point at,
                       error_text *error)
{
    if (result < 0)
        error_prepend(error, "args[%zu] \"%s\": ", arg, p->args[arg].name);
    return fail_at(result, p, at, error);
}

/* Leaves `out` alone if there is no expression. */
static int evaluate_size(size_t *out, const expression *e, const variables *v, int64_t least,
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

static int evaluate_shape(shape *out, expression_list sides, const variables *v, error_text *error)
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

static int layout_of(arg_layout *out, const profile *p, const profile_arg *arg, const variables *v,
                     error_text *error);

/* Sets the offset, and the count that reaches to the end of the parent. */
static int place_view(arg_layout *out, const profile *p, const profile_arg *arg, const variables *v,
                      error_text *error)
{
    arg_layout parent;
    int result = layout_of(&parent, p, &p->args[arg->parent], v, error);

    if (result == 0)
        result = evaluate_size(&out->offset_bytes, arg->recipe->offset_bytes, v, 0, error);
    if (result < 0)
        return result;

    size_t left_bytes =
        out->offset_bytes < parent.size_bytes ? parent.size_bytes - out->offset_bytes : 0;
    size_t room = left_bytes / element_bytes(arg->element);

    out->count = room;
    result = evaluate_size(&out->count, arg->recipe->count, v, 1, error);
    if (result == 0 && (room == 0 || out->count > room))
        return error_set(error, WGTUNE_ERROR_INPUT, "the view ends past the %zu bytes of \"%s\"",
                         parent.size_bytes, p->args[arg->parent].name);
    return result;
}

static int place_image(arg_layout *out, const profile_arg *arg, const variables *v,
                       error_text *error)
{
    int result = 0;

    out->extent.dims = arg->image_dims;
    for (unsigned dim = 0; dim < arg->image_dims; dim++)
        out->extent.side[dim] = (size_t)v->values[VARIABLE_WIDTH + dim];

    if (arg->recipe->extent.count)
        result = evaluate_shape(&out->extent, arg->recipe->extent, v, error);
    out->count = shape_volume(out->extent);
    return result;
}

static int layout_of(arg_layout *out, const profile *p, const profile_arg *arg, const variables *v,
                     error_text *error)
{
    int result;

    *out = (arg_layout){.count = arg->kind == ARG_VALUE};
    if (arg->kind == ARG_VIEW)
        result = place_view(out, p, arg, v, error);
    else if (arg->kind == ARG_IMAGE)
        result = place_image(out, arg, v, error);
    else
        result = evaluate_size(&out->count, arg->recipe->count, v, 1, error);

    if (result == 0 &&
        (__builtin_mul_overflow(out->count, element_bytes(arg->element), &out->size_bytes) ||
         out->size_bytes > SHAPE_MAX_VOLUME))
        return error_set(error, WGTUNE_ERROR_INPUT, "it would take more than 2^48 bytes");
    return result;
}

int profile_arg_layout(arg_layout *out, const profile *p, size_t arg, profile_point at,
                       error_text *error)
{
    variables v;

    bind_variables(&v, p, at);
    int result = layout_of(out, p, &p->args[arg], &v, error);
    return result < 0 ? fail_in_arg(result, p, arg, at, error) : 0;
}

/* Evaluates `e`, and stores it as the `index`th scalar of `data`. */
static int evaluate_scalar(expression_value *value, void *data, size_t index, scalar_kind kind,
                           const expression *e, const variables *v, error_text *error)
{
    int result = expression_evaluate(value, e, v->values, error);
    if (result < 0)
        return result;

    if (value->is_real ? scalar_store_real(kind, data, index, value->real)
                       : scalar_store_integer(kind, data, index, value->integer))
        return 0;
    return error_set(error, WGTUNE_ERROR_INPUT, "%s is %.17g, which does not fit the type %s",
                     expression_field(e), value->real, scalar_types[kind].name);
}

static int write_constant(void *out, size_t size_bytes, const profile_arg *arg, const variables *v,
                          error_text *error)
{
    expression_list lanes = arg->recipe->lanes;
    scalar_kind kind = arg->element.scalar;
    uint64_t pattern[MAX_LANES] = {0};

    for (size_t lane = 0; lane < lanes.count; lane++) {
        expression_value value;
        int result = evaluate_scalar(&value, pattern, lane, kind, lanes.items[lane], v, error);
        if (result < 0)
            return result;
    }

    fill_repeat(out, size_bytes, pattern,
                lanes.count == 1 ? scalar_types[kind].size_bytes : element_bytes(arg->element));
    return 0;
}

static int write_random(void *out, size_t size_bytes, const profile_arg *arg, uint64_t seed,
                        const variables *v, error_text *error)
{
    scalar_kind kind = arg->element.scalar;
    expression_value ends[2];

    for (size_t i = 0; i < 2; i++) {
        uint64_t scratch;
        int result =
            evaluate_scalar(&ends[i], &scratch, 0, kind, arg->recipe->random.items[i], v, error);
        if (result < 0)
            return result;
    }

    bool is_float = scalar_types[kind].is_float;
    if (is_float ? ends[0].real > ends[1].real : ends[0].integer > ends[1].integer)
        return error_set(error, WGTUNE_ERROR_INPUT, "\"random\" needs its low end first");

    if (is_float)
        fill_random_reals(out, size_bytes, kind, seed, ends[0].real, ends[1].real);
    else
        fill_random_integers(out, size_bytes, kind, seed, ends[0].integer, ends[1].integer);
    return 0;
}

static const opencl_word *data_type_of(const profile_arg *arg)
{
    return opencl_word_for(data_type_words, arg->image_format.image_channel_data_type);
}

/* Small integers stay valid as indexes, and their sums do not overflow. A struct is taken for
 * floats, since any other bytes make NaNs or denormals in the floats that most structs have. */
static void write_default(void *out, size_t size_bytes, const profile_arg *arg, uint64_t seed)
{
    scalar_kind kind = arg->element.scalar;

    if (arg->element.is_struct && arg->element.lanes % sizeof(float) == 0)
        kind = SCALAR_FLOAT;

    if (scalar_types[kind].is_float)
        fill_random_reals(out, size_bytes, kind, seed, 0, 1);
    else if (arg->kind == ARG_IMAGE && data_type_of(arg)->normalized)
        fill_random_integers(out, size_bytes, SCALAR_UCHAR, seed, 0, UINT8_MAX);
    else
        fill_random_integers(out, size_bytes, kind, seed, 0,
                             kind == SCALAR_CHAR ? INT8_MAX : UINT8_MAX);
}

static data_target target_of(void *out, const profile_arg *arg, const arg_layout *layout)
{
    data_target target = {
        .data = out, .count = layout->count, .element = arg->element, .extent = layout->extent};

    if (arg->kind == ARG_IMAGE) {
        cl_channel_order order = arg->image_format.image_channel_order;

        target.channels = opencl_word_for(channel_order_words, order)->channels;
        target.normalized = data_type_of(arg)->normalized;
    }
    return target;
}

int profile_arg_data(void *out, const profile *p, size_t arg, profile_point at, error_text *error)
{
    const profile_arg *a = &p->args[arg];
    const arg_recipe *recipe = a->recipe;
    arg_layout layout;
    variables v;

    int result = profile_arg_layout(&layout, p, arg, at, error);
    if (result < 0)
        return result;

    data_target target = target_of(out, a, &layout);
    bind_variables(&v, p, at);

    if (recipe->bytes)
        memcpy(out, recipe->bytes, layout.size_bytes);
    else if (recipe->file)
        result = datafile_read(&target, recipe->file, error);
    else if (recipe->lanes.count)
        result = write_constant(out, layout.size_bytes, a, &v, error);
    else if (recipe->random.count)
        result = write_random(out, layout.size_bytes, a, arg, &v, error);
    else
        write_default(out, layout.size_bytes, a, arg);

    return fail_in_arg(result, p, arg, at, error);
}

int profile_arg_expected(void *out, const profile *p, size_t arg, profile_point at,
                         error_text *error)
{
    const profile_arg *a = &p->args[arg];
    arg_layout layout;

    int result = profile_arg_layout(&layout, p, arg, at, error);
    if (result < 0)
        return result;

    data_target target = target_of(out, a, &layout);
    target.only_sum_matters = a->compare == COMPARE_SUM;
    return fail_in_arg(datafile_read(&target, a->recipe->expected_file, error), p, arg, at, error);
}
