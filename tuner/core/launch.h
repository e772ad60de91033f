/* What makes a launch legal, and how a local size covers a range. The tuner, the library and the
 * layer all decide by these functions. */
#ifndef CORE_LAUNCH_H
#define CORE_LAUNCH_H

#include "core/shape.h"

#include <stdint.h>

typedef enum {
    MODE_AUTO,   /* a NULL local size */
    MODE_EXACT,  /* the local size divides the range */
    MODE_PADDED, /* the range is rounded up */
    MODE_SPLIT,  /* a body, and edge launches with offsets */
    MODE_COUNT
} launch_mode;

extern const char *const launch_mode_names[MODE_COUNT];

/* One way to run a kernel. `build` numbers the combination of parameter values. */
typedef struct {
    uint32_t build;
    launch_mode mode;
    shape local;
} candidate;

typedef struct {
    shape max_sides;
    size_t device_items;
    size_t kernel_items;
    /* NVIDIA launches sizes above the kernel's limit. Set this to try one, or to repeat one that
     * ran on this very driver. */
    bool beyond_kernel_limit;
    shape required;         /* reqd_work_group_size, with three dimensions, or none */
    size_t preferred_items; /* the warp or wavefront */
    uint64_t max_local_bytes;
    uint64_t local_bytes; /* what the launch uses: static plus arguments */
} launch_limits;

/* Drivers count a few bytes of their own as a kernel's local memory. So few hold no array with an
 * element for each work-item. */
enum { LAUNCH_NEGLIGIBLE_LOCAL_BYTES = 16 };

typedef enum {
    RULE_NONE,
    RULE_WRONG_DIMENSIONS,
    RULE_EMPTY_SIDE,
    RULE_TOO_MANY_ITEMS,
    RULE_SIDE_TOO_LONG,
    RULE_ABOVE_KERNEL_LIMIT,
    RULE_NOT_THE_REQUIRED_SIZE,
    RULE_TOO_MUCH_LOCAL_MEMORY,
    RULE_NOT_A_DIVISOR
} launch_rule;

/* The first rule that `local` (which may be auto) breaks for one launch of `global`, or RULE_NONE.
 */
launch_rule launch_broken_rule(const launch_limits *limits, shape global, shape local);

/* Says with the numbers why the launch breaks its first broken rule. */
void launch_explain(error_text *out, const launch_limits *limits, shape global, shape local);

/* The global size of a single launch over `range`; of a split launch, that of its body. */
shape launch_global(shape range, shape local, launch_mode mode);

typedef struct {
    size_t offset[SHAPE_MAX_DIMS];
    shape global;
    shape local;
} launch_piece;

enum { LAUNCH_MAX_PIECES = 1 << SHAPE_MAX_DIMS };

/* The launches that cover `range`, the body first; one unless the mode is split. An edge's local
 * size is nowhere longer than the body's. `offset` may be NULL. Returns their number. */
size_t launch_pieces(launch_piece out[LAUNCH_MAX_PIECES], const size_t *offset, shape range,
                     shape local, launch_mode mode);

#endif
