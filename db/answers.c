/* Reads the derived answers. */
#include "db/answers.h"

#include "core/array.h"
#include "db/fields.h"

#include <stdlib.h>

struct answer_reader {
    sql_connection sql;
};

static const field answer_fields[] = {
    FIELD_NAMED(stored_answer, mode, launch_mode_names),
    FIELD(SHAPE, stored_answer, local),
    FIELD(SHAPE, stored_answer, range),
    FIELD(NUMBER, stored_answer, time.median_ns),
    FIELD(NUMBER, stored_answer, time.low_ns),
    FIELD(NUMBER, stored_answer, time.high_ns),
    FIELD(NUMBER, stored_answer, rank),
    FIELD(FLAG, stored_answer, baseline),
    FIELDS_END,
};

static const field result_fields[] = {
    FIELD(IDENTITY, stored_result, run),
    FIELD(NUMBER, stored_result, time_us),
    FIELD(STRING, stored_result, name),
    FIELD(STRING, stored_result, constants),
    FIELD(SHAPE, stored_result, size),
    FIELD(STRING, stored_result, driver),
    FIELD(STRING, stored_result, function),
    FIELD(STRING, stored_result, options),
    FIELD(FLAG, stored_result, lookup_only),
    FIELD(FLAG, stored_result, range_varies),
    FIELD(FLAG, stored_result, fragile),
    FIELD(IDENTITY, stored_result, build.id),
    FIELD(STRING, stored_result, build.params),
    FIELD(STRING, stored_result, build.defines),
    FIELD(NUMBER, stored_result, build.kernel_items),
    FIELDS_END,
};

static const field build_fields[] = {
    FIELD(IDENTITY, stored_build, id),
    FIELD(STRING, stored_build, options),
    FIELDS_END,
};

static const field kernel_fields[] = {
    FIELD(IDENTITY, named_kernels, latest),
    FIELD(NUMBER, named_kernels, count),
    FIELDS_END,
};

static const field device_fields[] = {
    FIELD(IDENTITY, device_info, model),
    FIELD(CHARS, device_info, vendor),
    FIELD(CHARS, device_info, name),
    FIELD(CHARS, device_info, driver),
    FIELD_NAMED(device_info, kind, device_kind_names),
    FIELD(NUMBER, device_info, compute_units),
    FIELD(NUMBER, device_info, max_items),
    FIELD(SHAPE, device_info, max_sides),
    FIELD(NUMBER, device_info, local_bytes),
    FIELDS_END,
};

static int check_oldest_reader(sql_connection *db, error_text *error)
{
    sqlite3_stmt *select = NULL;
    int code = sql_statement(&select, db, "oldest_reader", error);

    if (code < 0 || (code = sql_step(db, select, error)) < 0)
        return code;
    if (code > 0 && sqlite3_column_int64(select, 0) <= SQL_SCHEMA_VERSION)
        return 0;

    db->fault = WGTUNE_REASON_TOO_NEW;
    return error_set(error, WGTUNE_ERROR_STORE, "%s: made by a newer wgtune", db->path);
}

int answers_open(answer_reader **out, const char *path, int wait_ms, error_text *error)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return error_no_memory(error);

    sql_connection *db = &(*out)->sql;
    int version = 0;

    db->path = path;
    int code = sql_open_snapshot(&version, db, path, wait_ms, error);

    if (code == 0 && version == 0) {
        db->fault = WGTUNE_REASON_NO_DATABASE;
        return error_set(error, WGTUNE_ERROR_STORE, "%s: the database is empty", path);
    }
    if (code == 0)
        code = sql_execute(db, sql_text("reader_settings"), error);
    return code == 0 && version > SQL_SCHEMA_VERSION ? check_oldest_reader(db, error) : code;
}

void answers_close(answer_reader *reader)
{
    if (reader)
        sql_close(&reader->sql);
    free(reader);
}

wgtune_reason answers_fault(const answer_reader *reader)
{
    return reader->sql.fault;
}

void results_truncate(result_list *list, size_t count)
{
    while (list->count > count) {
        stored_result *result = &list->items[--list->count];

        fields_free(result, result_fields);
        free(result->answers);
    }

    if (count == 0) {
        free(list->items);
        list->items = NULL;
    }
}

void builds_clear(build_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        fields_free(&list->items[i], build_fields);
    free(list->items);
    *list = (build_list){0};
}

/* `keys` ends with NULL. */
static int select_by(sqlite3_stmt **out, sql_connection *db, const char *statement,
                     const char *const *keys, error_text *error)
{
    int code = sql_statement(out, db, statement, error);

    for (int i = 0; code == 0 && keys[i]; i++)
        sqlite3_bind_text(*out, i + 1, keys[i], -1, SQLITE_STATIC);
    return code;
}

static int add_answer(stored_result *result, sql_connection *db, sqlite3_stmt *row,
                      error_text *error)
{
    stored_answer *answer = array_append(result->answers, result->answer_count);
    int code =
        answer ? fields_read(answer, answer_fields, db, row, 2, error) : error_no_memory(error);

    if (code < 0)
        return code;

    /* What follows divides by these shapes and launches them. */
    unsigned local_dims = answer->mode == MODE_AUTO ? 0 : answer->range.dims;

    return answer->range.dims && answer->local.dims == local_dims ? 0 : sql_damaged(db, error);
}

