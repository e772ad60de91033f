/* wgtune devices: lists the OpenCL devices. */
#include "measure/devices.h"
#include "cli/command.h"
#include "report/json.h"

static cJSON *device_json(const device_entry *device, size_t index, bool is_default)
{
    const device_info *info = &device->info;
    cJSON *object = cJSON_CreateObject();

    cJSON_AddNumberToObject(object, "index", (double)index);
    cJSON_AddStringToObject(object, "name", info->name);
    cJSON_AddStringToObject(object, "type", device_kind_names[info->kind]);
    cJSON_AddStringToObject(object, "vendor", info->vendor);
    cJSON_AddStringToObject(object, "platform", device->platform);
    cJSON_AddStringToObject(object, "driver", info->driver);
    cJSON_AddNumberToObject(object, "compute_units", info->compute_units);
    cJSON_AddNumberToObject(object, "max_work_group_size", (double)info->max_items);
    cJSON_AddItemToObject(object, "max_work_item_sizes", json_shape(info->max_sides));
    cJSON_AddNumberToObject(object, "memory_bytes", (double)device->memory_bytes);
    cJSON_AddNumberToObject(object, "local_memory_bytes", (double)info->local_bytes);
    cJSON_AddBoolToObject(object, "images", device->has_images != CL_FALSE);
    cJSON_AddBoolToObject(object, "default", is_default);
    return object;
}

static void print_device(device_entry device, size_t index, bool is_default)
{
    device_info *info = &device.info;

    text_make_printable(info->name, false);
    text_make_printable(info->driver, false);
    text_make_printable(device.platform, false);

    printf("%-2zu %s%s\n", index, info->name, is_default ? "  (default)" : "");
    printf("   %s, %s, driver %s\n", device_kind_names[info->kind], device.platform, info->driver);
    printf("   %u compute units, %s of memory, %s local%s\n", info->compute_units,
           text_bytes((double)device.memory_bytes).chars,
           text_bytes((double)info->local_bytes).chars, device.has_images ? "" : ", no images");
    printf("   work-groups of up to %zu items, with sides up to %s\n", info->max_items,
           shape_text(info->max_sides).chars);
}

static int list_devices(const arguments *args, error_text *error)
{
    static device_list list;
    size_t chosen = 0;

    int code = devices_find(&list, error);
    if (code == 0)
        code = devices_choose_one(&chosen, &list, NULL, error);
    if (code != 0)
        return code;

    error_text advice;
    if (devices_miss_nvidia(&advice, &list))
        say("%s", advice.message);

    cJSON *array = args->json ? cJSON_CreateArray() : NULL;
    for (size_t i = 0; i < list.count; i++) {
        if (args->json)
            cJSON_AddItemToArray(array, device_json(&list.items[i], i, i == chosen));
        else
            print_device(list.items[i], i, i == chosen);
    }
    return args->json ? json_print(stdout, array, error) : EXIT_DONE;
}

const command command_devices = {
    .name = "devices",
    .operands = "",
    .options = TAKES(JSON),
    .summary = "list the OpenCL devices and their limits",
    .details = "Other commands take a device's index, or a part of its name, as --device. Their\n"
               "default is the first GPU, or else the first device.\n\n"
               "Examples:\n"
               "  wgtune devices\n"
               "  wgtune devices --json\n",
    .run = list_devices,
};
