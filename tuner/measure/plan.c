/* Works out a candidate's range and its needs for memory. */
#include "measure/plan.h"

#include "measure/job_data.h"

#include <unistd.h>

/* A buffer has an initial and a trusted copy beside it, and the host has both too. */
enum { DEVICE_COPIES = 3, HOST_COPIES = 2, GUARD_ROOM_BYTES = 1 << 20 };

int plan_limits(launch_limits *out, const profile *p, profile_point at,
                const launch_limits *kernel_limits, error_text *error)
{
    int code = 0;

    *out = *kernel_limits;
    for (size_t i = 0; i < p->arg_count && code == 0; i++) {
        arg_layout layout = {0};

        if (p->args[i].kind == ARG_LOCAL)
            code = profile_arg_layout(&layout, p, i, at, error);
        if (__builtin_add_overflow(out->local_bytes, layout.size_bytes, &out->local_bytes))
            out->local_bytes = UINT64_MAX;
    }
    return code;
}

int plan_launch(launch_plan *out, const profile *p, shape size, candidate c,
                const launch_limits *kernel_limits, error_text *error)
{
    int code = profile_range(&out->range, p, plan_point(size, c), error);
    if (code != 0)
        return code;

    out->global = launch_global(out->range, c.local, c.mode);
    return plan_limits(&out->limits, p, plan_point(size, c), kernel_limits, error);
}

static int too_large(const profile *p, shape size, const char *what, double needed_bytes,
                     const char *limit, double limit_bytes, error_text *error)
{
    return error_set(error, WGTUNE_ERROR_INPUT, "%s at %s is too large: %s needs %s, and %s %s",
                     p->name, shape_text(size).chars, what, text_bytes(needed_bytes).chars, limit,
                     text_bytes(limit_bytes).chars);
}

int plan_check_memory(uint64_t *total_bytes, const profile *p, profile_point at,
                      const device_entry *device, error_text *error)
{
    *total_bytes = 0;
    for (size_t i = 0; i < p->arg_count; i++) {
        arg_layout layout = {0};

        int code = arg_has_storage(&p->args[i]) ? profile_arg_layout(&layout, p, i, at, error) : 0;
        if (code != 0)
            return code;
        if ((double)layout.size_bytes + GUARD_ROOM_BYTES > (double)device->max_buffer_bytes)
            return too_large(p, at.size, "one buffer", (double)layout.size_bytes,
                             "the device's memory allows", (double)device->max_buffer_bytes, error);
        *total_bytes += layout.size_bytes;
    }

    double host_bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (DEVICE_COPIES * (double)*total_bytes > (double)device->memory_bytes)
        return too_large(p, at.size, "measuring it", DEVICE_COPIES * (double)*total_bytes,
                         "the device's memory is", (double)device->memory_bytes, error);
    if (HOST_COPIES * (double)*total_bytes > host_bytes)
        return too_large(p, at.size, "checking it", HOST_COPIES * (double)*total_bytes,
                         "the host's memory is", host_bytes, error);
    return 0;
}
