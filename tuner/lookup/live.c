/* Asks the driver what a kernel was built from. */
#include "lookup/live.h"

#include "core/source.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const opencl_api *cl;
    cl_kernel kernel;
    cl_program program;
    cl_device_id device;
} subject;

static cl_int ask(const subject *s, cl_uint name, size_t size_bytes, void *value, size_t *needed)
{
    if (name == CL_PROGRAM_SOURCE)
        return s->cl->clGetProgramInfo(s->program, name, size_bytes, value, needed);
    if (name == CL_PROGRAM_BUILD_OPTIONS)
        return s->cl->clGetProgramBuildInfo(s->program, s->device, name, size_bytes, value, needed);
    return s->cl->clGetKernelInfo(s->kernel, name, size_bytes, value, needed);
}

static int read_text(char **out, const subject *s, cl_uint name)
{
    size_t size_bytes = 0;

    if (ask(s, name, 0, NULL, &size_bytes) != CL_SUCCESS)
        return WGTUNE_ERROR_OPENCL;

    *out = calloc(size_bytes + 1, 1);
    if (!*out)
        return WGTUNE_ERROR_MEMORY;
    return size_bytes && ask(s, name, size_bytes, *out, NULL) ? WGTUNE_ERROR_OPENCL : 0;
}

int live_read(live_program *out, const opencl_api *cl, cl_kernel kernel, cl_device_id device)
{
    subject s = {.cl = cl, .kernel = kernel, .device = device};

    *out = (live_program){0};
    if (ask(&s, CL_KERNEL_PROGRAM, sizeof(cl_program), &s.program, NULL) != CL_SUCCESS)
        return WGTUNE_ERROR_OPENCL;

    int code = read_text(&out->function, &s, CL_KERNEL_FUNCTION_NAME);

    if (code == 0)
        code = read_text(&out->source, &s, CL_PROGRAM_SOURCE);
    return code < 0 ? code : read_text(&out->options, &s, CL_PROGRAM_BUILD_OPTIONS);
}

void live_clear(live_program *live)
{
    free(live->function);
    free(live->source);
    free(live->options);
    *live = (live_program){0};
}

/* Options that cannot be parsed have no identity, which is no error. */
static int identify(identity *out, identity source, const char *function, const char *options)
{
    int code = source_kernel_identity(out, source, function, options, NULL);

    if (code < 0)
        *out = (identity){""};
    return code == WGTUNE_ERROR_MEMORY ? code : 0;
}

int live_identity(identity *out, const live_program *live)
{
    *out = (identity){""};
    if (!*live->source)
        return 0;

    identity source = source_identity(live->source, strlen(live->source));

    return identify(out, source, live->function, live->options);
}

/* Equal for options that differ only in what a build's identity ignores. */
static int identify_options(identity *out, const char *options)
{
    return identify(out, (identity){""}, "", options);
}

int live_select(identity *out, const live_program *live, const build_list *builds)
{
    identity wanted;
    identity other;
    int code = identify_options(&wanted, live->options);

    *out = (identity){""};
    if (code == 0)
        code = identify_options(&other, "");

    /* A binary is usually loaded without the options that made it, so it could be any build. */
    if (code == 0 && !*live->source && identity_equal(wanted, other)) {
        size_t same = 1;

        while (same < builds->count && identity_equal(builds->items[same].id, builds->items[0].id))
            same++;
        if (same == builds->count)
            *out = builds->items[0].id;
        return 0;
    }

    for (size_t i = 0; code == 0 && wanted.hex[0] && i < builds->count; i++) {
        code = identify_options(&other, builds->items[i].options);
        if (code == 0 && identity_equal(wanted, other))
            *out = builds->items[i].id;
    }
    return code;
}
