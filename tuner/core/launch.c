/* The rules of a legal launch, and the pieces of a split one. */
#include "core/launch.h"

#include <inttypes.h>
#include <stdio.h>

const char *const launch_mode_names[MODE_COUNT] = {"auto", "exact", "padded", "split"};

static bool is_required_size(const launch_limits *limits, shape local)
{
    return !shape_is_auto(local) && shape_fits(local, limits->required) &&
           shape_fits(limits->required, local);
}

launch_rule launch_broken_rule(const launch_limits *limits, shape global, shape local)
{
    size_t items = shape_volume(local);

    if (!shape_is_auto(local) && local.dims != global.dims)
        return RULE_WRONG_DIMENSIONS;
    if (items == 0)
        return RULE_EMPTY_SIDE;
    if (items > limits->device_items)
        return RULE_TOO_MANY_ITEMS;
    if (!shape_fits(local, limits->max_sides))
        return RULE_SIDE_TOO_LONG;
    if (items > limits->kernel_items && !limits->beyond_kernel_limit)
        return RULE_ABOVE_KERNEL_LIMIT;
    if (limits->required.dims && !is_required_size(limits, local))
        return RULE_NOT_THE_REQUIRED_SIZE;
    if (limits->local_bytes > limits->max_local_bytes)
        return RULE_TOO_MUCH_LOCAL_MEMORY;
    if (!shape_divides(local, global))
        return RULE_NOT_A_DIVISOR;
    return RULE_NONE;
}

static void explain_items(error_text *out, shape local, const char *limiter, size_t limit)
{
    error_write(out, "%zu work-items; the %s allows %zu", shape_volume(local), limiter, limit);
    if (local.dims < 2)
        return;

    for (unsigned d = local.dims; d-- > 0;)
        error_prepend(out, "%zu %s ", local.side[d], d + 1 == local.dims ? "=" : "×");
}

static void explain_side(error_text *out, shape local, shape max_sides)
{
    unsigned d = 0;
    while (d + 1 < local.dims && local.side[d] <= shape_side(max_sides, d))
        d++;

    error_write(out, "%zu work-items in %c; the device allows %zu", local.side[d], "xyz"[d],
                shape_side(max_sides, d));
}

static void explain_divisor(error_text *out, shape global, shape local)
{
    unsigned d = 0;
    while (d + 1 < local.dims && global.side[d] % local.side[d] == 0)
        d++;

    error_write(out, "%zu does not divide the range's %zu in %c (it leaves %zu)", local.side[d],
                global.side[d], "xyz"[d], global.side[d] % local.side[d]);
}

void launch_explain(error_text *out, const launch_limits *limits, shape global, shape local)
{
    switch (launch_broken_rule(limits, global, local)) {
    case RULE_NONE:
        error_write(out, "it is legal");
        break;
    case RULE_WRONG_DIMENSIONS:
        error_write(out, "%s is %u-D, but the range %s is %u-D", shape_text(local).chars,
                    local.dims, shape_text(global).chars, global.dims);
        break;
    case RULE_EMPTY_SIDE:
        error_write(out, "%s has a side of 0", shape_text(local).chars);
        break;
    case RULE_TOO_MANY_ITEMS:
        explain_items(out, local, "device", limits->device_items);
        break;
    case RULE_SIDE_TOO_LONG:
        explain_side(out, local, limits->max_sides);
        break;
    case RULE_ABOVE_KERNEL_LIMIT:
        explain_items(out, local, "kernel", limits->kernel_items);
        break;
    case RULE_NOT_THE_REQUIRED_SIZE:
        error_write(out, "the kernel's reqd_work_group_size is %s",
                    shape_text(limits->required).chars);
        break;
    case RULE_TOO_MUCH_LOCAL_MEMORY:
        error_write(out, "%" PRIu64 " bytes of local memory; the device has %" PRIu64,
                    limits->local_bytes, limits->max_local_bytes);
        break;
    case RULE_NOT_A_DIVISOR:
        explain_divisor(out, global, local);
        break;
    }
}

shape launch_global(shape range, shape local, launch_mode mode)
{
    if (mode == MODE_PADDED)
        return shape_round_up(range, local);

    for (unsigned d = 0; mode == MODE_SPLIT && d < range.dims; d++)
        range.side[d] -= range.side[d] % shape_side(local, d);
    return range;
}

size_t launch_pieces(launch_piece out[LAUNCH_MAX_PIECES], const size_t *offset, shape range,
                     shape local, launch_mode mode)
{
    launch_piece body = {.global = launch_global(range, local, mode), .local = local};
    for (unsigned d = 0; offset && d < range.dims; d++)
        body.offset[d] = offset[d];

    if (mode != MODE_SPLIT) {
        out[0] = body;
        return 1;
    }

    /* Each bit of `edges` takes what the body leaves in one dimension. */
    size_t count = 0;
    for (unsigned edges = 0; edges < 1U << range.dims; edges++) {
        launch_piece piece = body;

        for (unsigned d = 0; d < range.dims; d++) {
            if (edges & 1U << d) {
                piece.offset[d] += body.global.side[d];
                piece.global.side[d] = range.side[d] - body.global.side[d];
                piece.local.side[d] = piece.global.side[d];
            }
        }
        if (shape_volume(piece.global) > 0)
            out[count++] = piece;
    }
    return count;
}
