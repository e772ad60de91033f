/* Moves the members of a struct to and from SQL. */
#include "db/fields.h"

#include "core/identity.h"
#include "core/shape.h"

#include <stdlib.h>
#include <string.h>

static sqlite3_int64 number_at(const void *member, size_t size_bytes)
{
    uint32_t narrow = 0;
    sqlite3_int64 wide = 0;

    if (size_bytes == sizeof narrow) {
        memcpy(&narrow, member, sizeof narrow);
        return narrow;
    }
    memcpy(&wide, member, sizeof wide);
    return wide;
}

static void put_number(void *member, size_t size_bytes, sqlite3_int64 wide)
{
    uint32_t narrow = (uint32_t)wide;

    if (size_bytes == sizeof narrow)
        memcpy(member, &narrow, sizeof narrow);
    else
        memcpy(member, &wide, sizeof wide);
}

static int width_of(const field *f)
{
    return f->kind == FIELD_SHAPE ? SHAPE_MAX_DIMS : 1;
}

static void bind_shape(sqlite3_stmt *statement, int at, const shape *s)
{
    for (unsigned dim = 0; dim < SHAPE_MAX_DIMS; dim++)
        sqlite3_bind_int64(statement, at++, dim < s->dims ? (sqlite3_int64)s->side[dim] : 0);
}

static void bind_field(sqlite3_stmt *statement, int at, const field *f, const void *member)
{
    const char *text = member;

    switch (f->kind) {
    case FIELD_FLAG:
        sqlite3_bind_int(statement, at, *(const bool *)member);
        return;
    case FIELD_NUMBER:
        sqlite3_bind_int64(statement, at, number_at(member, f->size_bytes));
        return;
    case FIELD_SHAPE:
        bind_shape(statement, at, member);
        return;
    case FIELD_NAME:
        text = f->names[number_at(member, f->size_bytes)];
        break;
    case FIELD_STRING:
    case FIELD_STRING_OR_NULL:
        text = *(char *const *)member;
        break;
    default:
        break;
    }
    sqlite3_bind_text(statement, at, text, -1, SQLITE_STATIC);
}

int fields_bind(sqlite3_stmt *statement, int first, const field *fields, const void *item)
{
    for (const field *f = fields; f->kind != FIELD_END; f++) {
        bind_field(statement, first, f, (const char *)item + f->offset_bytes);
        first += width_of(f);
    }
    return first;
}

static int read_shape(shape *out, sqlite3_stmt *statement, int at)
{
    for (out->dims = 0; out->dims < SHAPE_MAX_DIMS; out->dims++) {
        sqlite3_int64 side = sqlite3_column_int64(statement, at++);

        if (side <= 0)
            return side < 0 ? WGTUNE_ERROR_STORE : 0;
        out->side[out->dims] = (size_t)side;
    }
    return 0;
}

static int read_text(void *member, const field *f, const char *text)
{
    if (!text)
        return f->kind == FIELD_STRING_OR_NULL ? 0 : WGTUNE_ERROR_STORE;

    if (f->kind == FIELD_NAME) {
        int value = text_find(text, f->names, f->name_count);

        put_number(member, f->size_bytes, value < 0 ? 0 : value);
        return value < 0 ? WGTUNE_ERROR_STORE : 0;
    }

    if (f->kind == FIELD_IDENTITY)
        return !*text || identity_parse(member, text) ? 0 : WGTUNE_ERROR_STORE;

    if (f->kind == FIELD_CHARS) {
        size_t length = strlen(text);

        if (length >= f->size_bytes)
            return WGTUNE_ERROR_STORE;
        memcpy(member, text, length + 1);
        return 0;
    }

    *(char **)member = text_copy(text);
    return *(char **)member ? 0 : WGTUNE_ERROR_MEMORY;
}

static int read_field(void *member, const field *f, sqlite3_stmt *statement, int at)
{
    switch (f->kind) {
    case FIELD_FLAG:
        *(bool *)member = sqlite3_column_int(statement, at) != 0;
        return 0;
    case FIELD_NUMBER:
        put_number(member, f->size_bytes, sqlite3_column_int64(statement, at));
        return 0;
    case FIELD_SHAPE:
        return read_shape(member, statement, at);
    default:
        return read_text(member, f, (const char *)sqlite3_column_text(statement, at));
    }
}

int fields_read(void *item, const field *fields, sql_connection *db, sqlite3_stmt *statement,
                int first, error_text *error)
{
    for (const field *f = fields; f->kind != FIELD_END; f++) {
        int code = read_field((char *)item + f->offset_bytes, f, statement, first);

        if (code < 0)
            return code == WGTUNE_ERROR_MEMORY ? error_no_memory(error) : sql_damaged(db, error);
        first += width_of(f);
    }
    return first;
}

void fields_free(void *item, const field *fields)
{
    for (const field *f = fields; f->kind != FIELD_END; f++) {
        if (f->kind == FIELD_STRING || f->kind == FIELD_STRING_OR_NULL)
            free(*(char **)((char *)item + f->offset_bytes));
    }
}
