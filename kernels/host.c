/* Finds references and generators by name, and their arguments for them. */
#include "kernels/routines.h"

#include "core/array.h"

#include <string.h>

static const struct {
    const char *name;
    host_reference *function;
} references[] = {
    {"copy", copy_reference},           {"scale", scale_reference},
    {"transpose", transpose_reference}, {"convolution", convolution_reference},
    {"hough", hough_reference},         {"convolution-separable", separable_reference},
};

static const struct {
    const char *name;
    host_generator *function;
} generators[] = {
    {"ramp", ramp_generator},
    {"circles", circles_generator},
    {"directions", directions_generator},
    {"vote-pattern", pattern_generator},
};

host_reference *host_reference_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(references); i++)
        if (strcmp(references[i].name, name) == 0)
            return references[i].function;
    return NULL;
}

host_generator *host_generator_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(generators); i++)
        if (strcmp(generators[i].name, name) == 0)
            return generators[i].function;
    return NULL;
}

int host_matrices_find(host_matrices *out, host_call *call, size_t item_bytes, error_text *error)
{
    out->width = shape_side(call->size, 0);
    out->height = shape_side(call->size, 1);

    size_t size_bytes = out->width * out->height * item_bytes;
    out->in = call->input(call, "in", size_bytes, error);
    out->out = out->in ? call->output(call, "out", size_bytes, error) : NULL;
    return out->out ? 0 : WGTUNE_ERROR_INPUT;
}

int host_constant(int *out, const profile *p, const char *name, int low, int high,
                  error_text *error)
{
    int64_t value = 0;
    if (!profile_constant(&value, p, name) || value < low || value > high)
        return error_set(error, WGTUNE_ERROR_INPUT, "%s: the constant \"%s\" must be %d to %d",
                         p->path, name, low, high);

    *out = (int)value;
    return 0;
}
