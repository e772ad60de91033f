/* Reads where an argument's contents come from: "value", "bytes", "fill" and "expected". */
#include "profile/reader.h"

#include "core/array.h"
#include "profile/datafile.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void read_lanes(reader *r, profile_arg *arg, const cJSON *item)
{
    element_type element = arg->element;
    size_t count = cJSON_IsArray(item) && !element.is_struct ? element.lanes : 1;

    arg->recipe->lanes =
        read_expressions(r, item, count, count, scalar_types[element.scalar].is_float);
}

static void read_bytes(reader *r, profile_arg *arg, const cJSON *item)
{
    const char *hex = read_string(r, item);
    unsigned char *bytes = hex ? reader_allocate(r, strlen(hex) / 2, 1) : NULL;
    size_t count = 0;

    if (!bytes)
        return;

    for (; *(hex += strspn(hex, " ")); hex += 2) {
        if (!isxdigit((unsigned char)hex[0]) || !isxdigit((unsigned char)hex[1])) {
            reader_fail(r, "expected pairs of hexadecimal digits in \"bytes\", at \"%.8s\"", hex);
            return;
        }
        bytes[count++] = (unsigned char)strtoul((char[]){hex[0], hex[1], '\0'}, NULL, 16);
    }

    if (count < 1 || count > PROFILE_MAX_VALUE_BYTES)
        reader_fail(r, "\"bytes\" must hold 1 to %d bytes", PROFILE_MAX_VALUE_BYTES);
    else if (arg->element.is_struct)
        arg->element.lanes = arg->element.stored_lanes = count;
    else if (count != element_bytes(arg->element))
        reader_fail(r, "\"bytes\" holds %zu bytes, but the type has %zu", count,
                    element_bytes(arg->element));

    arg->recipe->bytes = bytes;
}

static void read_value(reader *r, profile_arg *arg, const cJSON *object)
{
    bool has_value = optional_key(r, object, "value");
    bool has_bytes = optional_key(r, object, "bytes");

    if (has_value && has_bytes)
        reader_fail(r, "give \"value\" or \"bytes\", not both");
    else if (has_bytes || arg->element.is_struct)
        read_bytes(r, arg, required_key(r, object, "bytes"));
    else
        read_lanes(r, arg, required_key(r, object, "value"));
}

/* The file's absolute path. Its bytes join the profile's fingerprint. */
static char *read_data_path(reader *r, const cJSON *item)
{
    profile *p = r->profile;
    const char *name = read_string(r, item);
    const char *path = name ? reader_keep(r, file_beside(p->path, name)) : NULL;

    if (!path)
        return NULL;

    r->result = datafile_fingerprint(&p->fingerprint, path, r->error);
    if (r->result)
        error_prepend(r->error, "\"%s\": ", item->string);
    return reader_keep(r, realpath(path, NULL));
}

static void read_fill(reader *r, profile_arg *arg, const cJSON *fill)
{
    static const char *const keys[] = {"random", "file", "generator"};

    if (cJSON_IsString(fill) && strcmp(fill->valuestring, "random") == 0)
        return;

    if (!cJSON_IsObject(fill)) {
        read_lanes(r, arg, fill);
        return;
    }

    if (check_keys(r, fill, keys, COUNT_OF(keys)) && cJSON_GetArraySize(fill) != 1)
        reader_fail(r, "\"fill\" needs exactly one of \"random\", \"file\" and \"generator\"");

    arg->recipe->random = read_expressions(r, optional_key(r, fill, "random"), 2, 2,
                                           scalar_types[arg->element.scalar].is_float);
    arg->recipe->file = read_data_path(r, optional_key(r, fill, "file"));
    arg->generator = read_name(r, optional_key(r, fill, "generator"));
}

void read_contents(reader *r, profile_arg *arg, const cJSON *object)
{
    if (arg->kind == ARG_VALUE)
        read_value(r, arg, object);
    else
        read_fill(r, arg, optional_key(r, object, "fill"));

    arg->recipe->expected_file = read_data_path(r, optional_key(r, object, "expected"));
    arg->has_expected = arg->recipe->expected_file != NULL;
    if (arg->has_expected)
        r->profile->reference = REFERENCE_FILES;
}
