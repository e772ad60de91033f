/* Multiplies `count` bytes by FACTOR, modulo 256; with a FACTOR of 1 it is a plain copy. It is
 * right at any local size, over a 1-D range of at least ceil(count / (VEC * ITEMS)).
 *
 * VEC      bytes in a vector: 1, 2, 4, 8 or 16
 * ITEMS    vectors per work-item
 * STRIDED  0: a work-item's vectors are adjacent; 1: they are a work-group's width apart */

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

#if VEC == 1
typedef uchar bytes;
#else
typedef JOIN(uchar, VEC) bytes;
#endif

kernel void scale_fast(global const uchar *restrict in, global uchar *restrict out, ulong count)
{
    /* GPUs split vload into single bytes. A buffer's start is aligned for any vector. */
    global const bytes *from = (global const bytes *)in;
    global bytes *to = (global bytes *)out;

    const size_t lane = STRIDED ? get_local_id(0) : 0;
    const size_t step = STRIDED ? get_local_size(0) : 1;
    const size_t first = (get_global_id(0) - lane) * ITEMS + lane;

    if (first + (ITEMS - 1) * step < count / VEC) {
        /* All loads come first, so that they wait for memory together. */
        bytes values[ITEMS];
#pragma unroll
        for (int i = 0; i < ITEMS; i++)
            values[i] = from[first + i * step];
#pragma unroll
        for (int i = 0; i < ITEMS; i++)
            to[first + i * step] = values[i] * (uchar)FACTOR;
        return;
    }

    for (int i = 0; i < ITEMS; i++) {
        const size_t at = first + i * step;

        if (at < count / VEC) {
            to[at] = from[at] * (uchar)FACTOR;
        } else if (at == count / VEC) {
            for (size_t byte = at * VEC; byte < count; byte++)
                out[byte] = in[byte] * FACTOR;
        }
    }
}
