/* A Hough transform in which a work-group lists its few edge pixels and then shares their votes
 * among all its work-items. Neighbouring pixels vote for much the same cells, so a work-item adds
 * up all that a cell is due and casts it with one atomic.
 *
 * `pattern` holds the votes of a lone pixel, centred in a square of 2 * (reach + MARGIN) + 1 cells
 * a side, where `reach` is the largest radius. The kernel is right at any local size, over a range
 * of at least ceil(width / SPAN) x ceil(height / SPAN) x SLICES.
 *
 * SPAN    each work-item looks for edges in SPAN x SPAN pixels
 * VEC     cells that it adds up at once, as a vector: 2, 4, 8 or 16
 * SLICES  work-groups that share the votes of the same pixels, so that a GPU has enough to do */

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

#define EDGE 255
#define MARGIN 16
#define LIST_PIXELS 1024

typedef JOIN(int, VEC) cells;

typedef struct {
    global int *votes;
    global const ushort *pattern;
    int2 size;
    int reach;
} ballot;

typedef struct {
    int2 low;
    int2 high; /* exclusive */
} box;

/* What `pixel` gives to the VEC cells from `cell` on. Cells out of its reach fall in the margin. */
static cells votes_due(ballot b, int2 pixel, int2 cell)
{
    const int middle = b.reach + MARGIN;
    const int x = clamp(cell.x - pixel.x + middle, 0, middle + b.reach + 1);
    const int y = clamp(cell.y - pixel.y + middle, 0, 2 * middle);

    return JOIN(convert_int, VEC)(JOIN(vload, VEC)(0, b.pattern + y * (2 * middle + 1) + x));
}

static void cast(ballot b, int2 cell, cells due)
{
    int lanes[VEC];
    JOIN(vstore, VEC)(due, 0, lanes);

    global int *row = b.votes + (size_t)cell.y * b.size.x;
#pragma unroll
    for (int k = 0; k < VEC; k++)
        if (lanes[k] != 0 && cell.x + k < b.size.x)
            atomic_add(&row[cell.x + k], lanes[k]);
}

/* Casts the votes of `count` pixels, all within `area`, for every `step`th vector of cells. */
static void vote(ballot b, local const int2 *pixels, int count, box area, int first, int step)
{
    /* Oclgrind 21.10 miscomputes the max of a vector and a scalar. */
    const int2 low = max(area.low - b.reach, (int2)0);
    const int2 span = min(area.high + b.reach, b.size) - low;
    const int across = (span.x + VEC - 1) / VEC;

    for (int at = first; at < across * span.y; at += step) {
        const int2 cell = low + (int2)(at % across * VEC, at / across);

        cells due = 0;
        for (int i = 0; i < count; i++)
            due += votes_due(b, pixels[i], cell);
        cast(b, cell, due);
    }
}

/* The slow way, for an area with more edge pixels than the list holds. */
static void vote_alone(ballot b, int2 pixel)
{
    const int2 low = max(pixel - b.reach, (int2)0);
    const int2 high = min(pixel + b.reach + 1, b.size);

    for (int y = low.y; y < high.y; y++)
        for (int x = low.x; x < high.x; x += VEC)
            cast(b, (int2)(x, y), votes_due(b, pixel, (int2)(x, y)));
}

kernel void hough_fast(global const uchar *image, global int *votes, global const ushort *pattern,
                       int width, int height, int reach)
{
    local int2 list[LIST_PIXELS];
    local int found;

    const ballot b = {votes, pattern, (int2)(width, height), reach};
    const int2 lane = (int2)(get_local_id(0), get_local_id(1));
    const int2 lanes = (int2)(get_local_size(0), get_local_size(1));
    const int2 corner = ((int2)(get_global_id(0), get_global_id(1)) - lane) * SPAN;
    const box area = {corner, min(corner + lanes * SPAN, b.size)};
    const int slice = get_global_id(2);

    if (lane.x == 0 && lane.y == 0 && get_local_id(2) == 0)
        found = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int y = corner.y + lane.y; y < area.high.y && get_local_id(2) == 0; y += lanes.y) {
        for (int x = corner.x + lane.x; x < area.high.x; x += lanes.x) {
            if (image[(size_t)y * width + x] != EDGE)
                continue;

            const int at = atomic_inc(&found);
            if (at < LIST_PIXELS)
                list[at] = (int2)(x, y);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (found == 0 || slice >= SLICES)
        return;

    if (found <= LIST_PIXELS) {
        const int item = (slice * lanes.y + lane.y) * lanes.x + lane.x;
        vote(b, list, found, area, item, SLICES * lanes.y * lanes.x);
        return;
    }

    for (int y = corner.y + slice * lanes.y + lane.y; y < area.high.y; y += SLICES * lanes.y)
        for (int x = corner.x + lane.x; x < area.high.x; x += lanes.x)
            if (image[(size_t)y * width + x] == EDGE)
                vote_alone(b, (int2)(x, y));
}
