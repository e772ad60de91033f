/* The reference for every convolution kernel. A separable mask is multiplied out first. */
#include "kernels/routines.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_RADIUS = 63 };

/* Pixels that are summed side by side. A fixed number lets the compiler vectorise. */
enum { STRIP = 16 };

typedef struct {
    const float *weights;
    size_t radius;
    size_t side;
} square_mask;

static size_t clamp_index(size_t shifted, size_t shift, size_t count)
{
    if (shifted < shift)
        return 0;
    return shifted - shift < count ? shifted - shift : count - 1;
}

/* `rows` are the input rows under the mask. */
static float sum_clamped(const float *const *rows, square_mask mask, size_t x, size_t width)
{
    float sum = 0;
    for (size_t j = 0; j < mask.side; j++)
        for (size_t i = 0; i < mask.side; i++)
            sum +=
                mask.weights[j * mask.side + i] * rows[j][clamp_index(x + i, mask.radius, width)];
    return sum;
}

/* The same for STRIP pixels, none of which is near the left or right edge. */
static void sum_strip(float *out, const float *const *rows, square_mask mask, size_t x)
{
    float sums[STRIP] = {0};

    for (size_t j = 0; j < mask.side; j++) {
        for (size_t i = 0; i < mask.side; i++) {
            const float *pixels = rows[j] + x + i - mask.radius;
            float weight = mask.weights[j * mask.side + i];

#pragma GCC unroll 16
            for (size_t k = 0; k < STRIP; k++)
                sums[k] += weight * pixels[k];
        }
    }
    memcpy(out, sums, sizeof sums);
}

static int convolve(host_call *call, square_mask mask, error_text *error)
{
    host_matrices m;
    int code = host_matrices_find(&m, call, sizeof(float), error);
    if (code)
        return code;

    for (size_t y = 0; y < m.height; y++) {
        const float *rows[2 * MAX_RADIUS + 1];
        for (size_t j = 0; j < mask.side; j++)
            rows[j] = (const float *)m.in + clamp_index(y + j, mask.radius, m.height) * m.width;

        float *out = (float *)m.out + y * m.width;
        for (size_t x = 0; x < m.width;) {
            if (x >= mask.radius && x + STRIP + mask.radius <= m.width) {
                sum_strip(out + x, rows, mask, x);
                x += STRIP;
            } else {
                out[x] = sum_clamped(rows, mask, x, m.width);
                x++;
            }
        }
    }
    return 0;
}

/* A mask of the profile's radius, as yet without weights. */
static int measure_mask(square_mask *out, const profile *p, error_text *error)
{
    int radius = 0;
    int code = host_constant(&radius, p, "radius", 0, MAX_RADIUS, error);

    *out = (square_mask){.radius = (size_t)radius, .side = 2 * (size_t)radius + 1};
    return code;
}

int convolution_reference(host_call *call, error_text *error)
{
    square_mask mask;
    int code = measure_mask(&mask, call->profile, error);
    if (code)
        return code;

    mask.weights = call->input(call, "mask", mask.side * mask.side * sizeof(float), error);
    return mask.weights ? convolve(call, mask, error) : WGTUNE_ERROR_INPUT;
}

int separable_reference(host_call *call, error_text *error)
{
    square_mask mask;
    int code = measure_mask(&mask, call->profile, error);
    if (code)
        return code;

    const float *across = call->input(call, "mask", 2 * mask.side * sizeof(float), error);
    if (!across)
        return WGTUNE_ERROR_INPUT;
    const float *down = across + mask.side;

    float *weights = malloc(mask.side * mask.side * sizeof *weights);
    if (!weights)
        return error_no_memory(error);
    for (size_t j = 0; j < mask.side; j++)
        for (size_t i = 0; i < mask.side; i++)
            weights[j * mask.side + i] = down[j] * across[i];

    mask.weights = weights;
    code = convolve(call, mask, error);
    free(weights);
    return code;
}
