/* Reads a profile's params and constants, and applies --set to them. */
#include "profile/reader.h"

#include "core/array.h"

#include <stdlib.h>
#include <string.h>

static const char *const built_in_names[VARIABLE_FIRST_PARAM] = {"width",   "height",  "depth",
                                                                 "local_x", "local_y", "local_z"};

static char *declare(reader *r, const char *name, int64_t value)
{
    profile_recipe *recipe = r->profile->recipe;

    if (text_find(name, recipe->names, recipe->scope.name_count) >= 0)
        reader_fail(r, "the name \"%s\" is taken; a param or constant needs its own", name);

    char *copy = reader_keep(r, text_copy(name));
    if (copy) {
        recipe->names[recipe->scope.name_count] = copy;
        recipe->values[recipe->scope.name_count++] = value;
    }
    return copy;
}

static void read_param(reader *r, profile_param *param, const cJSON *list)
{
    size_t count = check_list(r, list, 1, MAX_LIST_ITEMS);

    param->name = declare(r, list->string, 0);
    param->values = reader_allocate(r, count, sizeof *param->values);

    for (const cJSON *item = list->child; item && !r->result; item = item->next) {
        int64_t value = read_integer(r, item, list);

        for (size_t i = 0; i < param->value_count; i++) {
            if (param->values[i] == value)
                reader_fail(r, "the param \"%s\" lists %lld twice", param->name, (long long)value);
        }
        param->values[param->value_count++] = value;
    }
}

static void read_params(reader *r, const cJSON *params)
{
    profile *p = r->profile;
    size_t count = check_map(r, params, PROFILE_MAX_PARAMS);

    p->params = reader_allocate(r, count, sizeof *p->params);
    for (const cJSON *item = count ? params->child : NULL; item && !r->result; item = item->next)
        read_param(r, &p->params[p->param_count++], item);
}

static void read_constants(reader *r, const cJSON *constants)
{
    size_t count = check_map(r, constants, MAX_CONSTANTS);

    for (const cJSON *item = count ? constants->child : NULL; item; item = item->next)
        declare(r, item->string, read_integer(r, item, item));
}

static void apply_setting(reader *r, const char *setting)
{
    profile *p = r->profile;
    profile_recipe *recipe = p->recipe;
    char *name = reader_keep(r, text_copy(setting));
    char *equals = name ? strchr(name, '=') : NULL;

    if (!equals) {
        reader_fail(r, "--set needs NAME=VALUE, not \"%.100s\"", setting);
        return;
    }
    *equals = '\0';

    int found = find_word(r, "constant or param", name, recipe->names + VARIABLE_FIRST_PARAM,
                          recipe->scope.name_count - VARIABLE_FIRST_PARAM);
    cJSON item = {.type = cJSON_String, .string = name, .valuestring = equals + 1};
    int64_t value = read_integer(r, &item, &item);

    if (r->result) {
        error_prepend(r->error, "--set: ");
    } else if ((size_t)found < p->param_count) {
        p->params[found].values[0] = value;
        p->params[found].value_count = 1;
    } else {
        recipe->values[VARIABLE_FIRST_PARAM + found] = value;
    }
}

static void count_builds(reader *r)
{
    profile *p = r->profile;

    p->build_count = 1;
    for (size_t i = 0; i < p->param_count && !r->result; i++) {
        p->build_count *= p->params[i].value_count;
        if (p->build_count > PROFILE_MAX_BUILDS)
            reader_fail(r, "\"params\" has more than %d combinations", PROFILE_MAX_BUILDS);
    }
}

static int name_order(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void write_constants_json(reader *r)
{
    profile *p = r->profile;
    const expression_scope *scope = &p->recipe->scope;
    size_t count = scope->name_count - scope->variable_count;
    const char *names[MAX_CONSTANTS];
    int64_t values[MAX_CONSTANTS];

    memcpy(names, scope->names + scope->variable_count, count * sizeof *names);
    qsort(names, count, sizeof *names, name_order);
    for (size_t i = 0; i < count; i++)
        profile_constant(&values[i], p, names[i]);

    p->constants_json = reader_keep(r, values_as_json(names, values, count));
}

void read_scope(reader *r, const cJSON *root)
{
    profile_recipe *recipe = r->profile->recipe;

    recipe->scope = (expression_scope){.names = recipe->names, .values = recipe->values};
    for (size_t i = 0; i < COUNT_OF(built_in_names); i++)
        declare(r, built_in_names[i], 0);

    read_params(r, optional_key(r, root, "params"));
    recipe->scope.variable_count = recipe->scope.name_count;
    read_constants(r, optional_key(r, root, "constants"));

    for (size_t i = 0; i < r->setting_count; i++)
        apply_setting(r, r->settings[i]);

    count_builds(r);
    write_constants_json(r);
}
