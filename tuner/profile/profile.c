/* Loads a profile, and reads the keys at its top level. */
#include "profile/reader.h"

#include "core/array.h"
#include "profile/bundle.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const top_keys[] = {
    "$schema", "name",    "description", "source",  "binary",        "kernel",   "options",
    "sizes",   "padding", "args",        "global",  "offset",        "params",   "constants",
    "defines", "bytes",   "constraints", "aliases", "default_local", "reference"};

static shape_list read_size_list(reader *r, const cJSON *list)
{
    size_t count = check_list(r, list, 1, MAX_LIST_ITEMS);
    shape_list sizes = {reader_allocate(r, count, sizeof(shape)), 0};

    for (const cJSON *item = count ? list->child : NULL; item && !r->result; item = item->next)
        sizes.items[sizes.count++] = read_shape(r, item, list, false);
    return sizes;
}

static void read_sizes(reader *r, const cJSON *sizes)
{
    static const char *const keys[] = {"cpu", "gpu"};
    profile_recipe *recipe = r->profile->recipe;

    if (!cJSON_IsObject(sizes)) {
        recipe->gpu_sizes = read_size_list(r, sizes);
        return;
    }

    check_keys(r, sizes, keys, COUNT_OF(keys));
    recipe->cpu_sizes = read_size_list(r, optional_key(r, sizes, "cpu"));
    recipe->gpu_sizes = read_size_list(r, optional_key(r, sizes, "gpu"));
    if (r->result)
        error_prepend(r->error, "sizes: ");
}

static void read_offset(reader *r, const cJSON *list)
{
    size_t count = check_list(r, list, 1, SHAPE_MAX_DIMS);

    for (size_t dim = 0; dim < count; dim++) {
        int64_t offset = read_integer(r, cJSON_GetArrayItem(list, (int)dim), list);

        if (offset < 0 || (uint64_t)offset > SHAPE_MAX_VOLUME)
            reader_fail(r, "\"offset\" must be from 0 to 2^48");
        r->profile->offset[dim] = (size_t)offset;
    }
}

static void read_aliases(reader *r, const cJSON *list)
{
    profile *p = r->profile;
    size_t count = check_list(r, list, 0, MAX_LIST_ITEMS);

    p->aliases = reader_allocate(r, count, sizeof *p->aliases);
    for (const cJSON *item = count ? list->child : NULL; item && !r->result; item = item->next) {
        if (!cJSON_IsString(item) ||
            !identity_parse(&p->aliases[p->alias_count++], item->valuestring))
            reader_fail(r, "each of \"aliases\" is %d hexadecimal digits", IDENTITY_DIGITS);
    }
}

static void read_defines(reader *r, const cJSON *map)
{
    profile_recipe *recipe = r->profile->recipe;
    expression_list *defines = &recipe->defines;
    size_t count = check_map(r, map, MAX_CONSTANTS);

    defines->items = reader_allocate(r, count, sizeof *defines->items);
    recipe->define_names = reader_allocate(r, count, sizeof *recipe->define_names);

    for (const cJSON *item = count ? map->child : NULL; item && !r->result; item = item->next) {
        if (text_find(item->string, recipe->names + VARIABLE_FIRST_PARAM,
                      r->profile->param_count) >= 0)
            reader_fail(r, "\"%s\" is a param, so \"defines\" cannot set it", item->string);

        recipe->define_names[defines->count] = reader_keep(r, text_copy(item->string));
        defines->items[defines->count++] = read_expression(r, item, item, false);
    }
}

/* Whether an expression read since the last call mentions the local size. */
static bool used_local(reader *r)
{
    bool used = r->variables_used & LOCAL_VARIABLES;

    r->variables_used = 0;
    return used;
}

static void read_launch(reader *r, const cJSON *root)
{
    profile *p = r->profile;
    profile_recipe *recipe = p->recipe;
    const cJSON *default_local = optional_key(r, root, "default_local");
    const cJSON *bytes = optional_key(r, root, "bytes");

    p->padding = read_bool(r, optional_key(r, root, "padding"));
    p->default_local = read_shape(r, default_local, default_local, true);
    read_sizes(r, optional_key(r, root, "sizes"));
    read_offset(r, optional_key(r, root, "offset"));

    read_args(r, required_key(r, root, "args"));
    p->args_use_local = used_local(r);

    recipe->global = read_expressions(r, optional_key(r, root, "global"), 1, SHAPE_MAX_DIMS, false);
    p->range_uses_local = used_local(r);

    read_defines(r, optional_key(r, root, "defines"));
    p->defines_use_local = used_local(r);

    recipe->constraints =
        read_expressions(r, optional_key(r, root, "constraints"), 0, MAX_LIST_ITEMS, false);
    recipe->bytes_moved = read_expression(r, bytes, bytes, false);
}

