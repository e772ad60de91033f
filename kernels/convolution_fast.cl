/* A convolution with clamped edges that computes VEC x ROWS pixels per work-item, and so loads each
 * pixel far less often. It is right at any local size, over a range of at least
 * ceil(width / VEC) x ceil(height / ROWS).
 *
 * RADIUS     the mask is 2 * RADIUS + 1 weights a side
 * SEPARABLE  0: `mask` is the whole square
 *            1: `mask` is one row and then one column, whose product is the square
 * VEC        pixels across, as one vector: 1, 2, 4, 8 or 16
 * ROWS       pixels down
 * ALIGNED    for a VEC of 4, moves aligned float4s, which GPUs prefer, and shifts them in registers
 *            1: only where the width is a multiple of 4; 2: at any width, with a shift for each row
 * TILE       1: the work-group first copies its pixels and their halo to local memory */

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define INLINE static inline __attribute__((always_inline))

#define SIDE (2 * RADIUS + 1)
#define ROWS_READ (ROWS + 2 * RADIUS)
#define LINE (VEC + 2 * RADIUS)
#define SLACK (ALIGNED ? 3 : 0)
#define LINE_ROOM (ALIGNED ? (LINE + SLACK + 3) / 4 * 4 : LINE)
#define TILE_FLOATS 4096

/* Unrolling more multiplications than this takes a compiler seconds, and gains nothing. */
#define MAX_UNROLLED 300
#define MULTIPLICATIONS (SEPARABLE ? (ROWS_READ + ROWS) * SIDE : ROWS * SIDE * SIDE)

#if VEC == 1
typedef float pixels;
#define LOAD(from) (*(from))
#define STORE(value, to) (*(to) = (value))
#else
typedef JOIN(float, VEC) pixels;
#define LOAD(from) JOIN(vload, VEC)(0, from)
#define STORE(value, to) JOIN(vstore, VEC)(value, 0, to)
#endif

/* A work-item's view of the input. Its `route` is a constant wherever `convolve` is inlined. */
typedef struct {
    enum { CLAMPED, VECTORS, QUADS, TILED } route;
    global const float *in;
    int width;
    int height;
    int left;
    int top;
    local const float *tile; /* at the first pixel that this work-item reads */
    int pitch;
} view;

/* Not the built-in clamp: PoCL links that in too late to merge the many equal calls. */
INLINE int within(int at, int count)
{
    return at < 0 ? 0 : at < count ? at : count - 1;
}

/* Reads LINE floats from `in[start]` on, as the aligned float4s that hold them. */
INLINE void load_quads(float line[LINE_ROOM], global const float *in, size_t start)
{
    const int skip = ALIGNED == 1 ? -RADIUS & 3 : start & 3;

#pragma unroll
    for (int k = 0; k < LINE_ROOM; k += 4)
        vstore4(*(global const float4 *)(in + start - skip + k), 0, line + k);

        /* Constant indexes keep the line in registers. */
#pragma unroll
    for (int shift = 1; shift <= 2; shift++)
#pragma unroll
        for (int k = 0; k + shift < LINE_ROOM; k++)
            line[k] = skip & shift ? line[k + shift] : line[k];
}

/* Row `j` of all that the work-item reads, as one vector for each column of the mask. */
INLINE void fetch_row(pixels shifted[SIDE], view v, int j)
{
    const size_t row_start = (size_t)within(v.top + j - RADIUS, v.height) * v.width;
    global const float *row = v.in + row_start;
    float line[LINE_ROOM];

    if (v.route == CLAMPED) {
#pragma unroll
        for (int k = 0; k < LINE; k++)
            line[k] = row[within(v.left - RADIUS + k, v.width)];
    } else if (v.route == QUADS) {
        load_quads(line, v.in, row_start + v.left - RADIUS);
    }

#pragma unroll
    for (int i = 0; i < SIDE; i++) {
        if (v.route == TILED)
            shifted[i] = LOAD(v.tile + j * v.pitch + i);
        else if (v.route == VECTORS)
            shifted[i] = LOAD(row + v.left - RADIUS + i);
        else
            shifted[i] = LOAD(line + i);
    }
}

INLINE pixels weigh(pixels sum, const pixels shifted[SIDE], constant float *weights)
{
#pragma unroll
    for (int i = 0; i < SIDE; i++)
        sum += weights[i] * shifted[i];
    return sum;
}

