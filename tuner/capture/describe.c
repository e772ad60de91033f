/* Asks the driver about a launch's objects, and works out which arguments share memory. */
#include "capture/describe.h"

#include "core/array.h"

#include <stdlib.h>

/* The bytes of an allocation that a memory argument reaches. */
typedef struct {
    cl_mem object; /* NULL for other arguments */
    cl_mem root;
    cl_mem_object_type type;
    cl_mem_flags flags;
    size_t start_bytes;
    size_t size_bytes;
    size_t leader; /* the first of the arguments that it overlaps, directly or through others */
    size_t holder; /* of a leader: the manifest's buffer with the contents of them all */
} memory_span;

typedef struct {
    description *out;
    const opencl_api *cl;
    const live_launch *launch;
    memory_span *spans;
    error_text *error;
} describer;

typedef struct {
    cl_uint name;
    size_t size_bytes;
    void *value;
} property;

#define unfaithful(d, ...) error_set((d)->error, WGTUNE_ERROR_INPUT, __VA_ARGS__)

static int read_span(memory_span *span, const describer *d, cl_mem object)
{
    cl_mem parent = NULL;
    const property properties[] = {
        {CL_MEM_TYPE, sizeof span->type, &span->type},
        {CL_MEM_FLAGS, sizeof span->flags, &span->flags},
        {CL_MEM_OFFSET, sizeof span->start_bytes, &span->start_bytes},
        {CL_MEM_SIZE, sizeof span->size_bytes, &span->size_bytes},
        {CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent},
    };

    for (const property *p = properties; p < properties + COUNT_OF(properties); p++) {
        cl_int status = d->cl->clGetMemObjectInfo(object, p->name, p->size_bytes, p->value, NULL);
        if (status != CL_SUCCESS)
            return opencl_check(status, "ask about a memory object", d->error);
    }

    /* An image that was made from other memory is taken to reach all of that. */
    int code = 0;
    if (parent && span->type != CL_MEM_OBJECT_BUFFER) {
        memory_span image = *span;

        code = read_span(span, d, parent);
        span->type = image.type;
        span->flags = image.flags;
    } else {
        span->root = parent ? parent : object;
    }
    span->object = object;
    return code;
}

static bool overlap(const memory_span *a, const memory_span *b)
{
    return a->object && b->object && a->root == b->root &&
           a->start_bytes < b->start_bytes + b->size_bytes &&
           b->start_bytes < a->start_bytes + a->size_bytes;
}

static void join(memory_span *spans, size_t count, size_t a, size_t b)
{
    size_t kept = a < b ? a : b;
    size_t lost = a < b ? b : a;

    for (size_t i = 0; i < count; i++)
        if (spans[i].leader == lost)
            spans[i].leader = kept;
}

/* A profile cannot make an image share memory, which matters unless both are only read. */
static int group_overlaps(const describer *d)
{
    memory_span *spans = d->spans;

    for (size_t i = 0; i < d->launch->arg_count; i++) {
        spans[i].leader = i;

        for (size_t j = 0; j < i; j++) {
            if (!overlap(&spans[i], &spans[j]))
                continue;

            if (spans[i].type == CL_MEM_OBJECT_BUFFER && spans[j].type == CL_MEM_OBJECT_BUFFER)
                join(spans, i + 1, spans[i].leader, spans[j].leader);
            else if (!(spans[i].flags & spans[j].flags & CL_MEM_READ_ONLY))
                return unfaithful(d, "arguments %zu and %zu share the memory of an image", j, i);
        }
    }
    return 0;
}

/* The list has room, since `describe_launch` admits only half as many arguments again. */
static manifest_arg *append(const describer *d, arg_kind kind, size_t size_bytes,
                            arg_contents contents)
{
    manifest *described = &d->out->described;
    manifest_arg *arg = &described->args[described->arg_count];

    d->out->contents[described->arg_count++] = contents;
    arg->kind = kind;
    arg->size_bytes = size_bytes;
    return arg;
}

