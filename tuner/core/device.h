/* What a device and a kernel on it report about themselves. */
#ifndef CORE_DEVICE_H
#define CORE_DEVICE_H

#include "core/identity.h"
#include "core/launch.h"
#include "core/opencl.h"

typedef enum { DEVICE_CPU, DEVICE_GPU, DEVICE_OTHER, DEVICE_KIND_COUNT } device_kind;

extern const char *const device_kind_names[DEVICE_KIND_COUNT];

enum { DEVICE_TEXT_BYTES = 256 };

/* Plain data, so it can cross a pipe. */
typedef struct {
    /* Of the vendor, name, compute units and work-group limits: cards of one model share it. */
    identity model;
    char vendor[DEVICE_TEXT_BYTES];
    char name[DEVICE_TEXT_BYTES];
    char driver[DEVICE_TEXT_BYTES];
    device_kind kind;
    uint32_t compute_units;
    size_t max_items;
    shape max_sides;
    uint64_t local_bytes;
} device_info;

int device_describe(device_info *out, const opencl_api *cl, cl_device_id device, error_text *error);

/* The limits that hold for any kernel on the device. */
launch_limits device_limits(const device_info *device);

/* The limits of one kernel. `local_bytes` includes the local arguments that are set. */
int device_kernel_limits(launch_limits *out, const opencl_api *cl, const device_info *info,
                         cl_device_id device, cl_kernel kernel, error_text *error);

/* Whether `wanted`, which is "cpu", "gpu", "all" or a part of a name, selects the device. */
bool device_matches(const device_info *device, const char *wanted);

#endif
