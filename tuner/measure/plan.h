/* What a profile makes of a candidate: its range, and whether it is legal. It needs no driver. */
#ifndef MEASURE_PLAN_H
#define MEASURE_PLAN_H

#include "measure/devices.h"
#include "profile/profile.h"

static inline profile_point plan_point(shape size, candidate c)
{
    return (profile_point){size, c.build, c.local};
}

/* Whether only explicit local sizes make sense, since something is computed from them. */
static inline bool plan_needs_local(const profile *p)
{
    return p->args_use_local || p->range_uses_local || p->defines_use_local;
}

/* The kernel's limits, with the local memory of its arguments added. */
int plan_limits(launch_limits *out, const profile *p, profile_point at,
                const launch_limits *kernel_limits, error_text *error);

typedef struct {
    shape range;
    shape global; /* what the limits are held against */
    launch_limits limits;
} launch_plan;

int plan_launch(launch_plan *out, const profile *p, shape size, candidate c,
                const launch_limits *kernel_limits, error_text *error);

/* Refuses a job whose buffers, with the copies that check them, exceed the device or the host. */
int plan_check_memory(uint64_t *total_bytes, const profile *p, profile_point at,
                      const device_entry *device, error_text *error);

#endif
