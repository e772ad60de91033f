/* Tells what each argument is. Drivers describe arguments only for programs that ask for it, so a
 * value counts as a memory object or a sampler when it is the handle of a living one. */
#include "layer/arguments.h"

#include "layer/layer.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    handle_entry entry;
    live_kind kind;
} object_entry;

static handle_table objects = {.destroy = free};

static void *track(void *handle, live_kind kind)
{
    object_entry *object = handle ? calloc(1, sizeof *object) : NULL;

    if (object) {
        object->kind = kind;
        handles_add(&objects, handle, &object->entry);
    }
    return handle;
}

/* Defines the layer's version of an OpenCL function that creates an object. */
#define CREATOR(type, kind, name, parameters, values)                                              \
    static type CL_API_CALL tracked_##name parameters                                              \
    {                                                                                              \
        return track(layer_next.name values, kind);                                                \
    }

CREATOR(cl_mem, LIVE_MEMORY, clCreateBuffer,
        (cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status),
        (context, flags, size, host, status))
CREATOR(cl_mem, LIVE_MEMORY, clCreateBufferWithProperties,
        (cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
         void *host, cl_int *status),
        (context, properties, flags, size, host, status))
CREATOR(cl_mem, LIVE_MEMORY, clCreateSubBuffer,
        (cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type, const void *region,
         cl_int *status),
        (buffer, flags, type, region, status))
CREATOR(cl_mem, LIVE_MEMORY, clCreateImage,
        (cl_context context, cl_mem_flags flags, const cl_image_format *format,
         const cl_image_desc *image, void *host, cl_int *status),
        (context, flags, format, image, host, status))
CREATOR(cl_mem, LIVE_MEMORY, clCreateImageWithProperties,
        (cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
         const cl_image_format *format, const cl_image_desc *image, void *host, cl_int *status),
        (context, properties, flags, format, image, host, status))
CREATOR(cl_mem, LIVE_MEMORY, clCreateImage2D,
        (cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
         size_t height, size_t pitch, void *host, cl_int *status),
        (context, flags, format, width, height, pitch, host, status))
CREATOR(cl_mem, LIVE_MEMORY, clCreateImage3D,
        (cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
         size_t height, size_t depth, size_t pitch, size_t slice, void *host, cl_int *status),
        (context, flags, format, width, height, depth, pitch, slice, host, status))
CREATOR(cl_sampler, LIVE_SAMPLER, clCreateSampler,
        (cl_context context, cl_bool normalized, cl_addressing_mode addressing,
         cl_filter_mode filter, cl_int *status),
        (context, normalized, addressing, filter, status))
CREATOR(cl_sampler, LIVE_SAMPLER, clCreateSamplerWithProperties,
        (cl_context context, const cl_sampler_properties *properties, cl_int *status),
        (context, properties, status))

static cl_int CL_API_CALL retain_memory(cl_mem memory)
{
    handles_retain(&objects, memory);
    return layer_next.clRetainMemObject(memory);
}

static cl_int CL_API_CALL release_memory(cl_mem memory)
{
    handles_release(&objects, memory);
    return layer_next.clReleaseMemObject(memory);
}

static cl_int CL_API_CALL retain_sampler(cl_sampler sampler)
{
    handles_retain(&objects, sampler);
    return layer_next.clRetainSampler(sampler);
}

static cl_int CL_API_CALL release_sampler(cl_sampler sampler)
{
    handles_release(&objects, sampler);
    return layer_next.clReleaseSampler(sampler);
}

/* Whether the argument may be set to `probe_bytes` with no value. It is then set back. */
static bool takes_no_value(cl_kernel kernel, cl_uint index, const live_arg *arg, size_t probe_bytes)
{
    cl_int status = layer_next.clSetKernelArg(kernel, index, probe_bytes, NULL);

    layer_next.clSetKernelArg(kernel, index, arg->size_bytes, arg->value);
    return status == CL_SUCCESS;
}

/* A null buffer is set just like a zero, or like local memory, of a handle's size. Only local
 * memory may have any size, and only a value must be given. */
