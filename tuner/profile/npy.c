/* Reads NumPy's .npy files, versions 1 to 3, converting their numbers to the argument's type. */
#include "profile/datafile.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_AXES = 32, MAX_HEADER_BYTES = 1 << 20 };

typedef struct {
    bool is_record; /* a structured type, which has no `scalar` */
    scalar_kind scalar;
    size_t parts; /* 2 for a complex number */
    bool swapped;
    bool column_major;
    size_t axes[MAX_AXES];
    size_t axis_count;
    size_t item_count;

    const unsigned char *data;
    size_t data_bytes;
} npy_array;

/* What follows the last "'key':" of the header, a Python dictionary; "" if it has none. */
static const char *value_of(const char *header, const char *key)
{
    const char *value = "";

    for (const char *at = header; (at = strstr(at, key)); at++) {
        const char *after = at + strlen(key);

        if (at > header && (at[-1] == '\'' || at[-1] == '"') && *after == at[-1]) {
            after += 1 + strspn(after + 1, " ");
            if (*after == ':')
                value = after + 1 + strspn(after + 1, " ");
        }
    }
    return value;
}

static bool parse_type(npy_array *array, const char *text)
{
    array->is_record = *text == '[';
    if (array->is_record)
        return true;
    if (strlen(text) < 4 || !strchr("<>|=", text[1]) || !strchr("biufc", text[2]))
        return false;

    char letter = text[2];
    array->parts = letter == 'c' ? 2 : 1;
    array->swapped = text[1] == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '>' : '<');

    size_t size_bytes = strtoul(text + 3, NULL, 10);
    for (array->scalar = 0; array->scalar < SCALAR_COUNT; array->scalar++) {
        const scalar_type *type = &scalar_types[array->scalar];

        if (type->size_bytes * array->parts == size_bytes &&
            type->is_float == (letter == 'f' || letter == 'c') &&
            type->is_signed == (letter != 'u' && letter != 'b'))
            return true;
    }
    return false;
}

static bool parse_axes(npy_array *array, const char *text)
{
    if (*text++ != '(')
        return false;

    array->item_count = 1;
    while (*(text += strspn(text, " ,L")) != ')') {
        char *end;
        size_t axis = strtoull(text, &end, 10);

        if (*text < '0' || *text > '9' || array->axis_count == MAX_AXES ||
            __builtin_mul_overflow(array->item_count, axis, &array->item_count))
            return false;

        array->axes[array->axis_count++] = axis;
        text = end;
    }
    return array->item_count <= SHAPE_MAX_VOLUME;
}

static int parse_header(npy_array *array, const char *header, error_text *error)
{
    const char *type = value_of(header, "descr");
    const char *order = value_of(header, "fortran_order");

    array->column_major = strncmp(order, "True", 4) == 0;
    if (!parse_axes(array, value_of(header, "shape")) || !*type ||
        (!array->column_major && strncmp(order, "False", 5) != 0))
        return error_set(error, WGTUNE_ERROR_INPUT, "its .npy header is damaged");

    if (!parse_type(array, type))
        return error_set(error, WGTUNE_ERROR_INPUT, "its type %.*s is not a number that OpenCL has",
                         (int)strcspn(type, ",}\n"), type);
    return 0;
}

static int open_array(npy_array *array, const unsigned char *bytes, size_t size_bytes,
                      error_text *error)
{
    if (size_bytes < 12 || memcmp(bytes, "\x93NUMPY", 6) != 0 || bytes[6] < 1 || bytes[6] > 3)
        return error_set(error, WGTUNE_ERROR_INPUT, "it is not a .npy file of version 1 to 3");

    size_t header_at = bytes[6] == 1 ? 10 : 12;
    size_t header_bytes = 0;
    for (size_t i = header_at; i > 8; i--)
        header_bytes = header_bytes << 8 | bytes[i - 1];

    if (header_bytes > size_bytes - header_at || header_bytes > MAX_HEADER_BYTES)
        return error_set(error, WGTUNE_ERROR_INPUT, "its .npy header is damaged");

    array->data = bytes + header_at + header_bytes;
    array->data_bytes = size_bytes - header_at - header_bytes;

    char *header = strndup((const char *)bytes + header_at, header_bytes);
    int result = header ? parse_header(array, header, error) : error_no_memory(error);
    free(header);
    return result;
}

