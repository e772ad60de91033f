/* Spells each captured argument as a profile does. */
#include "capture/export_args.h"

#include "profile/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    cJSON *object;
    const manifest_arg *arg;
    size_t index;
    const char *folder;
    const char *stem;
    bool exact;
    error_text *error;
} arg_writer;

static int add_text(const arg_writer *w, const char *key, const char *text)
{
    return text && cJSON_AddStringToObject(w->object, key, text) ? 0 : error_no_memory(w->error);
}

static short_text name_of(size_t index)
{
    short_text name;

    snprintf(name.chars, sizeof name.chars, "arg%zu", index);
    return name;
}

static int add_word(const arg_writer *w, const char *key, const opencl_word *table, cl_uint code)
{
    const opencl_word *word = opencl_word_for(table, code);

    if (!word)
        return error_set(w->error, WGTUNE_ERROR_INPUT, "a profile cannot state the %s 0x%x", key,
                         code);
    return add_text(w, key, word->name);
}

static void add_tolerance(const arg_writer *w, scalar_kind scalar)
{
    if (!w->exact || !scalar_types[scalar].is_float)
        return;

    cJSON *tolerance = cJSON_AddObjectToObject(w->object, "tolerance");
    cJSON_AddNumberToObject(tolerance, "relative", 0);
    cJSON_AddNumberToObject(tolerance, "absolute", 0);
}

static int add_fill(const arg_writer *w)
{
    char *path = text_format("%s/" MANIFEST_ARG_FILE, w->stem, w->index);
    bool added =
        path && cJSON_AddStringToObject(cJSON_AddObjectToObject(w->object, "fill"), "file", path);

    free(path);
    return added ? 0 : error_no_memory(w->error);
}

/* Elements are bytes, unless the driver names a built-in type that fits. */
static int add_pointer(const arg_writer *w)
{
    char base[MANIFEST_NAME_BYTES];
    element_type element;

    snprintf(base, sizeof base, "%.*s", (int)strcspn(w->arg->type, "*"), w->arg->type);
    if (!element_parse(&element, base) || w->arg->size_bytes % element_bytes(element) != 0) {
        snprintf(base, sizeof base, "uchar");
        element_parse(&element, base);
    }

    char type[sizeof "local *" + sizeof base];
    size_t count = w->arg->size_bytes / element_bytes(element);
    snprintf(type, sizeof type, "%s%s*", w->arg->kind == ARG_LOCAL ? "local " : "", base);

    int code = add_text(w, "type", type);
    if (w->arg->kind != ARG_NULL)
        cJSON_AddNumberToObject(w->object, "count", (double)count);
    if (w->arg->kind == ARG_BUFFER || w->arg->kind == ARG_VIEW)
        add_tolerance(w, element.scalar);
    return code;
}

static int write_buffer(const arg_writer *w)
{
    int code = add_pointer(w);

    if (w->arg->hidden)
        cJSON_AddTrueToObject(w->object, "hidden");
    return code == 0 ? add_fill(w) : code;
}

static int write_view(const arg_writer *w)
{
    int code = add_pointer(w);
    if (code == 0)
        code = add_text(w, "within", name_of(w->arg->parent).chars);

    cJSON_AddNumberToObject(w->object, "offset_bytes", (double)w->arg->offset_bytes);
    return code;
}

static int write_null(const arg_writer *w)
{
    int code = add_pointer(w);

    cJSON_AddTrueToObject(w->object, "null");
    return code;
}

static int write_value(const arg_writer *w)
{
    char *path = text_format("%s/" MANIFEST_ARG_FILE, w->folder, w->index);
    file_bytes value = {0};
    int code = path ? file_read(&value, path, PROFILE_MAX_VALUE_BYTES, w->error)
                    : error_no_memory(w->error);

    char hex[2 * PROFILE_MAX_VALUE_BYTES + 1] = "";
    for (size_t i = 0; i < value.size_bytes; i++)
        snprintf(&hex[2 * i], sizeof "ff", "%02x", (unsigned char)value.data[i]);

    if (code == 0) {
        remove(path);
        code = add_text(w, "type", "struct");
    }
    if (code == 0)
        code = add_text(w, "bytes", hex);
    free(value.data);
    free(path);
    return code;
}

static int write_image(const arg_writer *w)
{
    const manifest_arg *image = w->arg;
    cl_channel_type data_type = image->format.image_channel_data_type;

    int code = add_text(w, "type", image->extent.dims == 2 ? "image2d_t" : "image3d_t");
    if (code == 0)
        code = add_word(w, "channels", channel_order_words, image->format.image_channel_order);
    if (code == 0)
        code = add_word(w, "data_type", data_type_words, data_type);
    if (code != 0)
        return code;

    cJSON *extent = cJSON_AddArrayToObject(w->object, "extent");
    for (unsigned dim = 0; dim < image->extent.dims; dim++)
        cJSON_AddItemToArray(extent, cJSON_CreateNumber((double)image->extent.side[dim]));

    add_tolerance(w, opencl_word_for(data_type_words, data_type)->scalar);
    return add_fill(w);
}

static int write_sampler(const arg_writer *w)
{
    int code = add_text(w, "type", "sampler_t");
    if (code == 0)
        code = add_word(w, "addressing", addressing_words, w->arg->addressing);
    if (code == 0)
        code = add_word(w, "filter", filter_words, w->arg->filter);

    cJSON_AddBoolToObject(w->object, "normalized", w->arg->normalized != CL_FALSE);
    return code;
}

int export_args(cJSON *list, const manifest *described, const char *folder, const char *stem,
                bool exact, error_text *error)
{
    static int (*const writers[])(const arg_writer *) = {
        [ARG_VALUE] = write_value,     [ARG_BUFFER] = write_buffer, [ARG_VIEW] = write_view,
        [ARG_NULL] = write_null,       [ARG_LOCAL] = add_pointer,   [ARG_IMAGE] = write_image,
        [ARG_SAMPLER] = write_sampler,
    };
    int code = 0;

    for (size_t i = 0; code == 0 && i < described->arg_count; i++) {
        const arg_writer w = {
            cJSON_CreateObject(), &described->args[i], i, folder, stem, exact, error};

        cJSON_AddItemToArray(list, w.object);
        code = add_text(&w, "name", name_of(i).chars);
        if (code == 0)
            code = writers[w.arg->kind](&w);
    }
    return code;
}
