/* The naive 2-D convolution: one pixel per work-item, with clamped edges. The mask is a square of
 * 2 * radius + 1 weights a side. As in most image libraries, it is applied without being flipped.
 */

kernel void convolution(global const float *in, global float *out, constant float *mask, int width,
                        int height, int radius)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    float sum = 0;
    for (int dy = -radius; dy <= radius; dy++) {
        global const float *row = in + (size_t)clamp(y + dy, 0, height - 1) * width;

        for (int dx = -radius; dx <= radius; dx++)
            sum += *mask++ * row[clamp(x + dx, 0, width - 1)];
    }
    out[(size_t)y * width + x] = sum;
}
