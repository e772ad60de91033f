/* Reads a program's buffers and images piece by piece, through a queue and a staging buffer of its
 * own. That needs little memory, and works for objects that the host may not read. */
#ifndef CAPTURE_READER_H
#define CAPTURE_READER_H

#include "capture/describe.h"

typedef struct {
    const opencl_api *cl;
    cl_command_queue queue;
    cl_mem staging;
    void *piece;
    unsigned patience_s;
} memory_reader;

/* Enough for a row of the widest image. */
enum { READER_PIECE_BYTES = 4 << 20 };

/* Close the reader even after a failure. */
int reader_open(memory_reader *out, const opencl_api *cl, const live_launch *launch,
                error_text *error);
void reader_close(memory_reader *reader);

/* Puts the argument's bytes from `done_bytes` on into `reader->piece`, and says how many. After a
 * failure, only close the reader. */
int reader_fetch(size_t *piece_bytes, memory_reader *reader, const manifest_arg *arg,
                 const arg_contents *contents, size_t done_bytes, error_text *error);

#endif
