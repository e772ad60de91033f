/* Questions that several parts of the layer put to the driver. */
#ifndef LAYER_QUERY_H
#define LAYER_QUERY_H

#include "capture/tally.h"
#include "core/opencl.h"

/* A property of any size, followed by a 0; NULL on failure. Free it. */
void *query_program(size_t *size_bytes, cl_program program, cl_program_info property);

bool query_function_name(function_name *out, cl_kernel kernel);

/* NULL for an invalid queue. */
cl_device_id query_device(cl_command_queue queue);

#endif
