/* Asks the compiler about the types whose names do not tell what they are, through types.cl. */
#include "measure/types.h"

#include "measure/program.h"
#include "measure/signature.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CODES_PER_SCALAR = 32 };

/* As types.cl writes it. */
typedef struct {
    cl_uint size_bytes;
    cl_uint code;
} probed_type;

/* Sets the element of each argument whose type's name tells it. Lists the others for types.cl. */
static void list_unknown_types(FILE *list, element_type elements[PROFILE_MAX_ARGS],
                               cl_kernel kernel)
{
    signature_arg arg;

    for (cl_uint i = 0; i < PROFILE_MAX_ARGS && signature_read_arg(&arg, kernel, i); i++) {
        const char *type = strcmp(arg.type, "void") == 0 ? "uchar" : arg.type;

        if (arg.kind != ARG_IMAGE && arg.kind != ARG_SAMPLER && !element_parse(&elements[i], type))
            fprintf(list, " WGTUNE_TYPE(%u, %s)", i, type);
    }
}

/* Releases the program. */
static int run_probe(probed_type types[PROFILE_MAX_ARGS], cl_program program,
                     const device_context *context, error_text *error)
{
    const size_t size_bytes = PROFILE_MAX_ARGS * sizeof *types;
    const size_t one = 1;
    cl_kernel kernel = clCreateKernel(program, "wgtune_types", NULL);
    cl_mem buffer = clCreateBuffer(context->context, CL_MEM_COPY_HOST_PTR, size_bytes, types, NULL);

    cl_int status = clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    if (status == CL_SUCCESS)
        status = clEnqueueNDRangeKernel(context->queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status = clEnqueueReadBuffer(context->queue, buffer, CL_TRUE, 0, size_bytes, types, 0, NULL,
                                     NULL);

    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    return opencl_check(status, "ask for the sizes of the kernel's types", error);
}

static int build_probe(cl_program *out, const device_context *context,
                       const profile_program *source, const char *defines, const char *list,
                       error_text *error)
{
    profile_program probe = program_embedded("tuner/measure/types.cl", NULL);
    char *after = text_format("#define WGTUNE_TYPES%s\n%s", list, probe.code.data);
    int code = after ? program_build(out, context, source, defines, NULL, after, error)
                     : error_no_memory(error);

    free(after);
    return code;
}

static element_type probed_element(probed_type type)
{
    size_t lanes = type.code % CODES_PER_SCALAR;

    if (type.code == 0)
        return (element_type){SCALAR_UCHAR, type.size_bytes, type.size_bytes, true};
    return (element_type){type.code / CODES_PER_SCALAR, lanes, lanes == 3 ? 4 : lanes, false};
}

int types_resolve(element_type out[PROFILE_MAX_ARGS], cl_kernel kernel,
                  const device_context *context, const profile_program *source, const char *defines,
                  error_text *error)
{
    probed_type types[PROFILE_MAX_ARGS] = {{0}};
    char *list = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&list, &length);

    if (!stream)
        return error_no_memory(error);

    memset(out, 0, PROFILE_MAX_ARGS * sizeof *out);
    list_unknown_types(stream, out, kernel);
    fclose(stream);

    int code = 0;
    if (length > 0 && !source->is_binary) {
        cl_program program;

        code = build_probe(&program, context, source, defines, list, error);
        if (code == 0)
            code = run_probe(types, program, context, error);
    }

    for (size_t i = 0; i < PROFILE_MAX_ARGS; i++) {
        if (types[i].size_bytes > 0)
            out[i] = probed_element(types[i]);
    }

    free(list);
    return code;
}
