/* The sizes and contents of a profile's arguments, for a size, a build and a local size. */
#include "profile/evaluate.h"

#include "profile/datafile.h"
#include "profile/fill.h"
#include "profile/words.h"

#include <string.h>

static int fail_in_arg(int result, const profile *p, size_t arg, profile_point at,
                       error_text *error)
{
    if (result < 0)
        error_prepend(error, "args[%zu] \"%s\": ", arg, p->args[arg].name);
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