/* Adds row `j` to every sum that has it under the mask. */
INLINE void add_row(pixels sums[ROWS], view v, int j, constant float *mask)
{
    pixels shifted[SIDE];
    fetch_row(shifted, v, j);
#if SEPARABLE
    const pixels across = weigh(0, shifted, mask);
#endif

#pragma unroll
    for (int y = 0; y < ROWS; y++) {
        if (j < y || j - y >= SIDE)
            continue;
#if SEPARABLE
        sums[y] += mask[SIDE + j - y] * across;
#else
        sums[y] = weigh(sums[y], shifted, mask + (j - y) * SIDE);
#endif
    }
}

INLINE void convolve(pixels sums[ROWS], view v, constant float *mask)
{
#pragma unroll
    for (int y = 0; y < ROWS; y++)
        sums[y] = 0;

#if MULTIPLICATIONS <= MAX_UNROLLED
#pragma unroll
#else
#pragma unroll 1
#endif
    for (int j = 0; j < ROWS_READ; j++)
        add_row(sums, v, j, mask);
}

/* GPUs split vstore into single floats, so whatever is aligned goes through a vector pointer. */
INLINE void store_vector(global float *out, size_t at, pixels value)
{
#if ALIGNED == 2
    if (at % 2 == 1) {
        out[at] = value.x;
        *(global float2 *)(out + at + 1) = value.yz;
        out[at + 3] = value.w;
    } else if (at % 4 == 2) {
        *(global float2 *)(out + at) = value.lo;
        *(global float2 *)(out + at + 2) = value.hi;
    } else {
        *(global float4 *)(out + at) = value;
    }
#else
    if (at % VEC == 0)
        *(global pixels *)(out + at) = value;
    else
        STORE(value, out + at);
#endif
}

INLINE void store(global float *out, pixels sums[ROWS], view v)
{
#pragma unroll
    for (int y = 0; y < ROWS; y++) {
        const size_t at = (size_t)(v.top + y) * v.width + v.left;
        if (v.top + y >= v.height)
            continue;

        if (v.left + VEC <= v.width) {
            store_vector(out, at, sums[y]);
            continue;
        }

        float lanes[VEC];
        STORE(sums[y], lanes);
#pragma unroll
        for (int k = 0; k < VEC; k++)
            if (v.left + k < v.width)
                out[at + k] = lanes[k];
    }
}

#if TILE
/* Fills the work-group's tile and points the view at it; false if this local size needs more room.
 */
INLINE bool load_tile(view *v, local float *tile)
{
    const int x0 = get_local_id(0) * VEC;
    const int y0 = get_local_id(1) * ROWS;
    const int pitch = get_local_size(0) * VEC + 2 * RADIUS;
    const int rows = get_local_size(1) * ROWS + 2 * RADIUS;
    if (rows * pitch > TILE_FLOATS)
        return false;

    const uint items = get_local_size(0) * get_local_size(1);
    const uint item = get_local_id(1) * get_local_size(0) + get_local_id(0);
    int x = item % pitch;
    int y = item / pitch;

#pragma unroll 4
    for (int at = item; at < rows * pitch; at += items) {
        const size_t row = within(v->top - y0 - RADIUS + y, v->height);
        tile[at] = v->in[row * v->width + within(v->left - x0 - RADIUS + x, v->width)];

        x += items % pitch;
        y += items / pitch + (x >= pitch);
        x -= x >= pitch ? pitch : 0;
    }

    v->tile = tile + y0 * pitch + x0;
    v->pitch = pitch;
    return true;
}
#endif

kernel void convolution_fast(global const float *restrict in, global float *restrict out,
                             constant float *mask, int width, int height)
{
    view v = {CLAMPED, in, width, height, get_global_id(0) * VEC, get_global_id(1) * ROWS};

#if TILE
    local float tile[TILE_FLOATS];
    const bool unclamped = load_tile(&v, tile);
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    const bool unclamped = v.left >= RADIUS + SLACK && v.left - RADIUS + LINE_ROOM <= width &&
                           width % (ALIGNED == 1 ? 4 : 1) == 0;
#endif
    if (v.left >= width || v.top >= height)
        return;

    pixels sums[ROWS];
    if (unclamped) {
        v.route = TILE ? TILED : ALIGNED ? QUADS : VECTORS;
        convolve(sums, v, mask);
    } else {
        convolve(sums, v, mask);
    }
    store(out, sums, v);
}
