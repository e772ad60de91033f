/* Walks the runs of an archive or of a database. Only one run of an archive is parsed at a time,
 * since a parsed tree is about ten times the size of its text. */
#include "report/archive.h"
#include "report/archive_fields.h"

#include "core/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_ARCHIVE_BYTES = 1 << 30, MAX_RUN_MIB = 128 };

typedef struct {
    file_bytes file;
    const char *at;
} reader;

/* Moves past white space, and past `token` if that comes next. */
static bool take(reader *from, const char *token)
{
    from->at += strspn(from->at, " \t\r\n");
    if (strncmp(from->at, token, strlen(token)) != 0)
        return false;

    from->at += strlen(token);
    return true;
}

static size_t bytes_left(const reader *from)
{
    return from->file.size_bytes - (size_t)(from->at - from->file.data);
}

static int refuse_here(const reader *from, const char *fault, error_text *error)
{
    size_t line = 1;

    for (const char *c = from->file.data; c < from->at; c++)
        line += *c == '\n';

    return error_set(error, WGTUNE_ERROR_INPUT, "line %zu: %s", line, fault);
}

static int read_run(run *out, reader *from, size_t index, error_text *error)
{
    size_t most_bytes = (size_t)MAX_RUN_MIB << 20;
    size_t window_bytes = bytes_left(from) < most_bytes ? bytes_left(from) : most_bytes;
    const char *start = from->at;
    cJSON *value = cJSON_ParseWithLengthOpts(start, window_bytes, &from->at, false);

    if (!value && (size_t)(from->at - start) + 1 >= most_bytes)
        return error_set(error, WGTUNE_ERROR_INPUT, ".[%zu]: over %d MiB", index, MAX_RUN_MIB);
    if (!value)
        return refuse_here(from, "the JSON is damaged or cut short", error);

    int code = archive_parse_run(out, value, error);

    cJSON_Delete(value);
    return code ? error_wrap(error, code, ".[%zu]", index) : 0;
}

static int walk_archive(reader *from, run_visitor *visit, void *context, error_text *error)
{
    take(from, "\xEF\xBB\xBF");
    if (!take(from, "["))
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "neither a database nor the UTF-8 of `wgtune report --format json`");

    for (size_t index = 0; !take(from, "]"); index++) {
        if (index > 0 && !take(from, ","))
            return refuse_here(from, "expected \",\" or \"]\" after a run", error);

        run record = {0};
        int code = read_run(&record, from, index, error);
        if (!code)
            code = visit(&record, context, error);

        run_clear(&record);
        if (code)
            return code;
    }

    take(from, "");
    return bytes_left(from) ? refuse_here(from, "text after the end of the list", error) : 0;
}

static int each_archived_run(const char *path, run_visitor *visit, void *context, error_text *error)
{
    reader from = {0};
    int code = file_read(&from.file, path, MAX_ARCHIVE_BYTES, error);
    if (code)
        return code;

    from.at = from.file.data;
    code = walk_archive(&from, visit, context, error);

    free(from.file.data);
    return code ? error_wrap(error, code, "%s: ", path) : 0;
}

static int each_stored_run(const char *path, run_visitor *visit, void *context, error_text *error)
{
    store *db;
    int code = store_open(&db, path, STORE_READ, error);
    if (code)
        return code;

    code = store_each_run(db, &(run_filter){0}, visit, context, error);

    store_close(db);
    return code;
}

/* Never looks into a pipe, whose first bytes would then be gone. */
bool archive_is_database(const char *path)
{
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic] = "";
    struct stat status;

    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;

    bool whole = fread(start, sizeof start, 1, file) == 1;

    fclose(file);
    return whole && memcmp(start, magic, sizeof magic) == 0;
}

int archive_each_run(const char *path, run_visitor *visit, void *context, error_text *error)
{
    if (archive_is_database(path))
        return each_stored_run(path, visit, context, error);

    return each_archived_run(path, visit, context, error);
}
