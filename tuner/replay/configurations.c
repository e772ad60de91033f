/* Turns recorded configurations into the search's candidates, and back. */
#include "replay/configurations.h"

#include "core/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const SIDE_NAMES[SHAPE_MAX_DIMS] = {"block_size_x", "block_size_y",
                                                       "block_size_z"};

enum { MAX_SIDE = 1 << 20, SIZE_WHEN_UNSTATED = 256 };

/* The search takes numbers only, so the nth other value stands as n times this. A number as large
 * is kept among those values too. */
static const double TEXT_UNIT = 0x1p60;

static int learn_keys(configuration_list *list, const cJSON *configuration, error_text *error)
{
    for (const cJSON *value = configuration->child; value; value = value->next) {
        int side = text_find(value->string, SIDE_NAMES, SHAPE_MAX_DIMS);

        if (list->key_count == CONFIGURATIONS_MAX_KEYS)
            return error_set(error, WGTUNE_ERROR_INPUT, "the configuration has over %d keys",
                             CONFIGURATIONS_MAX_KEYS);
        if (cJSON_GetObjectItemCaseSensitive(configuration, value->string) != value)
            return error_set(error, WGTUNE_ERROR_INPUT, "\"%.80s\" is given twice", value->string);

        configuration_key *key = &list->keys[list->key_count++];

        key->is_side = side >= 0;
        key->position = key->is_side ? (unsigned)side : (unsigned)list->param_count++;
        if (key->is_side && key->position >= list->dims)
            list->dims = key->position + 1;
        if (!(key->name = text_copy(value->string)))
            return error_no_memory(error);
    }
    return 0;
}

static int read_side(size_t *out, const cJSON *value, error_text *error)
{
    double side = cJSON_GetNumberValue(value);

    if (!(side >= 1 && side <= MAX_SIDE) || side != floor(side))
        return error_set(error, WGTUNE_ERROR_INPUT, "\"%s\" must be a whole number from 1 to %d",
                         value->string, MAX_SIDE);
    *out = (size_t)side;
    return 0;
}

static int read_param(double *out, configuration_list *list, const cJSON *value, error_text *error)
{
    *out = cJSON_GetNumberValue(value);
    if (fabs(*out) < TEXT_UNIT)
        return 0;

    char *text = cJSON_PrintUnformatted(value);

    if (!text)
        return error_no_memory(error);

    int at = text_find(text, (const char *const *)list->texts, list->text_count);

    if (at < 0 && list->text_count < CONFIGURATIONS_MAX_TEXTS) {
        at = (int)list->text_count;
        list->texts[list->text_count++] = text;
    } else {
        cJSON_free(text);
    }

    if (at < 0)
        return error_set(error, WGTUNE_ERROR_INPUT, "over %d different values are not numbers",
                         CONFIGURATIONS_MAX_TEXTS);
    *out = (at + 1) * TEXT_UNIT;
    return 0;
}

static int read_values(shape *local, double *row, configuration_list *list,
                       const cJSON *configuration, error_text *error)
{
    int code = 0;

    for (size_t i = 0; i < list->key_count && code == 0; i++) {
        const configuration_key *key = &list->keys[i];
        const cJSON *value = cJSON_GetObjectItemCaseSensitive(configuration, key->name);

        if (!value)
            return error_set(error, WGTUNE_ERROR_INPUT,
                             "the configuration lacks \"%.80s\", which the first has", key->name);
        code = key->is_side ? read_side(&local->side[key->position], value, error)
                            : read_param(&row[key->position], list, value, error);
    }

    if (code == 0 && (size_t)cJSON_GetArraySize(configuration) != list->key_count)
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "the configuration has more keys than the first");
    return code;
}

static size_t row_bytes(const configuration_list *list)
{
    return list->param_count * sizeof *list->params;
}

static double *row_of(const configuration_list *list, size_t build)
{
    return list->params + build * list->param_count;
}

