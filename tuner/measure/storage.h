/* A buffer or an image on the device, between guard bands, with the copies that restore and check
 * it.
 *
 *     whole:  [ leading band | contents | trailing band ]
 *
 * The kernel gets a sub-buffer of the contents. An image is copied there to be checked. */
#ifndef MEASURE_STORAGE_H
#define MEASURE_STORAGE_H

#include "measure/job_data.h"
#include "measure/region.h"

typedef enum {
    USE_UNKNOWN,
    USE_READ, /* launches have left it as it was */
    USE_WRITTEN
} storage_use;

enum { GUARD_PATTERN_BYTES = 128 };

/* Zeroed when it holds nothing. */
typedef struct {
    unsigned version; /* of the `arg_data` that it was made from */
    size_t size_bytes;
    shape extent; /* of an image; else none */

    cl_mem initial;
    cl_mem trusted; /* contents known to be right, if not the initial ones */
    cl_mem whole;
    cl_mem bands; /* what the two bands must hold */
    cl_mem passed;

    size_t leading_bytes;
    size_t trailing_bytes;
    size_t watched_bytes; /* the part of the trailing band that this candidate could reach */
    unsigned char patterns[2][GUARD_PATTERN_BYTES];

    storage_use use;
    bool dirty;
} storage;

/* Makes the storage hold `data`, with a band for a launch that covers `overrun` times more than its
 * range. `seed` gives each storage patterns of its own. */
cl_int storage_fit(storage *s, const device_context *context, const profile_arg *arg,
                   const arg_data *data, double overrun, uint64_t seed);
void storage_clear(storage *s);

/* A sub-buffer of the contents, to release. */
cl_int storage_view(cl_mem *out, const storage *s, size_t offset_bytes, size_t size_bytes);

/* Both only enqueue. `event` may be NULL. */
cl_int storage_restore(storage *s, const device_context *context, cl_event *event);
cl_int storage_paint_bands(const storage *s, const device_context *context);

typedef enum { BANDS_INTACT, BANDS_HIT_BEFORE, BANDS_HIT_AFTER } band_state;
cl_int storage_check_bands(band_state *out, const storage *s, device_context *context);

/* Where the contents can be read after a launch. */
cl_int storage_contents(region *out, const storage *s, const device_context *context);

/* Makes `trusted` from the host's array, which must outlive it, or from the present contents. */
cl_int storage_trust_array(storage *s, const device_context *context, host_array array);
cl_int storage_trust_contents(storage *s, const device_context *context);

#endif
