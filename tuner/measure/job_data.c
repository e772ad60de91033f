/* Makes a job's input, and runs the references that need no device. */
#include "measure/job_data.h"

#include "kernels/host.h"

#include <string.h>
#include <sys/mman.h>

static void array_free(host_array *array)
{
    if (array->data)
        munmap(array->data, array->size_bytes);
    *array = (host_array){0};
}

static int array_make(host_array *array, size_t size_bytes, error_text *error)
{
    array_free(array);

    void *data = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
        return error_no_memory(error);

    /* Faulting small pages in takes longer than filling them. */
    madvise(data, size_bytes, MADV_HUGEPAGE);
    *array = (host_array){data, size_bytes};
    return 0;
}

static int unknown_function(const profile *p, const char *kind, const char *name, error_text *error)
{
    return error_set(error, WGTUNE_ERROR_INPUT, "%s: there is no bundled %s \"%s\"", p->path, kind,
                     name);
}

static int fit_arg(job_data *data, size_t index, profile_point at, error_text *error)
{
    const profile *p = data->profile;
    arg_data *arg = &data->args[index];
    arg_layout layout;

    int code = profile_arg_layout(&layout, p, index, at, error);
    if (code != 0 ||
        (layout.size_bytes == arg->initial.size_bytes && shape_equal(layout.extent, arg->extent)))
        return code;

    arg->version++;
    arg->extent = layout.extent;
    code = array_make(&arg->initial, layout.size_bytes, error);
    if (code != 0)
        return code;

    const char *name = p->args[index].generator;
    if (!name)
        return profile_arg_data(arg->initial.data, p, index, at, error);

    host_generator *generate = host_generator_find(name);
    return generate ? generate(arg->initial.data, layout.size_bytes, p, at.size, error)
                    : unknown_function(p, "generator", name, error);
}

int job_data_fit(job_data *data, profile_point at, error_text *error)
{
    int code = 0;

    for (size_t i = 0; i < data->profile->arg_count && code == 0; i++)
        if (arg_has_storage(&data->profile->args[i]))
            code = fit_arg(data, i, at, error);
    return code;
}

int job_data_expect(arg_data *arg, const void *contents, expectation basis, error_text *error)
{
    int code = array_make(&arg->expected, arg->initial.size_bytes, error);
    if (code != 0)
        return code;

    memcpy(arg->expected.data, contents, arg->expected.size_bytes);
    arg->basis = basis;
    return 0;
}

typedef struct {
    host_call call;
    job_data *data;
} reference_call;

static arg_data *find_arg(host_call *call, const char *name, size_t size_bytes, error_text *error)
{
    job_data *data = ((reference_call *)call)->data;
    const profile *p = data->profile;

    for (size_t i = 0; i < p->arg_count; i++)
        if (strcmp(p->args[i].name, name) == 0 && data->args[i].initial.size_bytes == size_bytes)
            return &data->args[i];

    error_write(error, "%s: the reference \"%s\" needs an argument \"%s\" of %zu bytes", p->path,
                p->reference_host, name, size_bytes);
    return NULL;
}

static const void *reference_input(host_call *call, const char *name, size_t size_bytes,
                                   error_text *error)
{
    arg_data *arg = find_arg(call, name, size_bytes, error);

    return arg ? arg->initial.data : NULL;
}

static void *reference_output(host_call *call, const char *name, size_t size_bytes,
                              error_text *error)
{
    arg_data *arg = find_arg(call, name, size_bytes, error);

    if (!arg || job_data_expect(arg, arg->initial.data, EXPECT_REFERENCE, error) != 0)
        return NULL;
    return arg->expected.data;
}

static int run_host_reference(job_data *data, error_text *error)
{
    const profile *p = data->profile;
    host_reference *reference = host_reference_find(p->reference_host);
    if (!reference)
        return unknown_function(p, "reference", p->reference_host, error);

    for (size_t i = 0; i < p->arg_count; i++)
        data->args[i].basis = EXPECT_REFERENCE;

    reference_call context = {{p, data->size, reference_input, reference_output}, data};
    return reference(&context.call, error);
}

int job_data_expect_from_host(job_data *data, profile_point at, error_text *error)
{
    const profile *p = data->profile;
    int code = p->reference == REFERENCE_HOST ? run_host_reference(data, error) : 0;

    for (size_t i = 0; i < p->arg_count && code == 0; i++) {
        arg_data *arg = &data->args[i];
        if (!p->args[i].has_expected)
            continue;

        arg->basis = EXPECT_REFERENCE;
        code = array_make(&arg->expected, arg->initial.size_bytes, error);
        if (code == 0)
            code = profile_arg_expected(arg->expected.data, p, i, at, error);
    }
    return code;
}

void job_data_clear(job_data *data)
{
    for (size_t i = 0; i < PROFILE_MAX_ARGS; i++) {
        array_free(&data->args[i].initial);
        array_free(&data->args[i].expected);
    }
    *data = (job_data){0};
}
