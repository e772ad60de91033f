/* Trials of a kernel on a CPU device, whose buffers lie in memory that faults when touched. Each
 * runs in a child process. Buffers hold zeros, and images are not watched. */
#ifndef INIT_TRIAL_H
#define INIT_TRIAL_H

#include "profile/profile.h"

/* How far one launch went into each buffer, to the page. */
typedef struct {
    shape size;
    size_t reach_bytes[PROFILE_MAX_ARGS];
    bool before_start[PROFILE_MAX_ARGS];
} footprint;

/* Launches each of `sizes` in turn, but stops early at one that is work enough for tuning. */
int trial_footprint(footprint *out, const profile *p, size_t device, const shape *sizes,
                    size_t size_count, shape local, error_text *error);

/* Launches only the work-items that padding would add to a range of about `size`. `*touched` is the
 * first argument that they touch, or SIZE_MAX. */
int trial_padding(size_t *touched, const profile *p, size_t device, shape size, error_text *error);

#endif
