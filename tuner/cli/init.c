/* wgtune init: writes a first profile for a kernel. */
#include "init/init.h"
#include "cli/command.h"
#include "profile/print.h"
#include "profile/profile.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A profile's paths start from its own folder, which is known only if the output goes to a file.
 * The path is relative if the source lies in or below that folder, and else absolute. */
static const char *path_from_output(const char *source)
{
    char *output = realpath("/proc/self/fd/1", NULL);
    const char *slash = output ? strrchr(output, '/') : NULL;
    size_t folder_length = slash ? (size_t)(slash - output) + 1 : 0;
    bool is_inside = slash && strncmp(source, output, folder_length) == 0;

    free(output);
    return is_inside ? source + folder_length : source;
}

/* Free `*out` even if this fails. */
static int macro_options(char **out, const arguments *args, error_text *error)
{
    *out = text_copy("");

    for (size_t i = 0; *out && i < args->setting_count; i++) {
        const char *setting = args->settings[i];
        if (strpbrk(setting, " \t\n\""))
            return error_set(error, WGTUNE_ERROR_INPUT,
                             "--set takes NAME=VALUE without spaces or quotes, not \"%s\"",
                             setting);

        char *longer = text_format("%s%s-D%s", *out, i ? " " : "", setting);
        free(*out);
        *out = longer;
    }
    return *out ? 0 : error_no_memory(error);
}

static int write_profile(const arguments *args, error_text *error)
{
    const char *path = args->operands[0];
    char *folder = profile_folder_of(path);
    if (!folder)
        return error_set(error, WGTUNE_ERROR_INPUT, "%s: %s", path, strerror(errno));

    char *absolute = text_format("%s/%s", folder, basename(path));
    char *options = NULL;
    cJSON *json = NULL;
    int code = absolute ? macro_options(&options, args, error) : error_no_memory(error);

    if (code == 0) {
        init_request request = {.path = path,
                                .path_in_profile = path_from_output(absolute),
                                .function = args->kernel,
                                .options = options,
                                .device = args->device,
                                .sizes = args->sizes,
                                .size_count = args->size_count,
                                .note = say};

        code = init_profile(&json, &request, error);
    }
    if (code == 0)
        profile_print(stdout, json);

    cJSON_Delete(json);
    free(options);
    free(absolute);
    free(folder);
    return code;
}

const command command_init = {
    .name = "init",
    .operands = "FILE.cl",
    .min_operands = 1,
    .max_operands = 1,
    .options = TAKES(KERNEL) | TAKES(SIZE) | TAKES(SET) | TAKES(DEVICE),
    .summary = "write a first profile for a kernel",
    .details = "The profile goes to standard output, and what was guessed to standard error.\n"
               "The kernel is launched on a CPU device, if there is one, to measure its buffers\n"
               "and to test padding. Here --set defines a macro that the source needs.\n\n"
               "Examples:\n"
               "  wgtune init blur.cl > blur.json\n"
               "  wgtune init filters.cl --kernel sobel --size 1920x1080 > sobel.json\n"
               "  wgtune init matmul.cl --set TILE=16 --set REAL=float > matmul.json\n",
    .run = write_profile,
};
