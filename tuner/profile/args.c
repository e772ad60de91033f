/* Reads a profile's arguments: their types and sizes, and how they are compared. */
#include "profile/reader.h"

#include "core/array.h"
#include "profile/words.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    FOR_VALUE = 1 << ARG_VALUE,
    FOR_BUFFER = 1 << ARG_BUFFER,
    FOR_VIEW = 1 << ARG_VIEW,
    FOR_NULL = 1 << ARG_NULL,
    FOR_LOCAL = 1 << ARG_LOCAL,
    FOR_IMAGE = 1 << ARG_IMAGE,
    FOR_SAMPLER = 1 << ARG_SAMPLER,
    FOR_OUTPUTS = FOR_BUFFER | FOR_VIEW | FOR_IMAGE,
    FOR_ALL = 2 * FOR_SAMPLER - 1,

    MAX_STRUCT_BYTES = 1 << 20
};

static const struct {
    const char *key;
    unsigned kinds;
} arg_keys[] = {
    {"name", FOR_ALL},
    {"type", FOR_ALL},
    {"description", FOR_ALL},
    {"value", FOR_VALUE},
    {"bytes", FOR_VALUE},
    {"count", FOR_BUFFER | FOR_VIEW | FOR_LOCAL},
    {"element_bytes", FOR_BUFFER | FOR_VIEW | FOR_LOCAL | FOR_NULL},
    {"fill", FOR_BUFFER | FOR_IMAGE},
    {"expected", FOR_OUTPUTS},
    {"compare", FOR_OUTPUTS},
    {"tolerance", FOR_OUTPUTS},
    {"within", FOR_VIEW},
    {"offset_bytes", FOR_VIEW},
    {"hidden", FOR_BUFFER},
    {"null", FOR_BUFFER | FOR_NULL},
    {"channels", FOR_IMAGE},
    {"data_type", FOR_IMAGE},
    {"extent", FOR_IMAGE},
    {"normalized", FOR_SAMPLER},
    {"addressing", FOR_SAMPLER},
    {"filter", FOR_SAMPLER},
};

static const char *const kind_names[] = {
    [ARG_VALUE] = "a value",      [ARG_BUFFER] = "a buffer",    [ARG_VIEW] = "a view",
    [ARG_NULL] = "a null buffer", [ARG_LOCAL] = "local memory", [ARG_IMAGE] = "an image",
    [ARG_SAMPLER] = "a sampler"};

static const char *const compare_names[] = {[COMPARE_ELEMENTS] = "elements",
                                            [COMPARE_SUM] = "sum",
                                            [COMPARE_SORTED] = "sorted",
                                            [COMPARE_IGNORE] = "ignore"};

/* They may be copied from the kernel's signature, with or without "__", and change nothing. */
static const char *const qualifiers[] = {"global",    "constant",   "private",
                                         "const",     "volatile",   "restrict",
                                         "read_only", "write_only", "read_write"};

static const element_type byte_element = {SCALAR_UCHAR, 1, 1, false};

typedef struct {
    char base[MAX_NAME_BYTES + 2];
    unsigned stars;
    bool is_local;
} type_words;

/* `text` is changed. */
static type_words split_type(char *text)
{
    type_words type = {.base = ""};
    char *rest = NULL;

    for (const char *c = text; *c; c++)
        type.stars += *c == '*';

    for (char *word = strtok_r(text, " *", &rest); word; word = strtok_r(NULL, " *", &rest)) {
        const char *bare = strncmp(word, "__", 2) == 0 ? word + 2 : word;
        size_t used = strlen(type.base);

        if (strcmp(bare, "local") == 0)
            type.is_local = true;
        else if (text_find(bare, qualifiers, COUNT_OF(qualifiers)) < 0)
            snprintf(type.base + used, sizeof type.base - used, "%s%s", used ? " " : "", word);
    }
    return type;
}

static void fail_unknown_type(reader *r, const char *name)
{
    const char *names[SCALAR_COUNT + 4] = {"struct", "image2d_t", "image3d_t", "sampler_t"};

    for (size_t i = 0; i < SCALAR_COUNT; i++)
        names[4 + i] = scalar_types[i].name;

    const char *nearest = text_nearest(name, names, COUNT_OF(names));
    if (nearest)
        reader_fail(r, "unknown type \"%s\"; did you mean \"%s\"?", name, nearest);
    else
        reader_fail(r, "unknown type \"%s\"; give the built-in type behind it, or \"struct\"",
                    name);
}

