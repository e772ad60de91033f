/* The naive transpose: one float per work-item. `out` is `height` wide and `width` high. */

kernel void transpose(global const float *in, global float *out, int width, int height)
{
    const size_t x = get_global_id(0);
    const size_t y = get_global_id(1);

    if (x < width && y < height)
        out[x * height + y] = in[y * width + x];
}
