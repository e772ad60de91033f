/* The keys of an archive and the struct members behind them, for its writer and its reader. */
#ifndef REPORT_ARCHIVE_FIELDS_H
#define REPORT_ARCHIVE_FIELDS_H

#include "core/run.h"

#include <cjson/cJSON.h>

/* Every run states it, so that archives can be filtered and joined as plain arrays. */
#define ARCHIVE_VERSION_KEY "archive_version"
enum { ARCHIVE_VERSION = 1 };

/* Most JSON readers hold numbers as doubles, so a larger number travels as a string of digits. */
#define ARCHIVE_MAX_NUMBER ((1ULL << 53) - 1)

typedef enum {
    FIELD_BOOL,
    FIELD_NUMBER,
    FIELD_ENUM,
    FIELD_TEXT,
    FIELD_CHARS,     /* text in an array of fixed size */
    FIELD_JSON_TEXT, /* the text of a JSON object of numbers */
    FIELD_IDENTITY,
    FIELD_SHAPE,
    FIELD_INTERVAL, /* the bounds of a time_estimate */
    FIELD_OBJECT,
    FIELD_LIST,
    FIELD_SUMMARY, /* derived for people by the writer, and skipped by the reader */
    FIELD_KIND_COUNT
} field_kind;

/* A table of them ends with a NULL key. */
typedef struct archive_field {
    const char *key;
    field_kind kind;
    bool optional; /* left out when false, 0 or NULL */
    bool sorted;   /* JSON text whose keys must ascend */
    size_t offset;
    size_t size_bytes;

    const char *const *names; /* of an enum */
    size_t name_count;
    const struct archive_field *parts; /* an object's table, or the one field of a list's items */
    size_t count_offset;               /* of a list */
} archive_field;

/* The whole of a `run`, as an object. */
extern const archive_field archive_run;

/* Fills a zeroed run, which the caller clears even after a failure, and checks that it is sound. */
int archive_parse_run(run *out, const cJSON *value, error_text *error);

#endif
