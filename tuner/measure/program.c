/* Builds programs and makes kernels. */
#include "measure/program.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern const embedded_file embedded_measure[];

profile_program program_embedded(const char *path, const char *function)
{
    const embedded_file *file = embedded_find(embedded_measure, path);

    return (profile_program){
        .path = (char *)path,
        .code = {(char *)file->data, file->size_bytes},
        .function = (char *)function,
        .options = "",
    };
}

static cl_program create(const device_context *context, const profile_program *source,
                         const char *before, const char *after, cl_int *status)
{
    if (source->is_binary) {
        const unsigned char *binary = (const unsigned char *)source->code.data;

        return clCreateProgramWithBinary(context->context, 1, &context->device->id,
                                         &source->code.size_bytes, &binary, NULL, status);
    }

    /* The directive makes the log name the user's file and lines, not the driver's copy. */
    const char *name = basename(source->path);
    char directive[NAME_MAX + 16];
    snprintf(directive, sizeof directive, "\n#line 1 \"%.*s\"\n",
             (int)strcspn(name, "\"\\?\r\n") % NAME_MAX, name);

    const char *texts[] = {before ? before : "\n", directive, source->code.data, "\n", after};
    return clCreateProgramWithSource(context->context, after ? 5 : 4, texts, NULL, status);
}

static int refused(cl_program program, const device_context *context, const profile_program *source,
                   cl_int status, error_text *error)
{
    cl_device_id device = context->device->id;
    size_t length = 0;

    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &length);
    char *log = calloc(length + 1, 1);
    if (!log)
        return error_no_memory(error);

    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, length, log, NULL);
    for (length = strlen(log); length > 0 && log[length - 1] == '\n'; length--)
        log[length - 1] = '\0';

    error_write(error, "%s does not build (%s)%s%s", source->path, opencl_status_name(status),
                length ? ":\n" : "", log);
    free(log);
    return WGTUNE_ERROR_INPUT;
}

int program_build(cl_program *out, const device_context *context, const profile_program *source,
                  const char *defines, const char *before, const char *after, error_text *error)
{
    /* Drivers disagree on quoting in options, so a folder with spaces is reached by entering it. */
    if (source->folder && chdir(source->folder) != 0)
        return error_set(error, WGTUNE_ERROR_INPUT, "cannot enter the folder %s", source->folder);

    cl_int status;
    *out = create(context, source, before, after, &status);
    if (status != CL_SUCCESS)
        return error_set(error, WGTUNE_ERROR_INPUT, "the driver cannot load %s: %s", source->path,
                         opencl_status_name(status));

    char *options =
        text_format("%s %s %s -cl-kernel-arg-info %s", source->folder ? "-I." : "", source->options,
                    defines, context->device->has_images ? "" : "-DWGTUNE_NO_IMAGES");
    int code = options ? 0 : error_no_memory(error);
    if (code == 0)
        status = clBuildProgram(*out, 1, &context->device->id, options, NULL, NULL);
    if (status != CL_SUCCESS)
        code = refused(*out, context, source, status, error);

    free(options);
    if (code != 0)
        clReleaseProgram(*out);
    return code;
}

int program_function(cl_kernel *out, cl_program program, const char *path, const char *function,
                     error_text *error)
{
    cl_int status;

    *out = clCreateKernel(program, function, &status);
    if (status != CL_INVALID_KERNEL_NAME)
        return opencl_check(status, "create the kernel", error);

    char names[KERNEL_NAMES_BYTES] = "";
    clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names - 1, names, NULL);
    return error_set(error, WGTUNE_ERROR_INPUT, "%s has no kernel \"%s\"; it has: %s", path,
                     function, names[0] ? names : "none");
}

int program_kernel(cl_kernel *out, const device_context *context, const profile_program *source,
                   const char *defines, error_text *error)
{
    cl_program program;
    int code = program_build(&program, context, source, defines, NULL, NULL, error);
    if (code != 0)
        return code;

    code = program_function(out, program, source->path, source->function, error);
    clReleaseProgram(program);
    return code;
}