/* Appends the buffer that holds a leader and all that overlap it. It is hidden, unless the leader
 * itself covers them all. */
static bool append_holder(const describer *d, size_t index)
{
    memory_span *leader = &d->spans[index];
    size_t start_bytes = leader->start_bytes;
    size_t end_bytes = start_bytes;
    bool read_only = true;

    for (const memory_span *span = leader; span < d->spans + d->launch->arg_count; span++) {
        if (span->leader != index)
            continue;

        if (span->start_bytes < start_bytes)
            start_bytes = span->start_bytes;
        if (span->start_bytes + span->size_bytes > end_bytes)
            end_bytes = span->start_bytes + span->size_bytes;
        read_only = read_only && (span->flags & CL_MEM_READ_ONLY);
    }

    bool hidden = end_bytes - start_bytes != leader->size_bytes;
    arg_contents contents = {
        .memory = leader->root, .start_bytes = start_bytes, .read_only = read_only};

    leader->holder = d->out->described.arg_count;
    append(d, ARG_BUFFER, end_bytes - start_bytes, contents)->hidden = hidden;
    return hidden;
}

static void append_buffer(const describer *d, size_t index)
{
    const memory_span *span = &d->spans[index];
    if (span->leader == index && !append_holder(d, index))
        return;

    manifest_arg *view = append(d, ARG_VIEW, span->size_bytes, (arg_contents){0});
    view->parent = d->spans[span->leader].holder;
    view->offset_bytes = span->start_bytes - d->out->contents[view->parent].start_bytes;
}

static int append_image(const describer *d, size_t index)
{
    const memory_span *span = &d->spans[index];
    if (span->type != CL_MEM_OBJECT_IMAGE2D && span->type != CL_MEM_OBJECT_IMAGE3D)
        return unfaithful(d, "argument %zu is a 1-D image or an image array", index);

    arg_contents contents = {.memory = span->object, .read_only = span->flags & CL_MEM_READ_ONLY};
    manifest_arg *image = append(d, ARG_IMAGE, 0, contents);
    size_t sides[SHAPE_MAX_DIMS];
    size_t pixel_bytes;
    const property properties[] = {
        {CL_IMAGE_FORMAT, sizeof image->format, &image->format},
        {CL_IMAGE_ELEMENT_SIZE, sizeof pixel_bytes, &pixel_bytes},
        {CL_IMAGE_WIDTH, sizeof sides[0], &sides[0]},
        {CL_IMAGE_HEIGHT, sizeof sides[1], &sides[1]},
        {CL_IMAGE_DEPTH, sizeof sides[2], &sides[2]},
    };

    for (const property *p = properties; p < properties + COUNT_OF(properties); p++) {
        cl_int status = d->cl->clGetImageInfo(span->object, p->name, p->size_bytes, p->value, NULL);
        if (status != CL_SUCCESS)
            return opencl_check(status, "ask about an image", d->error);
    }

    image->extent = shape_of(span->type == CL_MEM_OBJECT_IMAGE2D ? 2 : 3, sides);
    image->size_bytes = shape_volume(image->extent) * pixel_bytes;
    return 0;
}

static int append_sampler(const describer *d, cl_sampler object)
{
    manifest_arg *sampler = append(d, ARG_SAMPLER, 0, (arg_contents){0});
    const property properties[] = {
        {CL_SAMPLER_NORMALIZED_COORDS, sizeof sampler->normalized, &sampler->normalized},
        {CL_SAMPLER_ADDRESSING_MODE, sizeof sampler->addressing, &sampler->addressing},
        {CL_SAMPLER_FILTER_MODE, sizeof sampler->filter, &sampler->filter},
    };

    for (const property *p = properties; p < properties + COUNT_OF(properties); p++) {
        cl_int status = d->cl->clGetSamplerInfo(object, p->name, p->size_bytes, p->value, NULL);
        if (status != CL_SUCCESS)
            return opencl_check(status, "ask about a sampler", d->error);
    }
    return 0;
}

