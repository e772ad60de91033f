/* Writes a captured launch's profile beside its data, and loads it as any other. */
#include "capture/export.h"

#include "capture/aliases.h"
#include "capture/export_args.h"
#include "capture/folder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NOTE_BYTES = 1 << 20 };

typedef struct {
    const launch_kind *kind;
    const char *scratch;
    char *stem;
    char *folder;
    char *path;
    file_bytes manifest_file;
    file_bytes options;
    file_bytes working_folder;
    const manifest *described;
    cJSON *root;
} exporter;

/* Reads a file that only carries a fact from the layer, and is no part of the profile. */
static int take_file(file_bytes *out, const exporter *e, const char *name, error_text *error)
{
    char *path = text_format("%s/%s", e->folder, name);
    int code = path ? file_read(out, path, MAX_NOTE_BYTES, error) : error_no_memory(error);

    if (code == 0)
        remove(path);
    free(path);
    return code;
}

static int take_capture(exporter *e, const tally_variant *variant, error_text *error)
{
    char *captured = tally_variant_folder(e->scratch, variant);
    if (!captured)
        return error_no_memory(error);

    folder_remove(e->folder);
    remove(e->path);

    int code = 0;
    if (rename(captured, e->folder) != 0)
        code = error_set(error, WGTUNE_ERROR_SYSTEM, "cannot create %s: %s", e->folder,
                         strerror(errno));
    free(captured);

    if (code == 0)
        code = take_file(&e->manifest_file, e, MANIFEST_FILE, error);
    if (code == 0)
        code = take_file(&e->options, e, MANIFEST_OPTIONS_FILE, error);
    if (code == 0)
        code = take_file(&e->working_folder, e, MANIFEST_WORKING_FOLDER_FILE, error);
    if (code == 0 && e->manifest_file.size_bytes != sizeof(manifest))
        code = error_set(error, WGTUNE_ERROR_INPUT, "another build of the layer captured it");

    e->described = (const manifest *)e->manifest_file.data;
    return code;
}

/* Included files stay where the program found them: in its working folder, and its -I folders. */
static char *profile_options(const exporter *e)
{
    if (e->working_folder.size_bytes == 0)
        return text_copy(e->options.data);

    char *relative = text_format("-I . %s", e->options.data);
    char *options = relative ? profile_absolute_includes(relative, e->working_folder.data) : NULL;

    free(relative);
    return options;
}

static int add_program(const exporter *e, error_text *error)
{
    bool is_binary = e->described->is_binary;
    char *path =
        text_format("%s/%s", e->stem, is_binary ? MANIFEST_BINARY_FILE : MANIFEST_SOURCE_FILE);
    char *options = profile_options(e);
    identity *aliases;
    size_t alias_count;

    int code = aliases_list(&aliases, &alias_count, e->scratch, e->described->origin,
                            e->options.data, e->kind->function.chars, error);
    if (code == 0 && !(cJSON_AddStringToObject(e->root, is_binary ? "binary" : "source", path) &&
                       cJSON_AddStringToObject(e->root, "kernel", e->kind->function.chars) &&
                       cJSON_AddStringToObject(e->root, "options", options)))
        code = error_no_memory(error);

    cJSON *list = alias_count > 0 ? cJSON_AddArrayToObject(e->root, "aliases") : NULL;
    for (size_t i = 0; list && i < alias_count; i++)
        cJSON_AddItemToArray(list, cJSON_CreateString(aliases[i].hex));

    free(aliases);
    free(options);
    free(path);
    return code;
}

/* Local memory was sized for the program's own group, so no side may grow. */
static void limit_sides(const exporter *e)
{
    cJSON *constraints = cJSON_AddArrayToObject(e->root, "constraints");

    for (unsigned dim = 0; constraints && dim < e->kind->local.dims; dim++) {
        short_text limit;

        snprintf(limit.chars, sizeof limit.chars, "local_%c <= %zu", "xyz"[dim],
                 e -> kind -> local.side[dim]);
        cJSON_AddItemToArray(constraints, cJSON_CreateString(limit.chars));
    }
}

static void add_launch(const exporter *e)
{
    const launch_kind *kind = e->kind;
    const size_t *offset = e->described->offset;

    cJSON_AddItemToArray(cJSON_AddArrayToObject(e->root, "sizes"),
                         cJSON_CreateString(shape_text(kind->range).chars));
    if (offset[0] || offset[1] || offset[2]) {
        const double sides[] = {(double)offset[0], (double)offset[1], (double)offset[2]};

        cJSON_AddItemToObject(e->root, "offset",
                              cJSON_CreateDoubleArray(sides, (int)kind->range.dims));
    }

    if (!shape_is_auto(kind->local))
        cJSON_AddStringToObject(e->root, "default_local", shape_text(kind->local).chars);
    if (e->described->uses_local_memory)
        limit_sides(e);
}

/* A size that `wgtune run` will apply must leave every bit of the output as it was. */
static int write_profile(const exporter *e, const char *home, error_text *error)
{
    const launch_kind *kind = e->kind;

    cJSON_AddStringToObject(e->root, "name",
                            tally_workload_name(kind->function.chars, kind->kernel).chars);
    int code = add_program(e, error);
    add_launch(e);
    if (code == 0)
        code = export_args(cJSON_AddArrayToObject(e->root, "args"), e->described, e->folder,
                           e->stem, shape_is_auto(kind->local), error);
    if (code != 0)
        return code;

    char *json = cJSON_Print(e->root);
    char *text = json ? text_format("%s\n", json) : NULL;
    code = text ? folder_append(home, strrchr(e->path, '/') + 1, text, strlen(text), error)
                : error_no_memory(error);
    free(text);
    cJSON_free(json);
    return code;
}

static int load_profile(profile **out, const exporter *e, error_text *error)
{
    int code = profile_load(out, e->path, NULL, 0, error);
    if (code != 0 || identity_equal((*out)->kernel, e->kind->kernel))
        return code;

    profile_free(*out);
    *out = NULL;
    return error_set(error, WGTUNE_ERROR_INPUT,
                     "a file that it includes has changed or gone since the program built it");
}

int export_profile(profile **out, const tally_launch *launch, const tally_variant *variant,
                   const char *scratch, const char *home, error_text *error)
{
    exporter e = {.kind = &launch->kind, .scratch = scratch, .root = cJSON_CreateObject()};

    e.stem = text_format("%.60s-%s-%08" PRIx32 "-%td", e.kind->function.chars,
                         shape_text(e.kind->range).chars, (uint32_t)launch->key,
                         variant - launch->variants + 1);
    e.folder = e.stem ? text_format("%s/%s", home, e.stem) : NULL;
    e.path = e.folder ? text_format("%s.json", e.folder) : NULL;

    int code = e.path && e.root ? take_capture(&e, variant, error) : error_no_memory(error);
    if (code == 0)
        code = write_profile(&e, home, error);
    if (code == 0)
        code = load_profile(out, &e, error);
    if (code != 0 && e.path) {
        folder_remove(e.folder);
        remove(e.path);
    }

    cJSON_Delete(e.root);
    free(e.working_folder.data);
    free(e.options.data);
    free(e.manifest_file.data);
    free(e.path);
    free(e.folder);
    free(e.stem);
    return code;
}
