/* wgtune id: prints the identity under which a profile's results are stored. */
#include "cli/command.h"
#include "profile/profile.h"
#include "report/json.h"

#include <stdlib.h>
#include <string.h>

static bool pins_a_param(const profile *p, const arguments *args)
{
    for (size_t i = 0; i < args->setting_count; i++) {
        size_t length = strcspn(args->settings[i], "=");

        for (const profile_param *param = p->params; param < p->params + p->param_count; param++) {
            if (strlen(param->name) == length && !strncmp(param->name, args->settings[i], length))
                return true;
        }
    }
    return false;
}

static int pinned_build(identity *out, const profile *p, const arguments *args, error_text *error)
{
    const shape *sizes = args->sizes;
    size_t size_count = sizes ? args->size_count : profile_sizes(&sizes, p, DEVICE_GPU);
    profile_point at = {.size = size_count ? sizes[0] : SHAPE_AUTO};

    if (p->build_count > 1)
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "%zu builds are left; --set every param for one build's identity, or none "
                         "for the kernel's",
                         p->build_count);
    if (p->defines_use_local)
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "the builds depend on the local size; leave out --set for the kernel's "
                         "identity");

    char *defines = NULL;
    int code = profile_defines(&defines, p, at, error);
    if (code == 0)
        code = profile_build_identity(out, p, defines, error);

    free(defines);
    return code;
}

static int print_json(const profile *p, identity id, error_text *error)
{
    cJSON *object = cJSON_CreateObject();

    cJSON_AddStringToObject(object, "name", p->name);
    cJSON_AddStringToObject(object, "kernel", p->program.function);
    cJSON_AddStringToObject(object, "identity", id.hex);
    return json_print(stdout, object, error);
}

static int print_identity(const arguments *args, error_text *error)
{
    profile *p;
    int code = profile_load(&p, args->operands[0], args->settings, args->setting_count, error);
    if (code != 0)
        return code;

    identity id = p->kernel;
    if (pins_a_param(p, args))
        code = pinned_build(&id, p, args, error);

    if (code == 0 && args->json)
        code = print_json(p, id, error);
    else if (code == 0)
        puts(id.hex);

    profile_free(p);
    return code;
}

const command command_id = {
    .name = "id",
    .operands = "PROFILE",
    .min_operands = 1,
    .max_operands = 1,
    .options = TAKES(SET) | TAKES(SIZE) | TAKES(JSON),
    .summary = "print the identity to pass to wgtune_bind",
    .details = "The identity is a hash of the kernel's name, its source with the included files,\n"
               "and its build options. A program passes it in if it uses #include or is built\n"
               "from a binary. Where --set pins every param, it is that one build's identity.\n"
               "The profile is checked on the way, and no device is needed.\n\n"
               "Examples:\n"
               "  wgtune id blur.json\n"
               "  wgtune id matmul.json --set TILE=16\n",
    .run = print_identity,
};
