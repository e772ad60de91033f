/* A layer that makes the driver lie and fail, as these variables say:
 *
 *   FAULT_GPU=NAME          devices with NAME in their name claim to be GPUs
 *   FAULT_NO_BYTE_STORES=1  those keep one byte in four of a kernel's second argument
 *   FAULT_NO_IMAGES=1       no device has images
 *   FAULT_KERNEL_LIMIT=N    kernels report that limit
 *   FAULT_REFUSE_ABOVE=N    larger groups are refused
 *   FAULT_TIMER=KIND        events take no time ("zero"), end before they start ("backwards"), take
 *                           an hour ("long") or a nanosecond ("short")
 *   FAULT_TIMER_X=N         but only those of groups that are N wide
 */
#include "tests/programs/small_layer.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static cl_mem second_argument;
static size_t last_width;

static size_t number(const char *variable)
{
    const char *text = getenv(variable);

    return text ? strtoul(text, NULL, 10) : 0;
}

static bool is_gpu(cl_device_id device)
{
    const char *part = getenv("FAULT_GPU");
    char name[256] = "";

    next.clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    return part && strstr(name, part);
}

static bool is_the_workers_own(cl_kernel kernel)
{
    char name[256] = "";

    next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    return strcmp(name, "differ") == 0;
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                              size_t *size_ret)
{
    cl_int status = next.clGetDeviceInfo(device, name, size, value, size_ret);
    if (status != CL_SUCCESS || !value)
        return status;

    if (name == CL_DEVICE_TYPE && is_gpu(device))
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (name == CL_DEVICE_IMAGE_SUPPORT && number("FAULT_NO_IMAGES"))
        *(cl_bool *)value = CL_FALSE;
    if (name == CL_DEVICE_EXTENSIONS && is_gpu(device) && number("FAULT_NO_BYTE_STORES"))
        *(char *)value = '\0';
    return status;
}

static cl_int get_work_group_info(cl_kernel kernel, cl_device_id device,
                                  cl_kernel_work_group_info name, size_t size, void *value,
                                  size_t *size_ret)
{
    if (name != CL_KERNEL_WORK_GROUP_SIZE || !value || !number("FAULT_KERNEL_LIMIT"))
        return next.clGetKernelWorkGroupInfo(kernel, device, name, size, value, size_ret);

    *(size_t *)value = number("FAULT_KERNEL_LIMIT");
    return CL_SUCCESS;
}

static cl_int set_kernel_arg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    if (index == 1 && value && size == sizeof(cl_mem) && !is_the_workers_own(kernel))
        second_argument = *(const cl_mem *)value;
    return next.clSetKernelArg(kernel, index, size, value);
}

static void lose_bytes(cl_command_queue queue)
{
    cl_device_id device;
    next.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    if (!is_gpu(device))
        return;

    size_t size = 0;
    next.clGetMemObjectInfo(second_argument, CL_MEM_SIZE, sizeof size, &size, NULL);
    unsigned char *bytes = next.clEnqueueMapBuffer(
        queue, second_argument, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, NULL);
    for (size_t i = 0; i < size; i++)
        bytes[i] = i % 4 ? 0 : bytes[i];
    next.clEnqueueUnmapMemObject(queue, second_argument, bytes, 0, NULL, NULL);
}

static cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dims,
                             const size_t *offset, const size_t *global, const size_t *local,
                             cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    size_t items = 1;
    for (cl_uint d = 0; local && d < dims; d++)
        items *= local[d];
    if (number("FAULT_REFUSE_ABOVE") && items > number("FAULT_REFUSE_ABOVE"))
        return CL_OUT_OF_RESOURCES;

    last_width = local ? local[0] : 0;
    cl_int status = next.clEnqueueNDRangeKernel(queue, kernel, dims, offset, global, local,
                                                wait_count, wait_list, event);
    if (status == CL_SUCCESS && number("FAULT_NO_BYTE_STORES") && !is_the_workers_own(kernel))
        lose_bytes(queue);
    return status;
}

static cl_int get_profiling_info(cl_event event, cl_profiling_info name, size_t size, void *value,
                                 size_t *size_ret)
{
    const char *lie = getenv("FAULT_TIMER");
    if (!lie || name != CL_PROFILING_COMMAND_END ||
        (number("FAULT_TIMER_X") && last_width != number("FAULT_TIMER_X")))
        return next.clGetEventProfilingInfo(event, name, size, value, size_ret);

    cl_int status =
        next.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, size, value, size_ret);
    *(cl_ulong *)value += strcmp(lie, "backwards") == 0 ? -1000
                          : strcmp(lie, "long") == 0    ? 3600000000000
                                                        : strcmp(lie, "short") == 0;
    return status;
}

void install_hooks(cl_icd_dispatch *table)
{
    table->clGetDeviceInfo = get_device_info;
    table->clGetKernelWorkGroupInfo = get_work_group_info;
    table->clSetKernelArg = set_kernel_arg;
    table->clEnqueueNDRangeKernel = enqueue_kernel;
    table->clGetEventProfilingInfo = get_profiling_info;
}