/* The layout of the text does not count, and settings count by their effect. */
static void start_fingerprint(reader *r, const cJSON *root)
{
    profile *p = r->profile;
    const char *text = r->result ? NULL : reader_keep(r, cJSON_PrintUnformatted(root));

    if (!text)
        return;

    p->fingerprint = identity_of_bytes(text, strlen(text));
    p->fingerprint = identity_extend(p->fingerprint, p->constants_json, strlen(p->constants_json));
    for (const profile_param *param = p->params; param < p->params + p->param_count; param++)
        p->fingerprint = identity_extend(p->fingerprint, param->values,
                                         param->value_count * sizeof *param->values);
}

static void read_root(reader *r, const cJSON *root)
{
    check_keys(r, root, top_keys, COUNT_OF(top_keys));
    read_string(r, optional_key(r, root, "$schema"));
    read_string(r, optional_key(r, root, "description"));
    r->profile->name = read_name(r, required_key(r, root, "name"));

    read_scope(r, root);
    start_fingerprint(r, root);
    read_launch(r, root);
    read_aliases(r, optional_key(r, root, "aliases"));
    read_program(r, root);
    read_reference(r, optional_key(r, root, "reference"));
}

static int parse(profile **out, reader *r, const char *text, size_t size_bytes, const char *path,
                 bool bundled)
{
    profile *p = calloc(1, sizeof *p);

    if (!p || !(p->recipe = calloc(1, sizeof *p->recipe))) {
        free(p);
        return error_no_memory(r->error);
    }

    r->profile = p;
    p->bundled = bundled;
    p->path = reader_keep(r, text_copy(path));
    if (size_bytes > PROFILE_MAX_FILE_BYTES)
        reader_fail(r, "a profile may have at most %d MiB", PROFILE_MAX_FILE_BYTES >> 20);

    cJSON *root = r->result ? NULL : read_document(r, text, size_bytes);
    if (!r->result)
        read_root(r, root);
    cJSON_Delete(root);

    if (r->result) {
        profile_free(p);
        return error_wrap(r->error, r->result, "%s: ", path);
    }

    *out = p;
    return 0;
}

int profile_parse(profile **out, const char *text, size_t size_bytes, const char *path,
                  const char *const *settings, size_t setting_count, error_text *error)
{
    reader r = {.settings = settings, .setting_count = setting_count, .error = error};

    return parse(out, &r, text, size_bytes, path, false);
}

int profile_load(profile **out, const char *spec, const char *const *settings, size_t setting_count,
                 error_text *error)
{
    reader r = {.settings = settings, .setting_count = setting_count, .error = error};
    const embedded_file *bundled = bundle_profile(spec);
    const char *extension = strrchr(spec, '.');

    if (bundled)
        return parse(out, &r, bundled->data, bundled->size_bytes, spec, true);
    if (!strpbrk(spec, "./") && access(spec, F_OK) != 0)
        return bundle_explain_missing(spec, error);
    if (extension && strcmp(extension, ".cl") == 0)
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "%s is a kernel, not a profile; `wgtune init` writes a profile for it",
                         spec);

    file_bytes text;
    if (file_read(&text, spec, PROFILE_MAX_FILE_BYTES, error) < 0)
        return WGTUNE_ERROR_INPUT;

    int result = parse(out, &r, text.data, text.size_bytes, spec, false);
    free(text.data);
    return result;
}

void profile_free(profile *p)
{
    if (!p)
        return;

    for (size_t i = 0; i < p->recipe->block_count; i++)
        free(p->recipe->blocks[i]);
    for (size_t i = 0; i < p->recipe->expression_count; i++)
        expression_free(p->recipe->expressions[i]);

    free(p->recipe->blocks);
    free(p->recipe->expressions);
    free(p->recipe);
    free(p);
}