/* Where the file keeps the scalar that is `index`th in row-major order. */
static size_t stored_index(const npy_array *array, size_t index)
{
    if (!array->column_major)
        return index;

    size_t item = index / array->parts;
    size_t stored = 0;
    for (size_t axis = array->axis_count; axis-- > 0; item /= array->axes[axis])
        stored = stored * array->axes[axis] + item % array->axes[axis];
    return stored * array->parts + index % array->parts;
}

static int convert_scalar(const data_target *target, size_t to, const npy_array *array, size_t from,
                          error_text *error)
{
    scalar_kind kind = target->element.scalar;
    size_t size_bytes = scalar_types[array->scalar].size_bytes;
    const unsigned char *stored = array->data + stored_index(array, from) * size_bytes;
    union {
        unsigned char bytes[8];
        int64_t integer;
    } value = {{0}};

    for (size_t i = 0; i < size_bytes; i++)
        value.bytes[i] = stored[array->swapped ? size_bytes - 1 - i : i];

    if (kind == array->scalar) {
        memcpy((char *)target->data + to * size_bytes, value.bytes, size_bytes);
        return 0;
    }

    /* A double would round 64-bit integers. */
    double real = scalar_load(array->scalar, value.bytes, 0);
    bool is_long = array->scalar == SCALAR_LONG || (array->scalar == SCALAR_ULONG && real < 0x1p63);
    if (is_long ? scalar_store_integer(kind, target->data, to, value.integer)
                : scalar_store_real(kind, target->data, to, real))
        return 0;

    return error_set(error, WGTUNE_ERROR_INPUT, "its value %g, at %zu, does not fit the type %s",
                     real, from, scalar_types[kind].name);
}

static int convert_array(const data_target *target, const npy_array *array, error_text *error)
{
    element_type element = target->element;
    size_t count = array->item_count * array->parts;
    size_t lanes =
        count == target->count * element.stored_lanes ? element.stored_lanes : element.lanes;
    size_t wanted = target->count * lanes;
    bool is_start = count < wanted && count % lanes == 0;

    if (count != wanted && !(is_start && target->only_sum_matters))
        return error_set(error, WGTUNE_ERROR_INPUT, "it has %zu values, but the argument needs %zu",
                         count, wanted);

    if (array->scalar == element.scalar && lanes == element.stored_lanes && !array->swapped &&
        !array->column_major)
        return datafile_decode_raw(target, array->data, array->data_bytes, error);

    int result = 0;
    memset(target->data, 0, target->count * element_bytes(element));
    for (size_t i = 0; i < count && result == 0; i++)
        result =
            convert_scalar(target, i / lanes * element.stored_lanes + i % lanes, array, i, error);
    return result;
}

int datafile_decode_npy(const data_target *target, const unsigned char *bytes, size_t size_bytes,
                        error_text *error)
{
    npy_array array = {0};

    int result = open_array(&array, bytes, size_bytes, error);
    if (result < 0)
        return result;

    if (target->element.is_struct) {
        if (array.swapped || array.column_major)
            return error_set(error, WGTUNE_ERROR_INPUT,
                             "structs need an array in C order and this machine's byte order");
        return datafile_decode_raw(target, array.data, array.data_bytes, error);
    }

    if (array.is_record)
        return error_set(error, WGTUNE_ERROR_INPUT, "it holds records, which fit only \"struct*\"");

    size_t promised_bytes = array.item_count * array.parts * scalar_types[array.scalar].size_bytes;
    if (array.data_bytes != promised_bytes)
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "its header promises %zu bytes of data, but it has %zu", promised_bytes,
                         array.data_bytes);

    return convert_array(target, &array, error);
}
