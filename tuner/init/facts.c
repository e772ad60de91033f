/* Asks the driver for a program's kernels, one kernel's arguments, and their types. */
#include "init/facts.h"

#include "measure/process.h"
#include "measure/program.h"
#include "measure/types.h"

#include <stdio.h>
#include <string.h>

enum { BUILD_TIMEOUT_S = 300 };

typedef struct {
    const profile_program *program;
    size_t device;
} question;

int facts_open_device(device_context *out, size_t device, error_text *error)
{
    static device_list list;

    int code = devices_list(&list, error);
    if (code == 0 && device >= list.count)
        return error_set(error, WGTUNE_ERROR_OPENCL, "the device has gone");
    return code == 0 ? context_open(out, &list.items[device], error) : code;
}

static int choose_kernel(cl_kernel *out, kernel_facts *facts, cl_program program,
                         const profile_program *source, error_text *error)
{
    char *names = facts->kernel_names;

    clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, KERNEL_NAMES_BYTES - 1, names, NULL);
    if (!*names && !source->function)
        return error_set(error, WGTUNE_ERROR_INPUT, "%s has no kernel", source->path);

    const char *name = source->function ? source->function : names;
    snprintf(facts->function, sizeof facts->function, "%.*s", (int)strcspn(name, ";"), name);

    return program_function(out, program, source->path, facts->function, error);
}

static int read_signature(kernel_facts *facts, cl_kernel kernel, const device_entry *device,
                          error_text *error)
{
    cl_uint count = 0;

    clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    if (count > PROFILE_MAX_ARGS)
        return error_set(error, WGTUNE_ERROR_INPUT, "%s has %u arguments; the limit is %d",
                         facts->function, count, PROFILE_MAX_ARGS);

    for (cl_uint i = 0; i < count; i++) {
        arg_facts *arg = &facts->args[facts->arg_count++];
        cl_kernel_arg_address_qualifier address = 0;

        if (!signature_read_arg(&arg->declared, kernel, i))
            return error_set(error, WGTUNE_ERROR_OPENCL,
                             "the driver does not describe arguments; try another --device");

        clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof address, &address,
                           NULL);
        arg->is_constant = address == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    }

    launch_limits limits;
    int code =
        device_kernel_limits(&limits, &opencl_loader, &device->info, device->id, kernel, error);
    if (code == 0)
        facts->required = limits.required;
    return code;
}

static int resolve_types(kernel_facts *facts, cl_kernel kernel, const device_context *context,
                         const profile_program *source, error_text *error)
{
    element_type elements[PROFILE_MAX_ARGS];
    int code = types_resolve(elements, kernel, context, source, "", error);

    for (size_t i = 0; i < facts->arg_count && code == 0; i++)
        facts->args[i].element = elements[i];
    return code;
}

/* The child's end releases what it makes. */
static int answer(void *result, void *context, error_text *error)
{
    const question *asked = context;
    device_context device;
    cl_program program;
    cl_kernel kernel;

    int code = facts_open_device(&device, asked->device, error);
    if (code == 0)
        code = program_build(&program, &device, asked->program, "", NULL, NULL, error);
    if (code == 0)
        code = choose_kernel(&kernel, result, program, asked->program, error);
    if (code == 0)
        code = read_signature(result, kernel, device.device, error);
    if (code == 0)
        code = resolve_types(result, kernel, &device, asked->program, error);
    return code;
}

int facts_find(kernel_facts *out, const profile_program *program, size_t device, error_text *error)
{
    memset(out, 0, sizeof *out);
    return process_call(out, sizeof *out, answer, &(question){program, device}, BUILD_TIMEOUT_S,
                        error);
}