static void read_type(reader *r, profile_arg *arg, const cJSON *object)
{
    char *text = read_name(r, required_key(r, object, "type"));
    if (!text)
        return;

    type_words type = split_type(text);
    bool is_pointer = type.stars > 0 || type.is_local;

    arg->element = byte_element;
    arg->kind = is_pointer ? ARG_BUFFER : ARG_VALUE;

    if (type.stars > 1) {
        reader_fail(r, "a kernel's argument cannot be a pointer to a pointer");
    } else if (!is_pointer && strcmp(type.base, "sampler_t") == 0) {
        arg->kind = ARG_SAMPLER;
    } else if (!is_pointer &&
               (!strcmp(type.base, "image2d_t") || !strcmp(type.base, "image3d_t"))) {
        arg->kind = ARG_IMAGE;
        arg->image_dims = strchr(type.base, '2') ? 2 : 3;
    } else if (strcmp(type.base, "struct") == 0 || strncmp(type.base, "struct ", 7) == 0) {
        arg->element.is_struct = true;
    } else if (!(is_pointer && strcmp(type.base, "void") == 0) &&
               !element_parse(&arg->element, type.base)) {
        fail_unknown_type(r, type.base);
    }

    if (type.is_local)
        arg->kind = ARG_LOCAL;
    else if (is_pointer && read_bool(r, optional_key(r, object, "null")))
        arg->kind = ARG_NULL;
    else if (is_pointer && optional_key(r, object, "within"))
        arg->kind = ARG_VIEW;
}

static void check_arg_keys(reader *r, const cJSON *object)
{
    const char *keys[COUNT_OF(arg_keys)];

    for (size_t i = 0; i < COUNT_OF(arg_keys); i++)
        keys[i] = arg_keys[i].key;
    check_keys(r, object, keys, COUNT_OF(keys));
}

static void check_keys_apply(reader *r, const profile_arg *arg, const cJSON *object)
{
    for (size_t i = 0; i < COUNT_OF(arg_keys); i++) {
        if (optional_key(r, object, arg_keys[i].key) && !(arg_keys[i].kinds & 1U << arg->kind))
            reader_fail(r, "\"%s\" does not apply to %s", arg_keys[i].key, kind_names[arg->kind]);
    }
}

/* The row that `item` names; without one, or after a failure, the row of `fallback`. */
static const opencl_word *read_word(reader *r, const cJSON *item, const opencl_word *table,
                                    cl_uint fallback)
{
    const char *word = read_string(r, item);
    const char *names[32];
    size_t count = 0;

    for (; table[count].name; count++)
        names[count] = table[count].name;

    int position = word ? find_word(r, item->string, word, names, count) : -1;
    return position < 0 ? opencl_word_for(table, fallback) : &table[position];
}

static void read_image(reader *r, profile_arg *arg, const cJSON *object)
{
    const opencl_word *order =
        read_word(r, required_key(r, object, "channels"), channel_order_words, CL_RGBA);
    const opencl_word *data =
        read_word(r, required_key(r, object, "data_type"), data_type_words, CL_FLOAT);
    size_t lanes = data->packed ? 1 : strlen(order->channels);

    arg->image_format = (cl_image_format){order->code, data->code};
    arg->element = (element_type){data->scalar, lanes, lanes, false};
    arg->recipe->extent = read_expressions(r, optional_key(r, object, "extent"), arg->image_dims,
                                           arg->image_dims, false);
}

static void read_sampler(reader *r, profile_arg *arg, const cJSON *object)
{
    const cJSON *addressing = optional_key(r, object, "addressing");
    const cJSON *filter = optional_key(r, object, "filter");

    arg->normalized = read_bool(r, optional_key(r, object, "normalized"));
    arg->addressing = read_word(r, addressing, addressing_words, CL_ADDRESS_CLAMP_TO_EDGE)->code;
    arg->filter = read_word(r, filter, filter_words, CL_FILTER_NEAREST)->code;

    if (!arg->normalized &&
        (arg->addressing == CL_ADDRESS_REPEAT || arg->addressing == CL_ADDRESS_MIRRORED_REPEAT))
        reader_fail(r, "OpenCL repeats an image only with \"normalized\": true");
}

