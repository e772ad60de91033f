/* Reads whole files, and finds embedded ones. */
#include "core/file.h"

#include "core/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reads to the end rather than asking for the size, so that pipes work too. */
static int read_stream(file_bytes *out, FILE *stream, size_t max_bytes, error_text *error)
{
    for (size_t capacity = 1 << 14;; capacity *= 2) {
        if (capacity > max_bytes)
            capacity = max_bytes + 1;

        char *data = realloc(out->data, capacity + 1);
        if (!data)
            return error_no_memory(error);

        out->data = data;
        out->size_bytes += fread(data + out->size_bytes, 1, capacity - out->size_bytes, stream);
        data[out->size_bytes] = '\0';

        if (ferror(stream))
            return error_set(error, WGTUNE_ERROR_INPUT, "%s", strerror(errno));
        if (out->size_bytes > max_bytes)
            return error_set(error, WGTUNE_ERROR_INPUT, "the file is over the limit of %s",
                             text_bytes((double)max_bytes).chars);
        if (feof(stream))
            return 0;
    }
}

int file_read(file_bytes *out, const char *path, size_t max_bytes, error_text *error)
{
    *out = (file_bytes){0};

    FILE *stream = fopen(path, "rb");
    if (!stream)
        return error_set(error, WGTUNE_ERROR_INPUT, "%s: %s", path, strerror(errno));

    int code = read_stream(out, stream, max_bytes, error);
    fclose(stream);
    if (code == 0)
        return 0;

    free(out->data);
    *out = (file_bytes){0};
    return error_wrap(error, code, "%s: ", path);
}

char *file_beside(const char *file, const char *path)
{
    const char *slash = strrchr(file, '/');

    if (!slash || path[0] == '/')
        return text_copy(path);
    return text_format("%.*s/%s", (int)(slash - file), file, path);
}

const embedded_file *embedded_find(const embedded_file *table, const char *path)
{
    for (; table->path; table++)
        if (strcmp(table->path, path) == 0)
            return table;
    return NULL;
}
