/* Whole files in memory, from the disk or embedded at build time. */
#ifndef CORE_FILE_H
#define CORE_FILE_H

#include "core/error.h"

/* `data` has a terminating 0 after its `size_bytes`. */
typedef struct {
    char *data;
    size_t size_bytes;
} file_bytes;

/* Refuses a file over `max_bytes`. Errors name the path. Free `out->data`. */
int file_read(file_bytes *out, const char *path, size_t max_bytes, error_text *error);

/* `path` as seen from the folder that holds `file`; an absolute `path` stays. Free the result. */
char *file_beside(const char *file, const char *path);

/* A row of a table from scripts/embed.sh. Rows are sorted by `path`, which is relative to the
 * project's root, and the last has a NULL path. `data` has a terminating 0. */
typedef struct {
    const char *path;
    const char *data;
    size_t size_bytes;
} embedded_file;

/* NULL if the table has no such file. */
const embedded_file *embedded_find(const embedded_file *table, const char *path);

#endif
