/* The list of configurations in a recording: local sizes, and builds made of parameter values. */
#ifndef REPLAY_CONFIGURATIONS_H
#define REPLAY_CONFIGURATIONS_H

#include "search/search.h"

#include <cjson/cJSON.h>

enum {
    CONFIGURATIONS_MAX = 1 << 23,
    CONFIGURATIONS_MAX_KEYS = 64,
    CONFIGURATIONS_MAX_TEXTS = 1024 /* distinct values that are not numbers */
};

typedef struct {
    char *name;
    bool is_side;
    unsigned position; /* the dimension, or the column among the parameters */
} configuration_key;

/* Starts zeroed. */
typedef struct {
    configuration_key keys[CONFIGURATIONS_MAX_KEYS];
    size_t key_count;
    unsigned dims;

    candidate *candidates;
    size_t count;
    double *params; /* `build_count` rows of `param_count` */
    size_t param_count;
    size_t build_count;

    char *texts[CONFIGURATIONS_MAX_TEXTS]; /* as JSON */
    size_t text_count;
} configuration_list;

/* Every configuration has the keys of the first. */
int configurations_add(configuration_list *list, const cJSON *configuration, error_text *error);

/* Joins the builds with equal values. Comes once, after the last addition. */
int configurations_finish(configuration_list *list, error_text *error);

void configurations_clear(configuration_list *list);

/* The configuration as it was recorded. Delete the result. */
cJSON *configurations_json(const configuration_list *list, size_t at);

#endif
