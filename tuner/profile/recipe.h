/* What a loaded profile keeps for later evaluation; private to this folder. */
#ifndef PROFILE_RECIPE_H
#define PROFILE_RECIPE_H

#include "profile/expression.h"
#include "profile/profile.h"

enum {
    MAX_CONSTANTS = 256,
    MAX_LIST_ITEMS = 1024,
    MAX_NAME_BYTES = 120,
    MAX_LANES = 16,

    /* The positions of the variables. The params follow, and then the constants. */
    VARIABLE_WIDTH = 0,
    VARIABLE_LOCAL_X = SHAPE_MAX_DIMS,
    VARIABLE_FIRST_PARAM = 2 * SHAPE_MAX_DIMS,
    MAX_VARIABLES = VARIABLE_FIRST_PARAM + PROFILE_MAX_PARAMS,
    LOCAL_VARIABLES = 7 << VARIABLE_LOCAL_X
};

typedef struct {
    expression **items;
    size_t count;
} expression_list;

struct arg_recipe {
    expression *count;
    expression *offset_bytes;
    expression_list extent;

    /* At most one of these gives the contents; with none they are the default random data. */
    expression_list lanes; /* one for each lane, or one for all */
    expression_list random;
    unsigned char *bytes;
    char *file;

    char *expected_file;
};

typedef struct {
    shape *items;
    size_t count;
} shape_list;

struct profile_recipe {
    const char *names[MAX_VARIABLES + MAX_CONSTANTS];
    int64_t values[MAX_VARIABLES + MAX_CONSTANTS];
    expression_scope scope;

    shape_list cpu_sizes;
    shape_list gpu_sizes;
    expression_list global;
    expression_list constraints;
    expression_list defines;
    const char **define_names;
    expression *bytes_moved;

    /* Every block that the profile points to, so that a half-read profile is as easy to free. */
    void **blocks;
    size_t block_count;
    expression **expressions;
    size_t expression_count;
};

/* {"name":value,...} for names that are C identifiers. Free it. NULL when memory runs out. */
char *values_as_json(const char *const *names, const int64_t *values, size_t count);

#endif
