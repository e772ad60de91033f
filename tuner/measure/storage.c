/* Allocates, restores and guards a kernel's buffers and images. */
#include "measure/storage.h"

#include "core/random.h"

#include <math.h>

/* A multiple of every device's sub-buffer alignment, and of the pattern. */
enum { BAND_BYTES = 64 << 10 };

/* A band this long is hit by any run of writes that goes on past it. */
#define MAX_BAND_BYTES(size_bytes) (2.0 * (double)(size_bytes) + (16 << 20))

static const size_t origin[SHAPE_MAX_DIMS] = {0};

static void release(cl_mem *memory)
{
    if (*memory)
        clReleaseMemObject(*memory);
    *memory = NULL;
}

void storage_clear(storage *s)
{
    release(&s->passed);
    release(&s->whole);
    release(&s->bands);
    release(&s->trusted);
    release(&s->initial);
    *s = (storage){0};
}

static cl_int allocate(cl_mem *out, const device_context *context, size_t size_bytes)
{
    cl_int status;

    release(out);
    *out = clCreateBuffer(context->context, CL_MEM_READ_WRITE, size_bytes, NULL, &status);
    return status;
}

static cl_int upload(cl_mem *out, const device_context *context, host_array array)
{
    cl_int status;

    if (context->device->info.kind == DEVICE_CPU) {
        release(out);
        *out = clCreateBuffer(context->context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR,
                              array.size_bytes, array.data, &status);
        return status;
    }

    /* CL_MEM_COPY_HOST_PTR would have the driver keep another copy on the host. */
    status = allocate(out, context, array.size_bytes);
    if (status != CL_SUCCESS)
        return status;
    return clEnqueueWriteBuffer(context->queue, *out, CL_TRUE, 0, array.size_bytes, array.data, 0,
                                NULL, NULL);
}

cl_int storage_view(cl_mem *out, const storage *s, size_t offset_bytes, size_t size_bytes)
{
    cl_buffer_region part = {s->leading_bytes + offset_bytes, size_bytes};
    cl_int status;

    *out = clCreateSubBuffer(s->whole, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &part,
                             &status);
    return status;
}

static cl_int make_image(storage *s, const device_context *context, const profile_arg *arg)
{
    cl_image_desc description = {
        .image_type = arg->image_dims == 3 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D,
        .image_width = s->extent.side[0],
        .image_height = s->extent.side[1],
        .image_depth = s->extent.side[2],
    };
    cl_int status;

    s->passed = clCreateImage(context->context, CL_MEM_READ_WRITE, &arg->image_format, &description,
                              NULL, &status);
    return status;
}

static cl_int paint(const device_context *context, cl_mem buffer, const unsigned char *pattern,
                    size_t offset_bytes, size_t size_bytes)
{
    return clEnqueueFillBuffer(context->queue, buffer, pattern, GUARD_PATTERN_BYTES, offset_bytes,
                               size_bytes, 0, NULL, NULL);
}

/* Lays `whole` out anew, with a trailing band of at least `watched_bytes`. */
static cl_int make_whole(storage *s, const device_context *context, const profile_arg *arg)
{
    s->trailing_bytes =
        s->watched_bytes > s->leading_bytes ? 2 * s->watched_bytes : s->watched_bytes;
    s->dirty = true;
    release(&s->passed);

    cl_int status =
        allocate(&s->whole, context, s->leading_bytes + s->size_bytes + s->trailing_bytes);
    if (status == CL_SUCCESS)
        status = s->extent.dims ? make_image(s, context, arg)
                                : storage_view(&s->passed, s, 0, s->size_bytes);
    if (s->leading_bytes == 0)
        return status;

    if (status == CL_SUCCESS)
        status = allocate(&s->bands, context, s->leading_bytes + s->trailing_bytes);
    if (status == CL_SUCCESS)
        status = paint(context, s->bands, s->patterns[0], 0, s->leading_bytes);
    if (status == CL_SUCCESS)
        status = paint(context, s->bands, s->patterns[1], s->leading_bytes, s->trailing_bytes);
    return status;
}

