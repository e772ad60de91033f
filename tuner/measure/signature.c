/* Reads a kernel's signature, and holds a profile against it. */
#include "measure/signature.h"

#include <string.h>

static arg_kind kind_of(const char *type, cl_kernel_arg_address_qualifier address,
                        cl_kernel_arg_access_qualifier access)
{
    if (access != CL_KERNEL_ARG_ACCESS_NONE)
        return ARG_IMAGE;
    if (strcmp(type, "sampler_t") == 0)
        return ARG_SAMPLER;
    if (address == CL_KERNEL_ARG_ADDRESS_LOCAL)
        return ARG_LOCAL;
    return address == CL_KERNEL_ARG_ADDRESS_PRIVATE ? ARG_VALUE : ARG_BUFFER;
}

bool signature_read_arg(signature_arg *out, cl_kernel kernel, cl_uint index)
{
    cl_kernel_arg_address_qualifier address;
    cl_kernel_arg_access_qualifier access;
    cl_kernel_arg_type_qualifier qualifiers;

    *out = (signature_arg){0};
    if (clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof out->name, out->name, NULL) ||
        clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof out->type, out->type,
                           NULL) ||
        clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof address, &address,
                           NULL) ||
        clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access,
                           NULL) ||
        clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers,
                           &qualifiers, NULL))
        return false;

    out->type[strcspn(out->type, "*")] = '\0';
    out->kind = kind_of(out->type, address, access);
    out->read_only = (qualifiers & CL_KERNEL_ARG_TYPE_CONST) ||
                     address == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
                     access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
    return true;
}

static bool is_bytes(element_type type)
{
    return scalar_types[type.scalar].size_bytes == 1;
}

/* Signed and unsigned are alike to the driver. */
static bool same_scalar(element_type a, element_type b)
{
    return scalar_types[a.scalar].size_bytes == scalar_types[b.scalar].size_bytes &&
           scalar_types[a.scalar].is_float == scalar_types[b.scalar].is_float;
}

static bool type_fits(const profile_arg *arg, const signature_arg *declared, element_type element)
{
    if (declared->kind == ARG_IMAGE)
        return strncmp(declared->type, "image", strlen("image")) != 0 ||
               strcmp(declared->type, arg->image_dims == 3 ? "image3d_t" : "image2d_t") == 0;
    if (element.lanes == 0)
        return true;
    if (declared->kind == ARG_VALUE || (element.is_struct && arg->element.is_struct))
        return element_bytes(element) == element_bytes(arg->element) &&
               (arg->element.is_struct || element.is_struct || same_scalar(element, arg->element));
    return same_scalar(element, arg->element) || is_bytes(element) || is_bytes(arg->element);
}

static bool arg_fits(const profile_arg *arg, const signature_arg *declared, element_type element,
                     const device_entry *device)
{
    if (arg->kind == ARG_NULL)
        return declared->kind == ARG_BUFFER;

    bool as_buffer = arg->kind == ARG_VIEW || (arg->kind == ARG_IMAGE && !device->has_images);
    return declared->kind == (as_buffer ? ARG_BUFFER : arg->kind) &&
           type_fits(arg, declared, element);
}

static int mismatch(const profile *p, size_t arg, const signature_arg *declared,
                    element_type element, error_text *error)
{
    bool is_pointer = declared->kind == ARG_BUFFER || declared->kind == ARG_LOCAL;
    error_text size = {""};

    if (element.is_struct)
        error_write(&size, ", a struct of %zu bytes", element_bytes(element));
    return error_set(error, WGTUNE_ERROR_INPUT,
                     "%s: args[%zu] \"%s\": its \"type\" does not match the kernel's `%s%s %s%s`%s",
                     p->path, arg, p->args[arg].name, declared->kind == ARG_LOCAL ? "local " : "",
                     declared->type, is_pointer ? "*" : "", declared->name, size.message);
}

int signature_check(const profile *p, cl_kernel kernel, const element_type *elements,
                    const device_entry *device, error_text *error)
{
    cl_uint declared_count = 0;
    cl_int status =
        clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof declared_count, &declared_count, NULL);
    if (status != CL_SUCCESS)
        return opencl_check(status, "count the kernel's arguments", error);

    cl_uint passed = 0;
    for (size_t i = 0; i < p->arg_count; i++)
        passed += !p->args[i].hidden;
    if (passed != declared_count)
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "%s: \"args\" has %u arguments, but the kernel takes %u", p->path, passed,
                         declared_count);

    cl_uint index = 0;
    for (size_t i = 0; i < p->arg_count; i++) {
        signature_arg declared;
        if (p->args[i].hidden)
            continue;

        if (signature_read_arg(&declared, kernel, index) &&
            !arg_fits(&p->args[i], &declared, elements[index], device))
            return mismatch(p, i, &declared, elements[index], error);
        index++;
    }
    return 0;
}
