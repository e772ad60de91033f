/* Copies device memory to the host, without touching the program's own queue. */
#include "capture/reader.h"

#include "capture/wait.h"

#include <stdlib.h>

int reader_open(memory_reader *out, const opencl_api *cl, const live_launch *launch,
                error_text *error)
{
    *out = (memory_reader){
        .cl = cl, .piece = malloc(READER_PIECE_BYTES), .patience_s = launch->patience_s};
    if (!out->piece)
        return error_no_memory(error);

    cl_context context;
    cl_int status =
        cl->clGetCommandQueueInfo(launch->queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    if (status == CL_SUCCESS)
        out->queue = cl->clCreateCommandQueue(context, launch->device, 0, &status);
    if (status == CL_SUCCESS)
        out->staging =
            cl->clCreateBuffer(context, CL_MEM_READ_WRITE, READER_PIECE_BYTES, NULL, &status);
    return opencl_check(status, "prepare to read its memory", error);
}

void reader_close(memory_reader *reader)
{
    if (reader->staging)
        reader->cl->clReleaseMemObject(reader->staging);
    if (reader->queue)
        reader->cl->clReleaseCommandQueue(reader->queue);
    free(reader->piece);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Whole rows of one slice. */
static cl_int stage_rows(size_t *piece_bytes, const memory_reader *reader, const manifest_arg *arg,
                         cl_mem image, size_t done_bytes)
{
    size_t width = arg->extent.side[0];
    size_t height = arg->extent.side[1];
    size_t row_bytes = arg->size_bytes / shape_volume(arg->extent) * width;
    size_t row = done_bytes / row_bytes;
    size_t origin[] = {0, row % height, row / height};
    size_t region[] = {width, least(height - origin[1], READER_PIECE_BYTES / row_bytes), 1};

    *piece_bytes = region[1] * row_bytes;
    return reader->cl->clEnqueueCopyImageToBuffer(reader->queue, image, reader->staging, origin,
                                                  region, 0, 0, NULL, NULL);
}

int reader_fetch(size_t *piece_bytes, memory_reader *reader, const manifest_arg *arg,
                 const arg_contents *contents, size_t done_bytes, error_text *error)
{
    const opencl_api *cl = reader->cl;
    cl_int status;

    if (arg->kind == ARG_IMAGE) {
        status = stage_rows(piece_bytes, reader, arg, contents->memory, done_bytes);
    } else {
        *piece_bytes = least(arg->size_bytes - done_bytes, READER_PIECE_BYTES);
        status = cl->clEnqueueCopyBuffer(reader->queue, contents->memory, reader->staging,
                                         contents->start_bytes + done_bytes, 0, *piece_bytes, 0,
                                         NULL, NULL);
    }

    if (status == CL_SUCCESS)
        status = cl->clEnqueueReadBuffer(reader->queue, reader->staging, CL_FALSE, 0, *piece_bytes,
                                         reader->piece, 0, NULL, NULL);
    if (status != CL_SUCCESS)
        return opencl_check(status, "read its memory", error);

    /* A read that was given up may still write to the piece, so that is never freed. */
    int code = wait_for_queue(cl, reader->queue, reader->patience_s, error);
    if (code != 0)
        reader->piece = NULL;
    return code;
}
