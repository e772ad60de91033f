/* An open device, in a child process: its context and a queue that profiles. */
#ifndef MEASURE_CONTEXT_H
#define MEASURE_CONTEXT_H

#include "measure/devices.h"

typedef struct {
    const device_entry *device;
    cl_context context;
    cl_command_queue queue;
    bool checks_bounds; /* it is a simulator that reports bad accesses itself */

    /* Made by measure/region.h. */
    cl_kernel differ;
    cl_mem differ_flag;
} device_context;

/* It stays open until the child ends. `device` is borrowed. */
int context_open(device_context *out, const device_entry *device, error_text *error);

#endif
