/* Describes a live launch as a manifest, and finds the memory that must be saved for it. */
#ifndef CAPTURE_DESCRIBE_H
#define CAPTURE_DESCRIBE_H

#include "capture/capture.h"
#include "capture/manifest.h"

/* Where the contents of an argument are: in a value, in a memory object, or nowhere. */
typedef struct {
    const void *value;
    cl_mem memory;
    size_t start_bytes;
    bool read_only;
} arg_contents;

typedef struct {
    manifest described;
    arg_contents contents[PROFILE_MAX_ARGS];
} description;

/* `out` starts zeroed. */
int describe_launch(description *out, const opencl_api *cl, const live_launch *launch,
                    error_text *error);

#endif
