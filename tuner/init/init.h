/* Writes a first profile for a kernel: the driver tells its arguments, the source hints at their
 * meaning, and trials on a CPU device measure its buffers and test padding. */
#ifndef INIT_INIT_H
#define INIT_INIT_H

#include "core/error.h"
#include "core/shape.h"

#include <cjson/cJSON.h>

typedef struct {
    const char *path;
    const char *path_in_profile;
    const char *function; /* NULL: the file's first kernel */
    const char *options;
    const char *device; /* as --device, or NULL */
    const shape *sizes; /* with none, a size is chosen */
    size_t size_count;

    /* Is told each guess, as a line. */
    void (*note)(const char *format, ...) PRINTF_LIKE(1);
} init_request;

/* Delete the result. */
int init_profile(cJSON **out, const init_request *request, error_text *error);

#endif
