/* Asks the driver about devices and about kernels on them. */
#include "core/device.h"

#include "core/array.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

const char *const device_kind_names[DEVICE_KIND_COUNT] = {"cpu", "gpu", "other"};

/* Far more than any driver's names and dimensions need. */
enum { PROPERTY_TEXT_BYTES = 2048, MAX_REPORTED_DIMS = 32 };

typedef struct {
    cl_uint name;
    size_t size_bytes;
    void *value;
} property;

/* Some drivers pad their names with spaces. */
static void copy_trimmed(char out[DEVICE_TEXT_BYTES], const char *text)
{
    text += strspn(text, " ");

    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    snprintf(out, DEVICE_TEXT_BYTES, "%.*s", (int)length, text);
}

/* Memory sizes are left out: they differ between cards of one model, and between drivers. */
static identity model_of(const device_info *device)
{
    char key[3 * DEVICE_TEXT_BYTES];
    int length =
        snprintf(key, sizeof key, "%s\n%s\n%u\n%zu\n%s", device->vendor, device->name,
                 device->compute_units, device->max_items, shape_text(device->max_sides).chars);

    return identity_of_bytes(key, (size_t)length);
}

int device_describe(device_info *out, const opencl_api *cl, cl_device_id device, error_text *error)
{
    char texts[3][PROPERTY_TEXT_BYTES] = {{0}};
    size_t sides[MAX_REPORTED_DIMS] = {1, 1, 1};
    cl_device_type type = 0;
    const property properties[] = {
        {CL_DEVICE_VENDOR, PROPERTY_TEXT_BYTES - 1, texts[0]},
        {CL_DEVICE_NAME, PROPERTY_TEXT_BYTES - 1, texts[1]},
        {CL_DRIVER_VERSION, PROPERTY_TEXT_BYTES - 1, texts[2]},
        {CL_DEVICE_TYPE, sizeof type, &type},
        {CL_DEVICE_MAX_COMPUTE_UNITS, sizeof out->compute_units, &out->compute_units},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof out->max_items, &out->max_items},
        {CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sides, sides},
        {CL_DEVICE_LOCAL_MEM_SIZE, sizeof out->local_bytes, &out->local_bytes},
    };

    memset(out, 0, sizeof *out);
    for (const property *p = properties; p < properties + COUNT_OF(properties); p++) {
        cl_int status = cl->clGetDeviceInfo(device, p->name, p->size_bytes, p->value, NULL);
        if (status != CL_SUCCESS)
            return opencl_check(status, "read the device's properties", error);
    }

    copy_trimmed(out->vendor, texts[0]);
    copy_trimmed(out->name, texts[1]);
    copy_trimmed(out->driver, texts[2]);
    out->kind = type & CL_DEVICE_TYPE_GPU   ? DEVICE_GPU
                : type & CL_DEVICE_TYPE_CPU ? DEVICE_CPU
                                            : DEVICE_OTHER;
    out->max_sides = shape_of(SHAPE_MAX_DIMS, sides);
    out->model = model_of(out);
    return 0;
}

launch_limits device_limits(const device_info *device)
{
    return (launch_limits){
        .max_sides = device->max_sides,
        .device_items = device->max_items,
        .kernel_items = device->max_items,
        .max_local_bytes = device->local_bytes,
    };
}

int device_kernel_limits(launch_limits *out, const opencl_api *cl, const device_info *info,
                         cl_device_id device, cl_kernel kernel, error_text *error)
{
    size_t required[SHAPE_MAX_DIMS] = {0};
    const property properties[] = {
        {CL_KERNEL_WORK_GROUP_SIZE, sizeof out->kernel_items, &out->kernel_items},
        {CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required},
        {CL_KERNEL_LOCAL_MEM_SIZE, sizeof out->local_bytes, &out->local_bytes},
        {CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof out->preferred_items,
         &out->preferred_items},
    };

    *out = device_limits(info);
    for (const property *p = properties; p < properties + COUNT_OF(properties); p++) {
        cl_int status =
            cl->clGetKernelWorkGroupInfo(kernel, device, p->name, p->size_bytes, p->value, NULL);
        if (status != CL_SUCCESS)
            return opencl_check(status, "read the kernel's limits", error);
    }

    if (required[0] != 0)
        out->required = shape_of(SHAPE_MAX_DIMS, required);
    return 0;
}

bool device_matches(const device_info *device, const char *wanted)
{
    for (device_kind kind = DEVICE_CPU; kind <= DEVICE_GPU; kind++)
        if (text_is(wanted, device_kind_names[kind]))
            return device->kind == kind;

    return text_is(wanted, "all") || text_contains(device->name, wanted);
}
