/* What --device, --size and --kernel select among stored runs. */
#include "cli/filter.h"

#include "measure/devices.h"

#include <string.h>

/* A longer number is a part of a name, as in "4090". */
static bool is_index(const char *device)
{
    size_t digits = strspn(device, "0123456789");

    return !device[digits] && digits <= 2;
}

int filter_from_options(run_filter *out, const arguments *args, error_text *error)
{
    static device_list present;
    size_t chosen = 0;

    *out = (run_filter){.name = args->kernel, .sizes = args->sizes, .size_count = args->size_count};
    if (!args->device || !is_index(args->device)) {
        out->device = args->device;
        return 0;
    }

    int code = devices_find(&present, error);
    if (code == 0)
        code = devices_choose_one(&chosen, &present, args->device, error);
    if (code == 0)
        out->model = present.items[chosen].info.model;
    return code;
}
