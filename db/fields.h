/* Moves the members of a struct to a statement's parameters and from its columns, as a table of
 * fields describes them. It is private to db/. */
#ifndef DB_FIELDS_H
#define DB_FIELDS_H

#include "db/sql.h"

#include <stddef.h>

typedef enum {
    FIELD_END,
    FIELD_FLAG,     /* bool */
    FIELD_NUMBER,   /* an integer of 4 or 8 bytes */
    FIELD_NAME,     /* an enum, stored as its name */
    FIELD_SHAPE,    /* takes three columns */
    FIELD_IDENTITY, /* may be empty */
    FIELD_CHARS,    /* an array of char */
    FIELD_STRING,   /* a char * that the struct owns */
    FIELD_STRING_OR_NULL
} field_kind;

typedef struct {
    field_kind kind;
    size_t offset_bytes;
    size_t size_bytes;
    const char *const *names;
    size_t name_count;
} field;

#define FIELD_PLACE(type, member) offsetof(type, member), sizeof(((type *)NULL)->member)

/* clang-format off */
#define FIELD(kind, type, member) {FIELD_##kind, FIELD_PLACE(type, member), NULL, 0}
#define FIELD_NAMED(type, member, names) \
    {FIELD_NAME, FIELD_PLACE(type, member), names, sizeof(names) / sizeof *(names)}
#define FIELDS_END {FIELD_END, 0, 0, NULL, 0}
/* clang-format on */

/* Binds from the parameter `first` on, and returns the next one. Text is borrowed from `item`. */
int fields_bind(sqlite3_stmt *statement, int first, const field *fields, const void *item);

/* Reads from the column `first` on, into a zeroed `item`. Returns the next column, or a negative
 * code; `item` then still owns the strings that were read. */
int fields_read(void *item, const field *fields, sql_connection *db, sqlite3_stmt *statement,
                int first, error_text *error);

/* Frees the strings of `item`. */
void fields_free(void *item, const field *fields);

#endif
