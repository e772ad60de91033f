/* The lookup over any OpenCL function table. The layer uses this, with `wgtune_open`,
 * `wgtune_lookup` and `wgtune_close`; only loader.c refers to the ICD loader. */
#ifndef LOOKUP_LOOKUP_H
#define LOOKUP_LOOKUP_H

#include "core/device.h"

/* As `wgtune_bind`, but it calls `cl`, which must outlive the result, and does not retain `kernel`.
 * `build` is the identity of a build or an alias. If it is empty, the identity comes from `options`
 * or the live program. */
int lookup_bind(wgtune_kernel **out, const opencl_api *cl, const wgtune_db *db, cl_kernel kernel,
                cl_device_id device, identity build, const wgtune_bind_options *options);

/* For a program that passes NULL: takes only results that were checked against the driver's choice,
 * and none for a kernel with local memory. Unless a workload is named, none of the kernel's may
 * stand as failed. */
int lookup_bind_for_auto(wgtune_kernel **out, const opencl_api *cl, const wgtune_db *db,
                         cl_kernel kernel, cl_device_id device, identity build,
                         const wgtune_bind_options *options);

/* Calls no driver. */
void lookup_free(wgtune_kernel *kernel);

/* False if every launch gets the fallback. */
bool lookup_has_answers(const wgtune_kernel *kernel);

/* The arguments of clEnqueueNDRangeKernel that wgtune passes on. `kernel` is the bound kernel, or
 * another of the same function and program. */
typedef struct {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dims;
    const size_t *offset;
    const size_t *size;
    cl_uint wait_count;
    const cl_event *wait_list;
} lookup_call;

/* The events of a launch's pieces, in order, all for the caller to release. The last one completes
 * after the others, and so stands for the launch. */
typedef struct {
    cl_event event[LAUNCH_MAX_PIECES];
    size_t count;
} lookup_events;

/* Whether the call's answer is a split launch, where that is allowed. */
bool lookup_would_split(const wgtune_kernel *kernel, const lookup_call *call);

/* As `wgtune_enqueue`, but it splits on any queue if `may_split`. `events` may be NULL; after a
 * failure it holds none. */
cl_int lookup_enqueue(const wgtune_kernel *kernel, const lookup_call *call, bool may_split,
                      lookup_events *events);

#endif
