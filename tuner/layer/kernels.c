/* Follows kernel objects from their creation to their release. */
#include "layer/kernels.h"

#include "core/array.h"
#include "layer/layer.h"

#include <stdlib.h>
#include <string.h>

static void free_kernel(void *entry)
{
    kernel_entry *kernel = entry;

    for (size_t i = 0; i < kernel->arg_count; i++)
        free(kernel->args[i].value);
    free(kernel->args);
    programs_detach(kernel->program);
    free(kernel);
}

static handle_table kernels = {.destroy = free_kernel};

static kernel_entry *track(cl_kernel handle, cl_program program)
{
    kernel_entry *kernel = handle ? calloc(1, sizeof *kernel) : NULL;
    if (!kernel)
        return NULL;

    kernel->program = programs_attach(program);
    return handles_add(&kernels, handle, &kernel->entry) ? kernel : NULL;
}

static cl_kernel CL_API_CALL create_kernel(cl_program program, const char *name, cl_int *status)
{
    cl_kernel handle = layer_next.clCreateKernel(program, name, status);

    track(handle, program);
    return handle;
}

static cl_int CL_API_CALL create_kernels(cl_program program, cl_uint room, cl_kernel *handles,
                                         cl_uint *count_out)
{
    if (!handles)
        return layer_next.clCreateKernelsInProgram(program, room, handles, count_out);

    cl_uint own_count = 0;
    cl_uint *count = count_out ? count_out : &own_count;
    cl_int status = layer_next.clCreateKernelsInProgram(program, room, handles, count);

    for (cl_uint i = 0; status == CL_SUCCESS && i < *count; i++)
        track(handles[i], program);
    return status;
}

static cl_kernel CL_API_CALL clone_kernel(cl_kernel source_handle, cl_int *status)
{
    cl_kernel handle = layer_next.clCloneKernel(source_handle, status);
    const kernel_entry *source = kernels_find(source_handle);
    if (!source)
        return handle;

    kernel_entry *clone =
        track(handle, source->program ? (cl_program)source->program->entry.handle : NULL);
    if (!clone)
        return handle;

    clone->has_local_argument = source->has_local_argument;
    clone->obstacle = source->obstacle;
    for (size_t i = 0; i < source->arg_count; i++)
        kernels_keep_arg(clone, i, source->args[i]);
    return handle;
}

static cl_int CL_API_CALL retain_kernel(cl_kernel handle)
{
    handles_retain(&kernels, handle);
    return layer_next.clRetainKernel(handle);
}

static cl_int CL_API_CALL release_kernel(cl_kernel handle)
{
    handles_release(&kernels, handle);
    return layer_next.clReleaseKernel(handle);
}

void kernels_install(opencl_api *table)
{
    table->clCreateKernel = create_kernel;
    table->clCreateKernelsInProgram = create_kernels;
    table->clCloneKernel = clone_kernel;
    table->clRetainKernel = retain_kernel;
    table->clReleaseKernel = release_kernel;
}

kernel_entry *kernels_find(cl_kernel kernel)
{
    return handles_find(&kernels, kernel);
}

program_function *kernels_function(kernel_entry *kernel, cl_device_id device)
{
    program_function *function = kernel->function;
    if (function && function->build->device == device)
        return function;

    function = programs_function(kernel->program, (cl_kernel)kernel->entry.handle, device);
    kernel->function = function;
    return function;
}

void kernels_keep_arg(kernel_entry *kernel, size_t index, live_arg arg)
{
    while (kernel->arg_count <= index && array_append(kernel->args, kernel->arg_count))
        continue;

    void *copy = arg.value ? malloc(arg.size_bytes) : NULL;
    if (kernel->arg_count <= index || (arg.value && !copy)) {
        kernel->obstacle = "memory ran out";
        free(copy);
        return;
    }

    if (copy)
        memcpy(copy, arg.value, arg.size_bytes);
    free(kernel->args[index].value);
    arg.value = copy;
    kernel->args[index] = arg;
}
