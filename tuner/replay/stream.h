/* Walks a large JSON text, gzipped or not, with only one small value in memory at a time. */
#ifndef REPLAY_STREAM_H
#define REPLAY_STREAM_H

#include "core/error.h"

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdint.h>
#include <zlib.h>

enum { STREAM_MAX_VALUE_MIB = 4 };

typedef struct {
    const char *at;
    const char *end;
    gzFile file; /* NULL for text in memory */
    char *window;
    uint64_t read_bytes;
    const char *fault; /* why reading stopped before the end of the file */
} json_stream;

json_stream stream_of_memory(const char *text, size_t size_bytes);
int stream_open(json_stream *out, const char *path, error_text *error);
void stream_close(json_stream *stream);

/* Moves past white space, and past `token` if that comes next. */
bool stream_take(json_stream *stream, const char *token);

/* Fails unless `token` comes next, or for "" the end. */
int stream_expect(json_stream *stream, const char *token, error_text *error);

/* Delete the result. */
int stream_value(cJSON **out, json_stream *stream, error_text *error);

#endif
