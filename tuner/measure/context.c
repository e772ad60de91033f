/* Opens a device. */
#include "measure/context.h"

#include "measure/process.h"

int context_open(device_context *out, const device_entry *device, error_text *error)
{
    *out = (device_context){.device = device};

    /* Guard bands would hide bad accesses from Oclgrind, whose reports the user has come for. */
    out->checks_bounds = text_contains(device->platform, "Oclgrind");
    if (out->checks_bounds)
        process_show_log();

    cl_int status;
    out->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &status);
    if (status == CL_SUCCESS)
        out->queue =
            clCreateCommandQueue(out->context, device->id, CL_QUEUE_PROFILING_ENABLE, &status);
    return opencl_check(status, "open the device", error);
}
