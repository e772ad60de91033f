/* Reads properties through the table beneath the layer. */
#include "layer/query.h"

#include "layer/layer.h"

#include <stdlib.h>

void *query_program(size_t *size_bytes, cl_program program, cl_program_info property)
{
    if (layer_next.clGetProgramInfo(program, property, 0, NULL, size_bytes) != CL_SUCCESS)
        return NULL;

    void *value = calloc(*size_bytes + 1, 1);
    if (value &&
        layer_next.clGetProgramInfo(program, property, *size_bytes, value, NULL) == CL_SUCCESS)
        return value;

    free(value);
    return NULL;
}

bool query_function_name(function_name *out, cl_kernel kernel)
{
    return layer_next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof out->chars,
                                      out->chars, NULL) == CL_SUCCESS;
}

cl_device_id query_device(cl_command_queue queue)
{
    cl_device_id device = NULL;

    layer_next.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    return device;
}
