/* The candidates of a workload: every legal size of every build that the constraints allow. */
#ifndef TUNE_SPACE_H
#define TUNE_SPACE_H

#include "measure/plan.h"

enum { SPACE_MAX_CANDIDATES = 16 << 20 };

#define SPACE_NONE SIZE_MAX

typedef struct {
    const profile *profile;
    shape size;
    unsigned modes; /* the set that is wanted */

    /* Sorted by build, local size and mode, if the builds are added in order. */
    candidate *candidates;
    size_t count;
    bool constrained; /* a constraint has excluded a size */
} space;

/* The mode of one launch of `local`: exact if it divides the range, or else padded if that is among
 * `modes`. Otherwise it is exact, and breaks a rule. */
int space_single(candidate *out, const space *s, uint32_t build, shape local, error_text *error);

/* Whether the rules and the constraints allow the candidate; if not, `reason` (or NULL) says why.
 */
int space_allows(bool *out, error_text *reason, const space *s, candidate c,
                 const launch_limits *limits, error_text *error);

/* Adds the sizes of one build. With `with_auto` it also adds auto, unless a constraint excludes a
 * size, which the driver might then choose. */
int space_add_build(space *s, uint32_t build, const launch_limits *limits, bool with_auto,
                    error_text *error);

/* Adds one candidate in its place, unless it is there. */
int space_insert(space *s, candidate c, error_text *error);

void space_clear(space *s);

/* These give a position, or SPACE_NONE. */
size_t space_find(const space *s, candidate c);

/* The build's size that is most like `target`, among those in `modes`. */
size_t space_nearest(const space *s, uint32_t build, shape target, unsigned modes);

/* A plausible size of the build whose padding overruns the range in every dimension. */
size_t space_padding_probe(const space *s, uint32_t build);

/* The sizes that programmers write without thinking: 16x16 and 8x8 in two dimensions. */
enum { CUSTOMARY_COUNT = 2 };
shape space_customary(unsigned dims, size_t which);

#endif