static live_kind kind_of(cl_kernel kernel, cl_uint index, const live_arg *arg)
{
    if (arg->size_bytes != sizeof(cl_mem))
        return arg->value ? LIVE_VALUE : LIVE_LOCAL;
    if (!arg->value)
        return takes_no_value(kernel, index, arg, 2 * sizeof(cl_mem)) ? LIVE_LOCAL : LIVE_NULL;
    if (!live_handle(arg))
        return takes_no_value(kernel, index, arg, sizeof(cl_mem)) ? LIVE_NULL : LIVE_VALUE;

    const object_entry *object = handles_find(&objects, live_handle(arg));
    return object ? object->kind : LIVE_VALUE;
}

static cl_int CL_API_CALL set_arg(cl_kernel handle, cl_uint index, size_t size_bytes,
                                  const void *value)
{
    cl_int status = layer_next.clSetKernelArg(handle, index, size_bytes, value);
    kernel_entry *kernel = status == CL_SUCCESS ? kernels_find(handle) : NULL;

    if (kernel) {
        live_arg arg = {.size_bytes = size_bytes, .value = (void *)value};

        arg.kind = kind_of(handle, index, &arg);
        kernels_keep_arg(kernel, index, arg);
    }
    return status;
}

static void note_shared_memory(cl_kernel handle)
{
    kernel_entry *kernel = kernels_find(handle);

    if (kernel)
        kernel->obstacle =
            "it uses shared virtual memory, whose pointers hold in this process only";
}

static cl_int CL_API_CALL set_shared_arg(cl_kernel handle, cl_uint index, const void *pointer)
{
    note_shared_memory(handle);
    return layer_next.clSetKernelArgSVMPointer(handle, index, pointer);
}

static cl_int CL_API_CALL set_exec_info(cl_kernel handle, cl_kernel_exec_info property,
                                        size_t size_bytes, const void *value)
{
    note_shared_memory(handle);
    return layer_next.clSetKernelExecInfo(handle, property, size_bytes, value);
}

void arguments_install(opencl_api *table)
{
    table->clCreateBuffer = tracked_clCreateBuffer;
    table->clCreateBufferWithProperties = tracked_clCreateBufferWithProperties;
    table->clCreateSubBuffer = tracked_clCreateSubBuffer;
    table->clCreateImage = tracked_clCreateImage;
    table->clCreateImageWithProperties = tracked_clCreateImageWithProperties;
    table->clCreateImage2D = tracked_clCreateImage2D;
    table->clCreateImage3D = tracked_clCreateImage3D;
    table->clCreateSampler = tracked_clCreateSampler;
    table->clCreateSamplerWithProperties = tracked_clCreateSamplerWithProperties;
    table->clRetainMemObject = retain_memory;
    table->clReleaseMemObject = release_memory;
    table->clRetainSampler = retain_sampler;
    table->clReleaseSampler = release_sampler;
    table->clSetKernelArg = set_arg;
    table->clSetKernelArgSVMPointer = set_shared_arg;
    table->clSetKernelExecInfo = set_exec_info;
}

static bool is_object(const live_arg *arg)
{
    return arg->kind == LIVE_MEMORY || arg->kind == LIVE_SAMPLER;
}

bool arguments_alive(const kernel_entry *kernel)
{
    for (const live_arg *arg = kernel->args; arg < kernel->args + kernel->arg_count; arg++) {
        if (!is_object(arg))
            continue;

        const object_entry *object = handles_find(&objects, live_handle(arg));
        if (!object || object->kind != arg->kind)
            return false;
    }
    return true;
}

/* Handles change from launch to launch, so a memory object counts by its size, and by the first
 * argument that is the same object. */
identity arguments_identity(const kernel_entry *kernel)
{
    identity id = {""};

    for (const live_arg *arg = kernel->args; arg < kernel->args + kernel->arg_count; arg++) {
        size_t traits[] = {arg->kind, arg->size_bytes, 0};

        if (arg->kind == LIVE_MEMORY) {
            layer_next.clGetMemObjectInfo(live_handle(arg), CL_MEM_SIZE, sizeof traits[1],
                                          &traits[1], NULL);
            while (kernel->args[traits[2]].kind != LIVE_MEMORY ||
                   live_handle(&kernel->args[traits[2]]) != live_handle(arg))
                traits[2]++;
        }

        id = arg->kind == LIVE_VALUE ? identity_extend(id, arg->value, arg->size_bytes)
                                     : identity_extend(id, traits, sizeof traits);
    }
    return id;
}
