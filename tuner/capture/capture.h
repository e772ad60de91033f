/* Captures one launch of a running program: its code, its arguments and the memory that it finds.
 * An error's message is the reason why the launch cannot be captured faithfully. */
#ifndef CAPTURE_CAPTURE_H
#define CAPTURE_CAPTURE_H

#include "capture/tally.h"

#include <string.h>

/* What a program was built from, for one device. */
typedef struct {
    identity origin; /* of the source with its includes, or of the binary */
    char *options;
    char *working_folder; /* at the build of a source that includes files; else NULL */
    bool is_binary;
    unsigned char *binary;
    size_t binary_bytes;
} captured_program;

typedef enum { LIVE_UNSET, LIVE_VALUE, LIVE_MEMORY, LIVE_SAMPLER, LIVE_LOCAL, LIVE_NULL } live_kind;

/* What was passed to clSetKernelArg. */
typedef struct {
    live_kind kind;
    size_t size_bytes;
    void *value;
} live_arg;

static inline void *live_handle(const live_arg *arg)
{
    void *handle;

    memcpy(&handle, arg->value, sizeof handle);
    return handle;
}

typedef struct {
    cl_command_queue queue;
    cl_device_id device;
    const device_info *device_info;
    cl_program program;
    const captured_program *code;
    cl_kernel kernel;
    const live_arg *args;
    size_t arg_count;
    size_t offset[SHAPE_MAX_DIMS];
    shape range;
    shape local;
    unsigned patience_s; /* the longest that a wait for the device may take */
} live_launch;

typedef struct capture capture;

/* Writes the variant's files under `folder`. All that the launch waits for must have finished. */
int capture_begin(capture **out, const opencl_api *cl, const live_launch *launch, tally *counts,
                  const tally_variant *variant, const char *folder, error_text *error);

/* Waits for the launch, and fails unless it changed memory: on data that already equals its output,
 * a size that computes nothing would pass every check. */
int capture_check_effect(capture *taken, error_text *error);

/* Without `keep`, the files are removed. */
void capture_end(capture *taken, bool keep);

#endif
