/* A window over a file that always holds the whole of the next JSON value. */
#include "replay/stream.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VALUE_BYTES = STREAM_MAX_VALUE_MIB << 20, WINDOW_BYTES = 3 * MAX_VALUE_BYTES };

enum { MAX_TEXT_GIB = 8 };
static const char TOO_LONG[] = "the text is over the limit of 8 GiB";

json_stream stream_of_memory(const char *text, size_t size_bytes)
{
    return (json_stream){.at = text, .end = text + size_bytes, .read_bytes = size_bytes};
}

int stream_open(json_stream *out, const char *path, error_text *error)
{
    *out = (json_stream){.file = gzopen(path, "rb")};
    if (!out->file)
        return error_set(error, WGTUNE_ERROR_INPUT, "%s", strerror(errno));

    out->window = malloc(WINDOW_BYTES);
    out->at = out->end = out->window;
    return out->window ? 0 : error_no_memory(error);
}

void stream_close(json_stream *stream)
{
    if (stream->file)
        gzclose(stream->file);
    free(stream->window);
}

static size_t bytes_ahead(const json_stream *stream)
{
    return (size_t)(stream->end - stream->at);
}

static void refill(json_stream *stream)
{
    size_t kept = bytes_ahead(stream);
    int status = Z_OK;

    if (!stream->file || stream->fault || kept >= MAX_VALUE_BYTES || gzeof(stream->file))
        return;

    memmove(stream->window, stream->at, kept);
    size_t added = gzfread(stream->window + kept, 1, WINDOW_BYTES - kept, stream->file);

    stream->at = stream->window;
    stream->end = stream->window + kept + added;
    stream->read_bytes += added;

    gzerror(stream->file, &status);
    if (status != Z_OK)
        stream->fault =
            status == Z_ERRNO ? strerror(errno) : "the gzip data is damaged or cut short";
    else if (stream->read_bytes > (uint64_t)MAX_TEXT_GIB << 30)
        stream->fault = TOO_LONG;
}

static void skip_space(json_stream *stream)
{
    const char *start;

    do {
        refill(stream);
        start = stream->at;
        while (stream->at < stream->end && *stream->at && strchr(" \t\r\n", *stream->at))
            stream->at++;
    } while (stream->at != start);
}

bool stream_take(json_stream *stream, const char *token)
{
    size_t length = strlen(token);

    skip_space(stream);
    if (bytes_ahead(stream) < length || memcmp(stream->at, token, length) != 0)
        return false;

    stream->at += length;
    return true;
}

static int refuse_here(const json_stream *stream, error_text *error)
{
    if (stream->fault)
        return error_set(error, WGTUNE_ERROR_INPUT, "%s", stream->fault);
    return error_set(error, WGTUNE_ERROR_INPUT, "the JSON is damaged or cut short at byte %llu",
                     (unsigned long long)(stream->read_bytes - bytes_ahead(stream)));
}

int stream_expect(json_stream *stream, const char *token, error_text *error)
{
    bool found = stream_take(stream, token) && (*token || bytes_ahead(stream) == 0);

    return found && !stream->fault ? 0 : refuse_here(stream, error);
}

int stream_value(cJSON **out, json_stream *stream, error_text *error)
{
    skip_space(stream);

    const char *start = stream->at;
    size_t length = bytes_ahead(stream) < MAX_VALUE_BYTES ? bytes_ahead(stream) : MAX_VALUE_BYTES;

    *out = length ? cJSON_ParseWithLengthOpts(start, length, &stream->at, false) : NULL;
    if (*out)
        return 0;

    if (stream->at - start + 1 >= MAX_VALUE_BYTES)
        return error_set(error, WGTUNE_ERROR_INPUT, "one value is over the limit of %d MiB",
                         STREAM_MAX_VALUE_MIB);
    return refuse_here(stream, error);
}
