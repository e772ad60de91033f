/* Lists the devices, and chooses among them. */
#include "measure/devices.h"

#include "core/array.h"
#include "measure/process.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 32, DRIVER_START_TIMEOUT_S = 120 };

static bool has_extension(cl_device_id id, const char *name)
{
    static char extensions[1 << 16];

    return clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL) ==
               CL_SUCCESS &&
           strstr(extensions, name);
}

/* All CPU devices run on the same cores. A driver without UUIDs leaves the model alone. */
static identity location_of(const device_entry *device)
{
    cl_uchar uuid[CL_UUID_SIZE_KHR] = {0};

    if (device->info.kind == DEVICE_CPU)
        return identity_of_bytes("cpu", 3);
    if (has_extension(device->id, "cl_khr_device_uuid"))
        clGetDeviceInfo(device->id, CL_DEVICE_UUID_KHR, sizeof uuid, uuid, NULL);
    return identity_extend(device->info.model, uuid, sizeof uuid);
}

static bool describe(device_entry *out, cl_platform_id platform, cl_device_id id)
{
    *out = (device_entry){.id = id};

    const struct {
        cl_device_info name;
        size_t size_bytes;
        void *value;
    } properties[] = {
        {CL_DEVICE_GLOBAL_MEM_SIZE, sizeof out->memory_bytes, &out->memory_bytes},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof out->max_buffer_bytes, &out->max_buffer_bytes},
        {CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof out->alignment_bits, &out->alignment_bits},
        {CL_DEVICE_IMAGE_SUPPORT, sizeof out->has_images, &out->has_images},
    };
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        if (clGetDeviceInfo(id, properties[i].name, properties[i].size_bytes, properties[i].value,
                            NULL) != CL_SUCCESS)
            return false;
    if (device_describe(&out->info, &opencl_loader, id, NULL) != 0)
        return false;

    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof out->platform - 1, out->platform, NULL);
    out->has_byte_stores = has_extension(id, "cl_khr_byte_addressable_store");
    out->location = location_of(out);
    return true;
}

/* A platform that has no devices or is broken must not hide the others. */
static void add_platform(device_list *list, cl_platform_id platform)
{
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;

    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && i < MAX_DEVICES && list->count < MAX_DEVICES; i++)
        if (describe(&list->items[list->count], platform, ids[i]))
            list->count++;
}

int devices_list(device_list *out, error_text *error)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;

    out->count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS)
        count = 0;
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++)
        add_platform(out, platforms[i]);

    if (out->count > 0)
        return 0;
    if (!devices_miss_nvidia(error, out))
        error_write(error, "install your GPU's OpenCL driver, or PoCL to use the CPU: "
                           "sudo apt install pocl-opencl-icd");
    return error_wrap(error, WGTUNE_ERROR_OPENCL, "no OpenCL device; ");
}

static int list_task(void *result, void *context, error_text *error)
{
    (void)context;
    return devices_list(result, error);
}

int devices_find(device_list *out, error_text *error)
{
    return process_call(out, sizeof *out, list_task, NULL, DRIVER_START_TIMEOUT_S, error);
}

static int no_such_device(const device_list *list, const char *wanted, error_text *error)
{
    if (devices_miss_nvidia(error, list))
        error_prepend(error, "; ");
    else
        error_write(error, "%s", "");

    for (size_t i = list->count; i-- > 0;)
        error_prepend(error, "%s %zu (%s)", i ? "," : "", i, list->items[i].info.name);
    return error_wrap(error, WGTUNE_ERROR_INPUT, "no device matches \"%s\"; there is", wanted);
}

static bool has_model(const device_choice *choice, const device_list *list, identity model)
{
    for (size_t i = 0; i < choice->count; i++)
        if (identity_equal(list->items[choice->index[i]].info.model, model))
            return true;
    return false;
}

int devices_choose(device_choice *out, const device_list *list, const char *wanted,
                   error_text *error)
{
    *out = (device_choice){0};

    /* A longer number is a part of a name, as in "4090". */
    bool is_number = wanted && wanted[strspn(wanted, "0123456789")] == '\0';
    if (is_number && strlen(wanted) <= 2) {
        out->index[out->count++] = strtoul(wanted, NULL, 10);
        return out->index[0] < list->count ? 0 : no_such_device(list, wanted, error);
    }

    for (size_t i = 0; i < list->count; i++) {
        const device_info *device = &list->items[i].info;

        if (device_matches(device, wanted ? wanted : "gpu") && !has_model(out, list, device->model))
            out->index[out->count++] = i;
    }

    if (wanted && out->count == 0)
        return no_such_device(list, wanted, error);
    if (!wanted || !text_is(wanted, "all"))
        out->count = 1;
    return 0;
}

int devices_choose_one(size_t *out, const device_list *list, const char *wanted, error_text *error)
{
    device_choice choice;
    int code = devices_choose(&choice, list, wanted, error);

    *out = choice.index[0];
    if (code == 0 && choice.count > 1)
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "\"%s\" selects %zu devices, but this takes one; see `wgtune devices`",
                         wanted, choice.count);
    return code;
}
