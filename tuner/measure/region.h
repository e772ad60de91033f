/* Stretches of device memory, compared where they lie. */
#ifndef MEASURE_REGION_H
#define MEASURE_REGION_H

#include "measure/context.h"

typedef struct {
    cl_mem buffer;
    size_t offset_bytes;
} region;

/* Builds what `regions_equal` needs, which it otherwise does on first use. It may run beside other
 * calls on the context. */
cl_int regions_prepare(device_context *context);

/* Whether the two hold the same bits. */
cl_int regions_equal(bool *out, device_context *context, region a, region b, size_t size_bytes);

/* Lets the host read a region until `region_unmap`. */
cl_int region_map(const void **out, const device_context *context, region r, size_t size_bytes);
void region_unmap(const device_context *context, region r, const void *mapped);

#endif
