/* What a caller passes, checked; and the fallback that it gets where there is no answer. */
#ifndef LOOKUP_CALLER_H
#define LOOKUP_CALLER_H

#include "lookup/pick.h"

/* Copies `options`, which may be NULL, and parses their identity, which may be empty. */
int caller_options(wgtune_bind_options *out, identity *id, const wgtune_bind_options *options);

/* False unless there are one to three sides, each from 1 to SIZE_MAX / 2, so that rounding one up
 * cannot overflow. */
static inline bool caller_size(shape *out, cl_uint dims, const size_t *sides)
{
    if (!sides || dims < 1 || dims > SHAPE_MAX_DIMS)
        return false;

    *out = (shape){.dims = dims};
    for (unsigned d = 0; d < dims; d++) {
        if (sides[d] == 0 || sides[d] > SIZE_MAX / 2)
            return false;
        out->side[d] = sides[d];
    }
    return true;
}

/* For each number of dimensions, from 1; auto where there is no such size. */
typedef struct {
    shape own[SHAPE_MAX_DIMS];
    shape required[SHAPE_MAX_DIMS];
} fallback_sizes;

/* `own` is as `wgtune_bind_options.fallback`. */
fallback_sizes fallback_make(const size_t own[SHAPE_MAX_DIMS], launch_limits limits);

/* The caller's own size, else the required one, else the driver's choice. It keeps the reason. */
void fallback_pick(pick *out, const fallback_sizes *fallback, const shape *size,
                   unsigned allowance);

#endif
