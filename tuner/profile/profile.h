/* A profile: a kernel, its arguments and what may be tuned, read from JSON and checked. Errors name
 * the file and the field, and have the code WGTUNE_ERROR_INPUT. docs/profiles.md has the format. */
#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H

#include "core/device.h"
#include "core/file.h"
#include "profile/element.h"

enum {
    PROFILE_MAX_FILE_BYTES = 1 << 20,
    PROFILE_MAX_ARGS = 128,
    PROFILE_MAX_PARAMS = 32,
    PROFILE_MAX_BUILDS = 1000000,
    PROFILE_MAX_VALUE_BYTES = 4096
};

typedef enum {
    ARG_VALUE,  /* a scalar, vector or struct */
    ARG_BUFFER, /* global or constant memory */
    ARG_VIEW,   /* all or a part of an earlier buffer: an alias or a sub-buffer */
    ARG_NULL,   /* a null buffer */
    ARG_LOCAL,  /* local memory */
    ARG_IMAGE,  /* 2-D or 3-D; on a device without images, a buffer of its pixels */
    ARG_SAMPLER
} arg_kind;

typedef enum { COMPARE_ELEMENTS, COMPARE_SUM, COMPARE_SORTED, COMPARE_IGNORE } compare_rule;

/* The expressions and data sources that the functions below evaluate. */
typedef struct arg_recipe arg_recipe;
typedef struct profile_recipe profile_recipe;

typedef struct {
    char *name;
    arg_kind kind;
    element_type element;
    bool hidden;   /* a buffer that is not passed to the kernel, but holds views that are */
    size_t parent; /* of a view: the position of its buffer */

    unsigned image_dims;
    cl_image_format image_format;

    bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;

    compare_rule compare;
    bool has_tolerance; /* else the type's default applies */
    double relative_tolerance;
    double absolute_tolerance;

    bool has_expected;     /* a file holds this argument's right contents after a launch */
    const char *generator; /* the bundled generator that fills it (kernels/host.h), or NULL */

    arg_recipe *recipe;
} profile_arg;

/* A kernel function and the program that holds it. */
typedef struct {
    char *path;      /* for messages */
    file_bytes code; /* source text without a byte-order mark, or a binary */
    bool is_binary;
    char *folder; /* where its includes are, absolute; NULL if bundled, when it has none */
    char *function;
    char *options; /* the base options; relative -I folders are made absolute */
} profile_program;

typedef enum {
    REFERENCE_NONE,
    REFERENCE_HOST,   /* a bundled C function (kernels/host.h) */
    REFERENCE_KERNEL, /* another kernel with the same arguments */
    REFERENCE_FILES   /* arguments with `has_expected` */
} reference_kind;

typedef struct {
    char *name;
    int64_t *values; /* the first is the default */
    size_t value_count;
} profile_param;

typedef struct {
    char *name;
    char *path; /* for messages; a bundled profile's is its name */
    bool bundled;
    profile_program program;
    identity source;      /* of the program's code and includes */
    identity kernel;      /* `source_kernel_identity` with the base options */
    identity fingerprint; /* of the whole profile, its settings and every file that it names */
    identity *aliases;
    size_t alias_count;

    bool padding;
    shape default_local;           /* or auto */
    size_t offset[SHAPE_MAX_DIMS]; /* the launch's global offset */
    char *constants_json;          /* as `run.constants` */

    profile_arg *args;
    size_t arg_count;
    profile_param *params;
    size_t param_count;
    size_t build_count; /* the product of the value counts, before constraints */

    /* What depends on the local size. If anything does, `auto` cannot be launched. */
    bool args_use_local;
    bool range_uses_local;
    bool defines_use_local;

    reference_kind reference;
    char *reference_host;
    profile_program reference_program;
    shape reference_local; /* or auto */

    profile_recipe *recipe;
} profile;

/* `spec` is a bundled name or a path. Each of `settings` is "NAME=VALUE", from --set: it changes a
 * constant or pins a param. */
int profile_load(profile **out, const char *spec, const char *const *settings, size_t setting_count,
                 error_text *error);

/* As `profile_load`, for the text of a profile that need not be on the disk at `path`. */
int profile_parse(profile **out, const char *text, size_t size_bytes, const char *path,
                  const char *const *settings, size_t setting_count, error_text *error);
void profile_free(profile *p);

/* The absolute path of the folder that holds `file`. Free it. NULL, with errno set, on failure. */
char *profile_folder_of(const char *file);

/* Build options with each relative -I folder placed under `base`; NULL without memory. Free it. */
char *profile_absolute_includes(const char *options, const char *base);

/* The sizes that the profile gives for this kind of device; borrowed. */
size_t profile_sizes(const shape **out, const profile *p, device_kind device);

/* Where expressions are evaluated. Build 0 has every param's first value. */
typedef struct {
    shape size;
    uint32_t build;
    shape local;
} profile_point;

void profile_param_values(int64_t out[PROFILE_MAX_PARAMS], const profile *p, uint32_t build);

/* False if the profile has no such constant. */
bool profile_constant(int64_t *out, const profile *p, const char *name);

/* Whether the constraints hold. For an auto local size, those that mention it are passed over. It
 * is called for millions of points, and allocates nothing. */
int profile_allows(bool *out, const profile *p, profile_point at, error_text *error);

/* The unpadded range. Its number of dimensions is `profile_range_dims`. */
int profile_range(shape *out, const profile *p, profile_point at, error_text *error);
unsigned profile_range_dims(const profile *p, shape size);

/* As `run_build.defines` (the params, then the profile's "defines") and `.params`. Free them. */
int profile_defines(char **out, const profile *p, profile_point at, error_text *error);
int profile_params_json(char **out, const profile *p, uint32_t build, error_text *error);

/* The identity of the build with those `defines`. */
int profile_build_identity(identity *out, const profile *p, const char *defines, error_text *error);

/* The bytes that one launch reads and writes, or 0 if the profile does not say. */
int profile_bytes_moved(uint64_t *out, const profile *p, profile_point at, error_text *error);

typedef struct {
    size_t count; /* of elements */
    size_t size_bytes;
    size_t offset_bytes; /* of a view */
    shape extent;        /* of an image */
} arg_layout;

/* For a value, buffer, view, local or image argument. Like `profile_allows`, it is cheap. */
int profile_arg_layout(arg_layout *out, const profile *p, size_t arg, profile_point at,
                       error_text *error);

/* Writes the `size_bytes` of a value, or of the first contents of a buffer or image that has no
 * generator. They are the same on every call and every machine. */
int profile_arg_data(void *out, const profile *p, size_t arg, profile_point at, error_text *error);

/* Likewise the right contents after a launch, for an argument that `has_expected`. */
int profile_arg_expected(void *out, const profile *p, size_t arg, profile_point at,
                         error_text *error);

#endif