static int append_arg(const describer *d, size_t index)
{
    const live_arg *arg = &d->launch->args[index];

    switch (arg->kind) {
    case LIVE_VALUE:
        append(d, ARG_VALUE, arg->size_bytes, (arg_contents){.value = arg->value});
        return 0;
    case LIVE_LOCAL:
        d->out->described.uses_local_memory = true;
        append(d, ARG_LOCAL, arg->size_bytes, (arg_contents){0});
        return 0;
    case LIVE_NULL:
        append(d, ARG_NULL, 0, (arg_contents){0});
        return 0;
    case LIVE_SAMPLER:
        return append_sampler(d, live_handle(arg));
    case LIVE_MEMORY:
        if (d->spans[index].type != CL_MEM_OBJECT_BUFFER)
            return append_image(d, index);
        append_buffer(d, index);
        return 0;
    default:
        return unfaithful(d, "argument %zu was not set through clSetKernelArg", index);
    }
}

static int append_args(const describer *d)
{
    const live_launch *launch = d->launch;
    manifest *described = &d->out->described;
    int code = 0;

    for (size_t i = 0; code == 0 && i < launch->arg_count; i++)
        if (launch->args[i].kind == LIVE_MEMORY)
            code = read_span(&d->spans[i], d, live_handle(&launch->args[i]));
    if (code == 0)
        code = group_overlaps(d);

    for (cl_uint i = 0; code == 0 && i < launch->arg_count; i++) {
        code = append_arg(d, i);

        /* Most programs are built without this knowledge, and the type then stays empty. */
        if (code == 0)
            d->cl->clGetKernelArgInfo(launch->kernel, i, CL_KERNEL_ARG_TYPE_NAME,
                                      MANIFEST_NAME_BYTES - 1,
                                      described->args[described->arg_count - 1].type, NULL);
    }
    return code;
}

/* Refuses launches where another local size is impossible or cannot be shown to be safe. */
static int check_freedom(const describer *d)
{
    const live_launch *launch = d->launch;
    manifest *described = &d->out->described;
    launch_limits limits;
    int code = device_kernel_limits(&limits, d->cl, launch->device_info, launch->device,
                                    launch->kernel, d->error);
    if (code != 0)
        return code;

    if (limits.local_bytes > LAUNCH_NEGLIGIBLE_LOCAL_BYTES)
        described->uses_local_memory = true;

    /* Drivers before OpenCL 2.0 refuse the question, and have no such variables. */
    size_t variable_bytes = 0;
    d->cl->clGetProgramBuildInfo(launch->program, launch->device,
                                 CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, sizeof variable_bytes,
                                 &variable_bytes, NULL);

    if (variable_bytes > 0)
        return unfaithful(d, "its program keeps state in global variables");
    if (shape_volume(launch->range) <= 1)
        return unfaithful(d, "it has a single work-item, or none");
    if (!shape_is_auto(limits.required))
        return unfaithful(d, "the kernel requires the size %s", shape_text(limits.required).chars);
    if (described->uses_local_memory && shape_is_auto(launch->local))
        return unfaithful(d, "its local memory may be too small for any size but the driver's");
    return 0;
}

int describe_launch(description *out, const opencl_api *cl, const live_launch *launch,
                    error_text *error)
{
    /* Each hidden buffer holds at least two arguments. */
    const size_t max_args = PROFILE_MAX_ARGS * 2 / 3;
    describer d = {out, cl, launch, NULL, error};
    if (launch->arg_count > max_args)
        return unfaithful(&d, "it has more than %zu arguments", max_args);

    d.spans = calloc(max_args, sizeof *d.spans);
    if (!d.spans)
        return error_no_memory(error);

    out->described.origin = launch->code->origin;
    out->described.is_binary = launch->code->is_binary;
    memcpy(out->described.offset, launch->offset, sizeof launch->offset);

    int code = append_args(&d);
    if (code == 0)
        code = check_freedom(&d);
    free(d.spans);
    return code;
}
