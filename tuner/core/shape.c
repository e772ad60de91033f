/* Arithmetic on shapes, and their spelling. */
#include "core/shape.h"

#include "core/array.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

shape shape_of(unsigned dims, const size_t *sides)
{
    shape s = SHAPE_AUTO;

    for (; sides && s.dims < dims && s.dims < SHAPE_MAX_DIMS; s.dims++)
        s.side[s.dims] = sides[s.dims];
    return s;
}

size_t shape_volume(shape s)
{
    size_t volume = 1;

    for (unsigned d = 0; d < s.dims; d++)
        if (__builtin_mul_overflow(volume, s.side[d], &volume))
            return SIZE_MAX;
    return volume;
}

int shape_order(shape a, shape b)
{
    if (a.dims != b.dims)
        return a.dims < b.dims ? -1 : 1;

    for (unsigned d = 0; d < a.dims; d++)
        if (a.side[d] != b.side[d])
            return a.side[d] < b.side[d] ? -1 : 1;
    return 0;
}

bool shape_equal(shape a, shape b)
{
    return shape_order(a, b) == 0;
}

bool shape_fits(shape s, shape bounds)
{
    for (unsigned d = 0; d < s.dims; d++)
        if (s.side[d] > shape_side(bounds, d))
            return false;
    return true;
}

bool shape_divides(shape local, shape range)
{
    for (unsigned d = 0; d < local.dims; d++)
        if (shape_side(range, d) % local.side[d] != 0)
            return false;
    return true;
}

shape shape_round_up(shape range, shape local)
{
    for (unsigned d = 0; d < range.dims; d++) {
        size_t step = shape_side(local, d);

        range.side[d] = (range.side[d] + step - 1) / step * step;
    }
    return range;
}

static const char *after_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

/* The text after the separator that `text` begins with, or NULL. */
static const char *after_separator(const char *text)
{
    static const char *const separators[] = {"x", "X", "×", ","};

    for (size_t i = 0; i < COUNT_OF(separators); i++)
        if (strncmp(text, separators[i], strlen(separators[i])) == 0)
            return after_spaces(text + strlen(separators[i]));
    return NULL;
}

/* NULL if `text` is a shape; else what is wrong with it. */
static const char *read_sides(shape *out, const char *text)
{
    for (const char *at = after_spaces(text); at && isdigit((unsigned char)*at);) {
        if (out->dims == SHAPE_MAX_DIMS)
            return "it has more than three sides";

        char *end;
        unsigned long long side = strtoull(at, &end, 10);
        if (side == 0)
            return "every side must be at least 1";

        out->side[out->dims++] = side < SIZE_MAX ? (size_t)side : SIZE_MAX;
        if (shape_volume(*out) > SHAPE_MAX_VOLUME)
            return "its volume is over the limit of 2^48";

        at = after_spaces(end);
        if (!*at)
            return NULL;
        at = after_separator(at);
    }
    return "write it like 256, 4x64 or 4x4x16";
}

int shape_parse(shape *out, const char *text, error_text *error)
{
    *out = SHAPE_AUTO;

    const char *fault = read_sides(out, text);
    if (fault)
        return error_set(error, WGTUNE_ERROR_INPUT, "\"%.80s\" is not a size: %s", text, fault);
    return 0;
}

int shape_parse_local(shape *out, const char *text, error_text *error)
{
    if (!text_is(text, "auto"))
        return shape_parse(out, text, error);

    *out = SHAPE_AUTO;
    return 0;
}

short_text shape_text(shape s)
{
    short_text text = {"auto"};
    size_t used = 0;

    for (unsigned d = 0; d < s.dims; d++)
        used += (size_t)snprintf(text.chars + used, sizeof text.chars - used, "%s%zu", d ? "x" : "",
                                 s.side[d]);
    return text;
}
