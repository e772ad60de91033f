/* Shapes of one to three dimensions: problem sizes, ranges and work-group sizes. */
#ifndef CORE_SHAPE_H
#define CORE_SHAPE_H

#include "core/error.h"
#include "core/text.h"

#include <stdbool.h>

enum { SHAPE_MAX_DIMS = 3 };

/* A zeroed shape has no dimensions. As a local size it means `auto`, the driver's choice. */
typedef struct {
    unsigned dims;
    size_t side[SHAPE_MAX_DIMS];
} shape;

#define SHAPE_AUTO ((shape){0})

static inline bool shape_is_auto(shape s)
{
    return s.dims == 0;
}

/* A side beyond the shape's dimensions is 1. */
static inline size_t shape_side(shape s, unsigned dim)
{
    return dim < s.dims ? s.side[dim] : 1;
}

/* NULL `sides` give SHAPE_AUTO. */
shape shape_of(unsigned dims, const size_t *sides);

/* Saturates at SIZE_MAX. */
size_t shape_volume(shape s);

/* A total order, by dimensions and then by sides: negative, 0 or positive. */
int shape_order(shape a, shape b);
bool shape_equal(shape a, shape b);

bool shape_fits(shape s, shape bounds);
bool shape_divides(shape local, shape range);
shape shape_round_up(shape range, shape local);

/* Reads "256", "4x64", "4X64", "4×64", "4,64" or "4x4x16". Sides are at least 1, and the volume is
 * at most SHAPE_MAX_VOLUME. `shape_parse_local` also reads "auto". */
#define SHAPE_MAX_VOLUME (1ULL << 48)
int shape_parse(shape *out, const char *text, error_text *error);
int shape_parse_local(shape *out, const char *text, error_text *error);

/* "4x64" or "auto". */
short_text shape_text(shape s);

#endif