/* Both kinds of row start with the numbers of their run and build. */
static bool belongs_to(sqlite3_stmt *answer, sqlite3_stmt *result)
{
    return sqlite3_column_int64(answer, 0) == sqlite3_column_int64(result, 0) &&
           sqlite3_column_int64(answer, 1) == sqlite3_column_int64(result, 1);
}

/* Moves `results` on to the row that `answer` belongs to, and appends it. */
static int add_result(result_list *list, sql_connection *db, sqlite3_stmt *results,
                      sqlite3_stmt *answer, error_text *error)
{
    int code = sql_step(db, results, error);

    if (code < 0)
        return code;
    if (code == 0 || !belongs_to(answer, results))
        return sql_damaged(db, error);

    stored_result *result = array_append(list->items, list->count);

    return result ? fields_read(result, result_fields, db, results, 2, error)
                  : error_no_memory(error);
}

int answers_by_build(result_list *list, answer_reader *reader, identity model, identity build,
                     error_text *error)
{
    const char *const keys[] = {model.hex, build.hex, NULL};
    sql_connection *db = &reader->sql;
    sqlite3_stmt *results = NULL;
    sqlite3_stmt *answers = NULL;
    size_t first = list->count;
    int code = select_by(&results, db, "results_by_build", keys, error);

    if (code == 0)
        code = select_by(&answers, db, "answers_by_build", keys, error);

    while (code >= 0 && (code = sql_step(db, answers, error)) > 0) {
        if (list->count == first || !belongs_to(answers, results))
            code = add_result(list, db, results, answers, error);
        if (code >= 0)
            code = add_answer(&list->items[list->count - 1], db, answers, error);
    }

    sqlite3_reset(results);
    return code;
}

/* Appends to the array at `items_at`, as `array_grow` does. */
static int read_rows(void *items_at, size_t *count, size_t item_bytes, const field *fields,
                     answer_reader *reader, const char *statement, const char *const *keys,
                     error_text *error)
{
    sqlite3_stmt *select = NULL;
    int code = select_by(&select, &reader->sql, statement, keys, error);

    while (code >= 0 && (code = sql_step(&reader->sql, select, error)) > 0) {
        void *item = array_grow(items_at, count, item_bytes);

        code = item ? fields_read(item, fields, &reader->sql, select, 0, error)
                    : error_no_memory(error);
    }
    return code;
}

int answers_builds_of_kernel(build_list *list, answer_reader *reader, identity model,
                             identity kernel, error_text *error)
{
    const char *const keys[] = {model.hex, kernel.hex, NULL};

    return read_rows(&list->items, &list->count, sizeof *list->items, build_fields, reader,
                     "builds_by_kernel", keys, error);
}

int answers_by_identity(result_list *list, answer_reader *reader, identity model, identity id,
                        error_text *error)
{
    const char *const keys[] = {model.hex, id.hex, NULL};
    build_list builds = {0};
    size_t first = list->count;
    int code = answers_by_build(list, reader, model, id, error);

    if (code == 0 && list->count == first)
        code = read_rows(&builds.items, &builds.count, sizeof *builds.items, build_fields, reader,
                         "builds_by_alias", keys, error);
    if (code == 0 && builds.count == 1)
        code = answers_by_build(list, reader, model, builds.items[0].id, error);

    builds_clear(&builds);
    return code;
}

int answers_by_name(result_list *list, answer_reader *reader, identity model, identity kernel,
                    const char *name, error_text *error)
{
    const char *const keys[] = {model.hex, kernel.hex, name, NULL};
    build_list builds = {0};
    int code = read_rows(&builds.items, &builds.count, sizeof *builds.items, build_fields, reader,
                         "builds_by_name", keys, error);

    for (size_t i = 0; code == 0 && i < builds.count; i++)
        code = answers_by_build(list, reader, model, builds.items[i].id, error);

    builds_clear(&builds);
    return code;
}

int answers_kernels(named_kernels *out, answer_reader *reader, identity model, const char *name,
                    error_text *error)
{
    const char *const keys[] = {model.hex, name, NULL};
    named_kernels *rows = NULL;
    size_t count = 0;
    int code = read_rows(&rows, &count, sizeof *rows, kernel_fields, reader, "kernels_by_name",
                         keys, error);

    *out = code == 0 && count > 0 ? rows[0] : (named_kernels){0};
    free(rows);
    return code;
}

int answers_kernel_failed(bool *out, answer_reader *reader, identity model, identity kernel,
                          error_text *error)
{
    const char *const keys[] = {model.hex, kernel.hex, NULL};
    sqlite3_stmt *select = NULL;
    int code = select_by(&select, &reader->sql, "kernel_failed", keys, error);

    if (code == 0)
        code = sql_step(&reader->sql, select, error);

    *out = code > 0;
    sqlite3_reset(select);
    return code < 0 ? code : 0;
}

int answers_devices(device_info **devices, size_t *count, answer_reader *reader, error_text *error)
{
    const char *const keys[] = {NULL};

    return read_rows(devices, count, sizeof **devices, device_fields, reader, "select_devices",
                     keys, error);
}
