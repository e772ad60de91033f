/* A captured launch on disk: a folder with this manifest, the program, and a file for each argument
 * that has contents. The layer writes it, and the tool makes a profile of it, so that the recorded
 * program need not load a JSON library. */
#ifndef CAPTURE_MANIFEST_H
#define CAPTURE_MANIFEST_H

#include "profile/profile.h"

#define MANIFEST_FILE "manifest"
#define MANIFEST_OPTIONS_FILE "options"
#define MANIFEST_WORKING_FOLDER_FILE "working-folder"
#define MANIFEST_SOURCE_FILE "program.cl"
#define MANIFEST_BINARY_FILE "program.bin"
#define MANIFEST_ARG_FILE "arg%zu.raw"

enum { MANIFEST_NAME_BYTES = 64 };

typedef struct {
    arg_kind kind;
    bool hidden;
    size_t size_bytes;
    char type[MANIFEST_NAME_BYTES]; /* as the driver names it, or "" */

    size_t parent; /* of a view */
    size_t offset_bytes;

    cl_image_format format;
    shape extent;

    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
} manifest_arg;

/* Plain data. The arguments are those of the profile: hidden buffers stand before their views. */
typedef struct {
    identity origin; /* of the source with its includes, or of the binary */
    bool is_binary;
    bool uses_local_memory;
    size_t offset[SHAPE_MAX_DIMS];
    size_t arg_count;
    manifest_arg args[PROFILE_MAX_ARGS];
} manifest;

#endif
