/* Follows programs from their creation to their release, and identifies each build. */
#include "layer/programs.h"

#include "core/source.h"
#include "layer/layer.h"
#include "layer/query.h"
#include "lookup/lookup.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool keeps_binaries;

static void free_function(program_function *function)
{
    lookup_free(function->answers);
    free(function->name);
    free(function);
}

/* Forgets all that a new build replaces. */
static void clear_build(program_build *build)
{
    for (program_function *function = build->functions, *next; function; function = next) {
        next = function->next;
        free_function(function);
    }
    free(build->code.options);
    free(build->code.working_folder);

    build->functions = NULL;
    build->code.options = NULL;
    build->code.working_folder = NULL;
}

static void free_program(void *entry)
{
    program_entry *program = entry;

    for (size_t i = 0; i < program->build_count; i++) {
        clear_build(&program->builds[i]);
        free(program->builds[i].code.binary);
    }
    free(program);
}

static handle_table programs = {.destroy = free_program};

static program_entry *track(cl_program handle, const cl_device_id *devices, size_t device_count)
{
    program_entry *program = calloc(1, sizeof *program + device_count * sizeof(program_build));
    if (!program)
        return NULL;

    program->build_count = device_count;
    for (size_t i = 0; i < device_count; i++)
        program->builds[i].device = devices[i];
    return handles_add(&programs, handle, &program->entry) ? program : NULL;
}

static cl_program CL_API_CALL create_with_source(cl_context context, cl_uint count,
                                                 const char **strings, const size_t *lengths,
                                                 cl_int *status)
{
    cl_program handle =
        layer_next.clCreateProgramWithSource(context, count, strings, lengths, status);
    if (!handle)
        return NULL;

    size_t size_bytes;
    cl_device_id *devices = query_program(&size_bytes, handle, CL_PROGRAM_DEVICES);
    if (devices)
        track(handle, devices, size_bytes / sizeof *devices);
    free(devices);
    return handle;
}

static cl_program CL_API_CALL create_with_binary(cl_context context, cl_uint device_count,
                                                 const cl_device_id *devices, const size_t *lengths,
                                                 const unsigned char **binaries,
                                                 cl_int *binary_status, cl_int *status)
{
    cl_program handle = layer_next.clCreateProgramWithBinary(
        context, device_count, devices, lengths, binaries, binary_status, status);
    program_entry *program = handle ? track(handle, devices, device_count) : NULL;

    for (size_t i = 0; program && i < device_count; i++) {
        captured_program *code = &program->builds[i].code;

        code->is_binary = true;
        code->origin = identity_of_bytes(binaries[i], lengths[i]);
        code->binary_bytes = lengths[i];
        code->binary = keeps_binaries ? malloc(lengths[i]) : NULL;
        if (code->binary)
            memcpy(code->binary, binaries[i], lengths[i]);
    }
    return handle;
}

/* Included files are read now, as the compiler is about to: later they may have changed. */
static bool identify_source(captured_program *code, cl_program handle, const char *options)
{
    size_t size_bytes;
    char *text = query_program(&size_bytes, handle, CL_PROGRAM_SOURCE);
    bool known = text && source_identity_with_includes(&code->origin, text, strlen(text), NULL,
                                                       options, NULL) == 0;

    if (known && !identity_equal(code->origin, source_identity(text, strlen(text))))
        code->working_folder = getcwd(NULL, 0);
    free(text);
    return known;
}

static bool is_listed(cl_device_id device, const cl_device_id *devices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (devices[i] == device)
            return true;
    return false;
}

/* The build is noted beforehand, since its callback may already create and launch kernels. */
static cl_int CL_API_CALL build_program(cl_program handle, cl_uint device_count,
                                        const cl_device_id *devices, const char *options,
                                        void(CL_CALLBACK *notify)(cl_program, void *), void *user)
{
    program_entry *program = handles_find(&programs, handle);
    const char *words = options ? options : "";

    /* The driver refuses to build a program that has kernels. */
    for (size_t i = 0; program && program->kernel_count == 0 && i < program->build_count; i++) {
        program_build *build = &program->builds[i];
        if (devices && !is_listed(build->device, devices, device_count))
            continue;

        clear_build(build);
        if (build->code.is_binary || identify_source(&build->code, handle, words))
            build->code.options = text_copy(words);
    }
    return layer_next.clBuildProgram(handle, device_count, devices, options, notify, user);
}

static cl_int CL_API_CALL retain_program(cl_program handle)
{
    handles_retain(&programs, handle);
    return layer_next.clRetainProgram(handle);
}

static cl_int CL_API_CALL release_program(cl_program handle)
{
    handles_release(&programs, handle);
    return layer_next.clReleaseProgram(handle);
}

void programs_install(opencl_api *table, bool keep_binaries)
{
    keeps_binaries = keep_binaries;
    table->clCreateProgramWithSource = create_with_source;
    table->clCreateProgramWithBinary = create_with_binary;
    table->clBuildProgram = build_program;
    table->clRetainProgram = retain_program;
    table->clReleaseProgram = release_program;
}

program_entry *programs_attach(cl_program handle)
{
    program_entry *program = handles_retain(&programs, handle);

    if (program)
        program->kernel_count++;
    return program;
}

void programs_detach(program_entry *program)
{
    if (!program)
        return;

    program->kernel_count--;
    handles_release(&programs, program->entry.handle);
}

static program_build *build_for(program_entry *program, cl_device_id device)
{
    for (size_t i = 0; program && i < program->build_count; i++)
        if (program->builds[i].device == device && program->builds[i].code.options)
            return &program->builds[i];
    return NULL;
}

const program_build *programs_build(cl_program handle, cl_device_id device)
{
    return build_for(handles_find(&programs, handle), device);
}

/* Threads that race here add one function twice, which is harmless. */
static program_function *add_function(program_build *build, const char *name)
{
    program_function *function = calloc(1, sizeof *function);
    if (!function)
        return NULL;

    function->build = build;
    function->name = text_copy(name);
    if (!function->name || device_describe(&function->device, &layer_next, build->device, NULL) ||
        source_kernel_identity(&function->kernel, build->code.origin, name, build->code.options,
                               NULL)) {
        free_function(function);
        return NULL;
    }

    function->next = build->functions;
    while (!atomic_compare_exchange_weak(&build->functions, &function->next, function))
        continue;
    return function;
}

program_function *programs_function(program_entry *program, cl_kernel kernel, cl_device_id device)
{
    program_build *build = build_for(program, device);
    function_name name;
    if (!build || !query_function_name(&name, kernel))
        return NULL;

    for (program_function *function = build->functions; function; function = function->next)
        if (strcmp(function->name, name.chars) == 0)
            return function;
    return add_function(build, name.chars);
}
