/* Doubles a matrix of bytes, modulo 256: one byte per work-item. It gives wrong results on a device
 * that cannot store single bytes. */

kernel void scale(global const uchar *in, global uchar *out, int width, int height)
{
    const size_t x = get_global_id(0);
    const size_t y = get_global_id(1);

    if (x < width && y < height)
        out[y * width + x] = 2 * in[y * width + x];
}
