/* References for the kernels that only move or scale elements: copy, scale and transpose. */
#include "kernels/routines.h"

#include <string.h>

/* A prime, so that no vector or tile is as long as the ramp's period. */
enum { RAMP_PERIOD = 251 };

/* Above 0, so that a lost store of the first byte shows. */
enum { RAMP_START = 3 };

/* Rows that are transposed together: as many as fill a cache line of the output. */
enum { BAND_ROWS = 16 };

int ramp_generator(void *out, size_t size_bytes, const profile *p, shape size, error_text *error)
{
    (void)p;
    (void)size;
    (void)error;

    uint8_t *bytes = out;
    for (size_t i = 0; i < size_bytes; i++)
        bytes[i] = (uint8_t)((i + RAMP_START) % RAMP_PERIOD);
    return 0;
}

int copy_reference(host_call *call, error_text *error)
{
    int item_bytes = 0;
    int code = host_constant(&item_bytes, call->profile, "item_bytes", 1, 128, error);
    if (code)
        return code;

    host_matrices m;
    code = host_matrices_find(&m, call, (size_t)item_bytes, error);
    if (code)
        return code;

    memcpy(m.out, m.in, m.width * m.height * (size_t)item_bytes);
    return 0;
}

int scale_reference(host_call *call, error_text *error)
{
    host_matrices m;
    int code = host_matrices_find(&m, call, sizeof(uint8_t), error);
    if (code)
        return code;

    const uint8_t *in = m.in;
    uint8_t *out = m.out;
    for (size_t i = 0; i < m.width * m.height; i++)
        out[i] = (uint8_t)(2 * in[i]);
    return 0;
}

int transpose_reference(host_call *call, error_text *error)
{
    host_matrices m;
    int code = host_matrices_find(&m, call, sizeof(float), error);
    if (code)
        return code;

    const float *in = m.in;
    float *out = m.out;
    for (size_t top = 0; top < m.height; top += BAND_ROWS) {
        size_t bottom = top + BAND_ROWS < m.height ? top + BAND_ROWS : m.height;

        for (size_t x = 0; x < m.width; x++)
            for (size_t y = top; y < bottom; y++)
                out[x * m.height + y] = in[y * m.width + x];
    }
    return 0;
}
