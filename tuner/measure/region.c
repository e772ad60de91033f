/* Compares device memory: by a kernel, so that large buffers stay on the device, or on a CPU in
 * place, which saves a build. */
#include "measure/region.h"

#include "core/array.h"
#include "measure/program.h"

#include <string.h>

enum { DIFFER_ITEMS = 1 << 20, DIFFER_ITEM_MULTIPLE = 1024 };

cl_int region_map(const void **out, const device_context *context, region r, size_t size_bytes)
{
    cl_int status;

    *out = clEnqueueMapBuffer(context->queue, r.buffer, CL_TRUE, CL_MAP_READ, r.offset_bytes,
                              size_bytes, 0, NULL, NULL, &status);
    return status;
}

void region_unmap(const device_context *context, region r, const void *mapped)
{
    if (mapped)
        clEnqueueUnmapMemObject(context->queue, r.buffer, (void *)mapped, 0, NULL, NULL);
}

static cl_int equal_on_host(bool *out, const device_context *context, region a, region b,
                            size_t size_bytes)
{
    const void *in_a = NULL;
    const void *in_b = NULL;

    cl_int status = region_map(&in_a, context, a, size_bytes);
    if (status == CL_SUCCESS)
        status = region_map(&in_b, context, b, size_bytes);
    *out = status == CL_SUCCESS && memcmp(in_a, in_b, size_bytes) == 0;

    region_unmap(context, a, in_a);
    region_unmap(context, b, in_b);
    return status;
}

static bool compares_on_host(const device_context *context)
{
    return context->device->info.kind == DEVICE_CPU || context->checks_bounds;
}

cl_int regions_prepare(device_context *context)
{
    if (context->differ_flag || compares_on_host(context))
        return CL_SUCCESS;

    profile_program source = program_embedded("tuner/measure/differ.cl", "differ");
    cl_int status = CL_BUILD_PROGRAM_FAILURE;

    if (program_kernel(&context->differ, context, &source, "", NULL) == 0)
        context->differ_flag =
            clCreateBuffer(context->context, CL_MEM_READ_WRITE, sizeof(cl_uint), NULL, &status);
    return status;
}

static cl_int equal_on_device(bool *out, device_context *context, region a, region b,
                              size_t size_bytes)
{
    cl_int status = regions_prepare(context);

    const cl_ulong numbers[] = {a.offset_bytes, b.offset_bytes, size_bytes};
    const struct {
        size_t size_bytes;
        const void *value;
    } args[] = {
        {sizeof(cl_mem), &a.buffer},     {sizeof(cl_ulong), &numbers[0]},
        {sizeof(cl_mem), &b.buffer},     {sizeof(cl_ulong), &numbers[1]},
        {sizeof(cl_ulong), &numbers[2]}, {sizeof(cl_mem), &context->differ_flag},
    };
    for (cl_uint i = 0; i < COUNT_OF(args) && status == CL_SUCCESS; i++)
        status = clSetKernelArg(context->differ, i, args[i].size_bytes, args[i].value);

    size_t items = size_bytes < DIFFER_ITEMS ? size_bytes : DIFFER_ITEMS;
    items += DIFFER_ITEM_MULTIPLE - 1 - (items - 1) % DIFFER_ITEM_MULTIPLE;

    cl_command_queue queue = context->queue;
    cl_uint flag = 0;
    if (status == CL_SUCCESS)
        status = clEnqueueFillBuffer(queue, context->differ_flag, &flag, sizeof flag, 0,
                                     sizeof flag, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status =
            clEnqueueNDRangeKernel(queue, context->differ, 1, NULL, &items, NULL, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status = clEnqueueReadBuffer(queue, context->differ_flag, CL_TRUE, 0, sizeof flag, &flag, 0,
                                     NULL, NULL);

    *out = flag == 0;
    return status;
}

cl_int regions_equal(bool *out, device_context *context, region a, region b, size_t size_bytes)
{
    if (compares_on_host(context))
        return equal_on_host(out, context, a, b, size_bytes);
    return equal_on_device(out, context, a, b, size_bytes);
}