/* Recordings mostly keep a build's configurations together, so most repeats are caught here. */
static bool add_build(configuration_list *list, const double *row)
{
    if (list->param_count == 0) {
        list->build_count = 1;
        return true;
    }
    if (list->build_count > 0 && !memcmp(row, row_of(list, list->build_count - 1), row_bytes(list)))
        return true;

    double *added = array_grow(&list->params, &list->build_count, row_bytes(list));

    if (added)
        memcpy(added, row, row_bytes(list));
    return added != NULL;
}

int configurations_add(configuration_list *list, const cJSON *configuration, error_text *error)
{
    double row[CONFIGURATIONS_MAX_KEYS] = {0};

    if (!cJSON_IsObject(configuration))
        return error_set(error, WGTUNE_ERROR_INPUT, "\"configuration\" must be an object");
    if (list->count == CONFIGURATIONS_MAX)
        return error_set(error, WGTUNE_ERROR_INPUT, "over the limit of %d configurations",
                         CONFIGURATIONS_MAX);

    int code = list->count == 0 ? learn_keys(list, configuration, error) : 0;
    shape local = list->dims ? shape_of(list->dims, (size_t[]){1, 1, 1})
                             : shape_of(1, (size_t[]){SIZE_WHEN_UNSTATED});

    if (code == 0)
        code = read_values(&local, row, list, configuration, error);
    if (code < 0)
        return code;

    if (!add_build(list, row) || !array_append(list->candidates, list->count))
        return error_no_memory(error);

    list->candidates[list->count - 1] =
        (candidate){(uint32_t)(list->build_count - 1), MODE_PADDED, local};
    return 0;
}

static int compare_builds(const void *left, const void *right, void *context)
{
    const configuration_list *list = context;
    const double *a = row_of(list, *(const uint32_t *)left);
    const double *b = row_of(list, *(const uint32_t *)right);

    for (size_t i = 0; i < list->param_count; i++) {
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    }
    return 0;
}

/* `order` and `joined` have room for every build. */
static void join_builds(configuration_list *list, uint32_t *order, uint32_t *joined)
{
    uint32_t kept = 0;

    for (uint32_t build = 0; build < list->build_count; build++)
        order[build] = build;
    qsort_r(order, list->build_count, sizeof *order, compare_builds, list);

    for (size_t i = 0, first = 0; i < list->build_count; i++) {
        if (compare_builds(&order[first], &order[i], list) != 0)
            first = i;
        joined[order[i]] = order[first];
    }

    /* `order` now holds the new number of each build that stays. */
    for (uint32_t build = 0; build < list->build_count; build++) {
        if (joined[build] == build) {
            memmove(row_of(list, kept), row_of(list, build), row_bytes(list));
            order[build] = kept++;
        }
    }

    for (size_t i = 0; i < list->count; i++)
        list->candidates[i].build = order[joined[list->candidates[i].build]];
    list->build_count = kept;
}

int configurations_finish(configuration_list *list, error_text *error)
{
    if (list->build_count < 2)
        return 0;

    uint32_t *scratch = calloc(2 * list->build_count, sizeof *scratch);

    if (!scratch)
        return error_no_memory(error);

    join_builds(list, scratch, scratch + list->build_count);
    free(scratch);
    return 0;
}

void configurations_clear(configuration_list *list)
{
    for (size_t i = 0; i < list->key_count; i++)
        free(list->keys[i].name);
    for (size_t i = 0; i < list->text_count; i++)
        cJSON_free(list->texts[i]);
    free(list->candidates);
    free(list->params);
    *list = (configuration_list){0};
}

cJSON *configurations_json(const configuration_list *list, size_t at)
{
    const candidate *what = &list->candidates[at];
    cJSON *object = cJSON_CreateObject();

    for (size_t i = 0; object && i < list->key_count; i++) {
        const configuration_key *key = &list->keys[i];
        double value = key->is_side ? (double)what->local.side[key->position]
                                    : row_of(list, what->build)[key->position];

        cJSON_AddItemToObject(object, key->name,
                              value < TEXT_UNIT
                                  ? cJSON_CreateNumber(value)
                                  : cJSON_CreateRaw(list->texts[(size_t)(value / TEXT_UNIT) - 1]));
    }
    return object;
}
