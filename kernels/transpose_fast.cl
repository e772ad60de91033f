/* A transpose that moves BLOCK x BLOCK floats per work-item. It is right at any local size, over a
 * range of at least ceil(width / BLOCK) across and ceil(height / BLOCK) down.
 *
 * BLOCK  2, 4, 8 or 16
 * DOWN   0: the range is across by down; 1: down by across, so that it follows the output's rows
 * TILE   0: each work-item turns its block in registers
 *        more: the work-group turns all its blocks in a tile of local memory that holds this many
 *        floats, and so reads and writes whole rows
 * PAD    floats added to each row of the tile, so that a column spreads over the memory banks */

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define INLINE static inline __attribute__((always_inline))

/* The dimensions of the range that run across and down the input. */
#define X DOWN
#define Y (1 - DOWN)

/* The slow way: for a block that the matrix's edge cuts, or a local size that suits no tile. */
static void move_singly(global const float *in, global float *out, int width, int height, int left,
                        int top)
{
    for (int x = left; x < min(left + BLOCK, width); x++)
        for (int y = top; y < min(top + BLOCK, height); y++)
            out[(size_t)x * height + y] = in[(size_t)y * width + x];
}

#if TILE

#define ELEMENTS (BLOCK * BLOCK)

/* The part of the input that a work-group moves. */
typedef struct {
    int left;
    int top;
    int columns;
    int rows;
} region;

/* A work-item keeps to one lane of the tile, and takes every `step`th element from `first` on. */
typedef struct {
    int lane;
    int first;
    int step;
} walk;

INLINE walk walk_tile(uint lanes)
{
    const uint item = get_local_id(1) * get_local_size(0) + get_local_id(0);
    const uint items = get_local_size(0) * get_local_size(1);

    return (walk){item % lanes, item / lanes, items / lanes};
}

/* The loads are clamped, not skipped: with no branch between them, they wait for memory together.
 */
INLINE void load_tile(local float *tile, global const float *in, int width, int height, region r)
{
    const walk w = walk_tile(r.columns);
    global const float *column = in + min(r.left + w.lane, width - 1);

    float values[ELEMENTS];
#pragma unroll
    for (int i = 0; i < ELEMENTS; i++)
        values[i] = column[(long)min(r.top + w.first + i * w.step, height - 1) * width];

#pragma unroll
    for (int i = 0; i < ELEMENTS; i++)
        tile[(w.first + i * w.step) * (r.columns + PAD) + w.lane] = values[i];
}

INLINE void store_tile(global float *out, local const float *tile, int width, int height, region r)
{
    const walk w = walk_tile(r.rows);
    if (r.top + w.lane >= height)
        return;

#pragma unroll
    for (int i = 0; i < ELEMENTS; i++) {
        const int x = w.first + i * w.step;
        const float value = tile[w.lane * (r.columns + PAD) + x];

        if (r.left + x < width)
            out[(long)(r.left + x) * height + r.top + w.lane] = value;
    }
}

kernel void transpose_fast(global const float *restrict in, global float *restrict out, int width,
                           int height)
{
    local float tile[TILE];

    const region r = {
        .left = (get_global_id(X) - get_local_id(X)) * BLOCK,
        .top = (get_global_id(Y) - get_local_id(Y)) * BLOCK,
        .columns = get_local_size(X) * BLOCK,
        .rows = get_local_size(Y) * BLOCK,
    };
    const bool suits = get_local_size(X) % BLOCK == 0 && get_local_size(Y) % BLOCK == 0 &&
                       (r.columns + PAD) * r.rows <= TILE;

    if (suits)
        load_tile(tile, in, width, height, r);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (suits)
        store_tile(out, tile, width, height, r);
    else
        move_singly(in, out, width, height, get_global_id(X) * BLOCK, get_global_id(Y) * BLOCK);
}

#else

typedef JOIN(float, BLOCK) block_row;

/* Dealing the even and the odd elements apart, log2(BLOCK) times, transposes the block. */
INLINE void turn(block_row rows[BLOCK])
{
#pragma unroll
    for (int pass = 1; pass < BLOCK; pass *= 2) {
        block_row dealt[BLOCK];
#pragma unroll
        for (int i = 0; i < BLOCK / 2; i++) {
            dealt[i] = (block_row)(rows[2 * i].even, rows[2 * i + 1].even);
            dealt[i + BLOCK / 2] = (block_row)(rows[2 * i].odd, rows[2 * i + 1].odd);
        }
#pragma unroll
        for (int i = 0; i < BLOCK; i++)
            rows[i] = dealt[i];
    }
}

/* GPUs split vload and vstore into single floats, so aligned rows go through vector pointers. */
INLINE void move_block(global const float *from, global float *to, size_t width, size_t height,
                       bool aligned)
{
    block_row rows[BLOCK];
#pragma unroll
    for (int i = 0; i < BLOCK; i++, from += width)
        rows[i] = aligned ? *(global const block_row *)from : JOIN(vload, BLOCK)(0, from);

    turn(rows);

#pragma unroll
    for (int i = 0; i < BLOCK; i++, to += height) {
        if (aligned)
            *(global block_row *)to = rows[i];
        else
            JOIN(vstore, BLOCK)(rows[i], 0, to);
    }
}

kernel void transpose_fast(global const float *restrict in, global float *restrict out, int width,
                           int height)
{
    const int left = get_global_id(X) * BLOCK;
    const int top = get_global_id(Y) * BLOCK;
    const size_t from = (size_t)top * width + left;
    const size_t to = (size_t)left * height + top;

    if (left + BLOCK > width || top + BLOCK > height)
        move_singly(in, out, width, height, left, top);
    else if (width % BLOCK == 0 && height % BLOCK == 0)
        move_block(in + from, out + to, width, height, true);
    else
        move_block(in + from, out + to, width, height, false);
}

#endif
