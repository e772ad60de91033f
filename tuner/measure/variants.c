/* Builds each variant of a kernel once, and asks the compiler whether it may be split. */
#include "measure/variants.h"

#include "measure/program.h"
#include "measure/signature.h"
#include "measure/types.h"

#include <stdlib.h>
#include <string.h>

static void forget(variant *built)
{
    if (built->kernel)
        clReleaseKernel(built->kernel);
    free(built->defines);
    *built = (variant){0};
}

void variants_clear(variants *all)
{
    for (size_t i = 0; i < VARIANTS_KEPT && i < all->made; i++)
        forget(&all->kept[i]);
    all->made = 0;
}

static int build(variant *built, bool is_first, const device_context *context, const profile *p,
                 error_text *error)
{
    const device_entry *device = context->device;

    /* Some of NVIDIA's drivers cache a build by its text and options, and miss a changed header. */
    char *options = text_format("%s -DWGTUNE_SOURCE=%s", built->defines, p->source.hex);
    if (!options)
        return error_no_memory(error);

    program_kernel(&built->kernel, context, built->source, options, &built->failure);
    free(options);
    if (!built->kernel)
        return 0;

    /* Types cost a build where there are typedefs, so only the first variant's are checked. */
    element_type elements[PROFILE_MAX_ARGS] = {{0}};
    if (is_first)
        types_resolve(elements, built->kernel, context, built->source, built->defines, NULL);

    int code = signature_check(p, built->kernel, elements, device, error);
    if (code == 0)
        code = device_kernel_limits(&built->limits, &opencl_loader, &device->info, device->id,
                                    built->kernel, error);
    if (code != 0)
        forget(built);
    else
        built->limits.beyond_kernel_limit = true;
    return code;
}

int variants_get(variant **out, variants *all, const device_context *context, const profile *p,
                 const profile_program *source, profile_point at, error_text *error)
{
    char *defines;
    int code = profile_defines(&defines, p, at, error);
    if (code != 0)
        return code;

    for (*out = all->kept; *out < all->kept + VARIANTS_KEPT && *out < all->kept + all->made;
         ++*out) {
        if ((*out)->source == source && strcmp((*out)->defines, defines) == 0) {
            free(defines);
            return 0;
        }
    }

    *out = &all->kept[all->made++ % VARIANTS_KEPT];
    forget(*out);
    (*out)->source = source;
    (*out)->defines = defines;
    return build(*out, all->made == 1, context, p, error);
}

static bool builds_when_poisoned(const device_context *context, const profile_program *source,
                                 const char *defines)
{
    profile_program poison = program_embedded("tuner/measure/split_poison.cl", NULL);
    cl_program program;

    if (program_build(&program, context, source, defines, poison.code.data, NULL, NULL) != 0)
        return false;
    clReleaseProgram(program);
    return true;
}

/* Vendors' built-ins are too many to poison one by one, but their names give them away. */
static bool names_a_vendor_builtin(const char *code)
{
    return strstr(code, "sub_group") || strstr(code, "__nvvm_") ||
           strstr(code, "__builtin_amdgcn_");
}

static bool survives_poison(const variant *built, const device_context *context,
                            const char *defines)
{
    profile_program canary = program_embedded("tuner/measure/split_canary.cl", NULL);

    /* A simulator would show the user the errors of these builds. */
    return !context->checks_bounds && !built->source->is_binary && !built->limits.required.dims &&
           !names_a_vendor_builtin(built->source->code.data) &&
           builds_when_poisoned(context, built->source, defines) &&
           !builds_when_poisoned(context, &canary, "");
}

bool variant_can_split(variant *built, const device_context *context)
{
    if (built->split == SPLIT_UNKNOWN)
        built->split = survives_poison(built, context, built->defines) ? SPLIT_SAFE : SPLIT_UNSAFE;
    return built->split == SPLIT_SAFE;
}

bool variant_is_group_blind(const variant *built, const device_context *context)
{
    char *defines = text_format("%s -DWGTUNE_MAY_SEE_RANGE", built->defines);
    bool blind = defines && survives_poison(built, context, defines);

    free(defines);
    return blind;
}
