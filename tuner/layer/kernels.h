/* The kernel objects that the application holds. */
#ifndef LAYER_KERNELS_H
#define LAYER_KERNELS_H

#include "layer/programs.h"

typedef struct {
    handle_entry entry;
    program_entry *program;               /* or NULL */
    _Atomic(program_function *) function; /* on the device of the latest launch */
    bool has_local_argument;              /* known only while running */

    /* Kept only while recording. */
    live_arg *args;
    size_t arg_count;
    const char *obstacle; /* why its launches cannot be captured, or NULL */
} kernel_entry;

kernel_entry *kernels_find(cl_kernel kernel);

/* NULL if the kernel's program has no identity on that device. */
program_function *kernels_function(kernel_entry *kernel, cl_device_id device);

/* Remembers a copy of an argument's value, which is NULL for local memory and null buffers. */
void kernels_keep_arg(kernel_entry *kernel, size_t index, live_arg arg);

#endif