static cl_int load(storage *s, const device_context *context, const profile_arg *arg,
                   const arg_data *data, uint64_t seed)
{
    bool is_image = arg->kind == ARG_IMAGE && context->device->has_images;

    storage_clear(s);
    s->version = data->version;
    s->size_bytes = data->initial.size_bytes;
    s->leading_bytes = is_image || context->checks_bounds ? 0 : BAND_BYTES;
    if (is_image)
        s->extent = (shape){
            SHAPE_MAX_DIMS,
            {data->extent.side[0], shape_side(data->extent, 1), shape_side(data->extent, 2)}};

    for (size_t i = 0; i < sizeof s->patterns; i++)
        s->patterns[i / GUARD_PATTERN_BYTES][i % GUARD_PATTERN_BYTES] =
            (unsigned char)random_at(seed, i);
    return upload(&s->initial, context, data->initial);
}

cl_int storage_fit(storage *s, const device_context *context, const profile_arg *arg,
                   const arg_data *data, double overrun, uint64_t seed)
{
    cl_int status = s->version == data->version ? CL_SUCCESS : load(s, context, arg, data, seed);

    double room_bytes =
        ((double)context->device->max_buffer_bytes - (double)s->size_bytes) / 2 - 3 * BAND_BYTES;
    double reach_bytes =
        fmin(overrun * (double)s->size_bytes, fmin(MAX_BAND_BYTES(s->size_bytes), room_bytes));
    s->watched_bytes = s->leading_bytes * (1 + (size_t)ceil(fmax(reach_bytes, 0) / BAND_BYTES));

    if (status == CL_SUCCESS && (!s->whole || s->watched_bytes > s->trailing_bytes))
        status = make_whole(s, context, arg);
    if (status != CL_SUCCESS)
        storage_clear(s);
    return status;
}

cl_int storage_restore(storage *s, const device_context *context, cl_event *event)
{
    s->dirty = false;
    if (s->extent.dims)
        return clEnqueueCopyBufferToImage(context->queue, s->initial, s->passed, 0, origin,
                                          s->extent.side, 0, NULL, event);
    return clEnqueueCopyBuffer(context->queue, s->initial, s->whole, 0, s->leading_bytes,
                               s->size_bytes, 0, NULL, event);
}

/* By copying, since a fill must be aligned to its pattern and the contents end anywhere. */
cl_int storage_paint_bands(const storage *s, const device_context *context)
{
    if (!s->bands)
        return CL_SUCCESS;

    cl_int status = clEnqueueCopyBuffer(context->queue, s->bands, s->whole, 0, 0, s->leading_bytes,
                                        0, NULL, NULL);
    if (status != CL_SUCCESS)
        return status;
    return clEnqueueCopyBuffer(context->queue, s->bands, s->whole, s->leading_bytes,
                               s->leading_bytes + s->size_bytes, s->watched_bytes, 0, NULL, NULL);
}

cl_int storage_check_bands(band_state *out, const storage *s, device_context *context)
{
    bool before = true;
    bool after = true;
    cl_int status = CL_SUCCESS;

    if (s->bands)
        status = regions_equal(&before, context, (region){s->whole, 0}, (region){s->bands, 0},
                               s->leading_bytes);
    if (s->bands && status == CL_SUCCESS)
        status =
            regions_equal(&after, context, (region){s->whole, s->leading_bytes + s->size_bytes},
                          (region){s->bands, s->leading_bytes}, s->watched_bytes);

    *out = !after ? BANDS_HIT_AFTER : !before ? BANDS_HIT_BEFORE : BANDS_INTACT;
    return status;
}

cl_int storage_contents(region *out, const storage *s, const device_context *context)
{
    *out = (region){s->whole, s->leading_bytes};
    if (!s->extent.dims)
        return CL_SUCCESS;
    return clEnqueueCopyImageToBuffer(context->queue, s->passed, s->whole, origin, s->extent.side,
                                      out->offset_bytes, 0, NULL, NULL);
}

cl_int storage_trust_array(storage *s, const device_context *context, host_array array)
{
    return upload(&s->trusted, context, array);
}

cl_int storage_trust_contents(storage *s, const device_context *context)
{
    cl_int status = allocate(&s->trusted, context, s->size_bytes);
    if (status != CL_SUCCESS)
        return status;
    return clEnqueueCopyBuffer(context->queue, s->whole, s->trusted, s->leading_bytes, 0,
                               s->size_bytes, 0, NULL, NULL);
}
