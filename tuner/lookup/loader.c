/* The public functions that reach the driver through the ICD loader. The layer leaves this out. */
#include "lookup/binding.h"
#include "lookup/named.h"

int wgtune_bind(wgtune_kernel **out, wgtune_db *db, cl_kernel kernel, cl_device_id device,
                const wgtune_bind_options *options)
{
    int code = lookup_bind(out, &opencl_loader, db, kernel, device, (identity){""}, options);

    if (code == 0 && opencl_loader.clRetainKernel(kernel) != CL_SUCCESS) {
        lookup_free(*out);
        *out = NULL;
        return WGTUNE_ERROR_OPENCL;
    }
    return code;
}

void wgtune_unbind(wgtune_kernel *kernel)
{
    if (kernel)
        opencl_loader.clReleaseKernel(kernel->kernel);
    lookup_free(kernel);
}

int wgtune_best_build(wgtune_build **out, wgtune_db *db, const char *name, cl_device_id device,
                      cl_uint dims, const size_t *size, const wgtune_bind_options *options)
{
    device_info info;
    named_request request = {.name = name, .device = &info, .options = options};
    named_answer answer;

    if (out)
        *out = NULL;
    if (!out || !db || !name || !device || !caller_size(&request.size, dims, size))
        return WGTUNE_ERROR_INPUT;

    int code = device_describe(&info, &opencl_loader, device, NULL);

    if (code == 0)
        code = named_find(&answer, db, &request);
    if (code == 0)
        *out = answer.build;
    return code;
}