static void read_struct_size(reader *r, profile_arg *arg, const cJSON *object)
{
    const cJSON *item = optional_key(r, object, "element_bytes");

    if (item && !arg->element.is_struct)
        reader_fail(r, "\"element_bytes\" applies only to \"struct*\"");
    if (!arg->element.is_struct || arg->kind == ARG_NULL)
        return;

    int64_t bytes = read_integer(r, required_key(r, object, "element_bytes"), item);
    if (bytes < 1 || bytes > MAX_STRUCT_BYTES)
        reader_fail(r, "\"element_bytes\" must be from 1 to %d", MAX_STRUCT_BYTES);
    arg->element.lanes = arg->element.stored_lanes = (size_t)bytes;
}

static void read_view(reader *r, profile_arg *arg, const cJSON *object)
{
    const profile *p = r->profile;
    const char *parent = read_string(r, optional_key(r, object, "within"));
    const cJSON *offset = optional_key(r, object, "offset_bytes");

    if (!parent)
        return;

    while (&p->args[arg->parent] < arg && strcmp(p->args[arg->parent].name, parent) != 0)
        arg->parent++;
    if (p->args[arg->parent].kind != ARG_BUFFER)
        reader_fail(r, "\"within\" must name an earlier buffer, not \"%.100s\"", parent);

    arg->recipe->offset_bytes = read_expression(r, offset, offset, false);
}

static void read_pointer(reader *r, profile_arg *arg, const cJSON *object)
{
    bool needs_count = arg->kind == ARG_BUFFER || arg->kind == ARG_LOCAL;
    const cJSON *count = (needs_count ? required_key : optional_key)(r, object, "count");

    read_struct_size(r, arg, object);
    read_view(r, arg, object);
    arg->recipe->count = read_expression(r, count, count, false);
    arg->hidden = read_bool(r, optional_key(r, object, "hidden"));
}

static double read_tolerance(reader *r, const cJSON *item)
{
    if (!item)
        return 0;

    if (!cJSON_IsNumber(item) || item->valuedouble < 0 || !isfinite(item->valuedouble))
        reader_fail(r, "the \"%s\" tolerance must be a number, 0 or more", item->string);
    return item->valuedouble;
}

static void read_comparison(reader *r, profile_arg *arg, const cJSON *object)
{
    static const char *const keys[] = {"relative", "absolute"};
    const char *rule = read_string(r, optional_key(r, object, "compare"));
    const cJSON *tolerance = optional_key(r, object, "tolerance");
    int position = rule ? find_word(r, "compare", rule, compare_names, COUNT_OF(compare_names)) : 0;

    arg->compare = position > 0 ? (compare_rule)position : COMPARE_ELEMENTS;
    arg->has_tolerance = check_keys(r, tolerance, keys, COUNT_OF(keys));
    arg->relative_tolerance = read_tolerance(r, optional_key(r, tolerance, "relative"));
    arg->absolute_tolerance = read_tolerance(r, optional_key(r, tolerance, "absolute"));
}

static void read_arg(reader *r, profile_arg *arg, const cJSON *object)
{
    arg->name = cJSON_IsObject(object) ? read_name(r, optional_key(r, object, "name")) : NULL;
    arg->recipe = reader_allocate(r, 1, sizeof *arg->recipe);
    check_arg_keys(r, object);
    required_key(r, object, "name");

    for (const profile_arg *other = r->profile->args; other < arg && arg->name; other++) {
        if (strcmp(other->name, arg->name) == 0)
            reader_fail(r, "an earlier argument has the same name");
    }

    read_string(r, optional_key(r, object, "description"));
    read_type(r, arg, object);
    check_keys_apply(r, arg, object);
    if (r->result)
        return;

    if (arg->kind == ARG_IMAGE)
        read_image(r, arg, object);
    else if (arg->kind == ARG_SAMPLER)
        read_sampler(r, arg, object);
    else if (arg->kind != ARG_VALUE)
        read_pointer(r, arg, object);

    read_comparison(r, arg, object);
    read_contents(r, arg, object);
}

void read_args(reader *r, const cJSON *args)
{
    profile *p = r->profile;
    size_t count = check_list(r, args, 0, PROFILE_MAX_ARGS);

    p->args = reader_allocate(r, count, sizeof *p->args);
    for (const cJSON *item = count ? args->child : NULL; item && !r->result; item = item->next) {
        size_t position = p->arg_count++;
        profile_arg *arg = &p->args[position];

        read_arg(r, arg, item);
        if (r->result && arg->name)
            error_prepend(r->error, "args[%zu] \"%s\": ", position, arg->name);
        else if (r->result)
            error_prepend(r->error, "args[%zu]: ", position);
    }
}
