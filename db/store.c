/* Saves, visits and forgets runs, and keeps the derived answers in step with them. */
#include "db/store.h"

#include "core/array.h"
#include "db/location.h"
#include "db/rows.h"
#include "db/schema.h"

#include <stdlib.h>

struct store {
    sql_connection sql;
    char *path;
};

int store_open(store **out, const char *path, store_access access, error_text *error)
{
    *out = NULL;
    if (path && !*path)
        return error_set(error, WGTUNE_ERROR_INPUT, "the database's path is empty");

    store *db = calloc(1, sizeof *db);
    int code = 0;

    if (!db)
        return error_no_memory(error);

    if (!path)
        code = location_of_user(&db->path, error);
    else if (!(db->path = text_copy(path)))
        code = error_no_memory(error);

    db->sql.path = db->path;
    if (code == 0)
        code = schema_open(&db->sql, access, error);

    if (code < 0)
        store_close(db);
    else
        *out = db;
    return code;
}

void store_close(store *db)
{
    if (!db)
        return;

    sql_close(&db->sql);
    free(db->path);
    free(db);
}

const char *store_path(const store *db)
{
    return db->path;
}

static void roll_back(store *db)
{
    if (!sqlite3_get_autocommit(db->sql.handle))
        sql_execute(&db->sql, "ROLLBACK", NULL);
}

/* The lock is taken at once, as two readers that both went on to write would deadlock. */
int store_begin(store *db, error_text *error)
{
    return sql_execute(&db->sql, "BEGIN IMMEDIATE", error);
}

int store_commit(store *db, error_text *error)
{
    int code = sql_execute(&db->sql, "COMMIT", error);

    if (code < 0)
        roll_back(db);
    return code;
}

/* A change joins the caller's transaction, or else is `alone` in one of its own. */
static int begin_change(bool *alone, store *db, error_text *error)
{
    *alone = sqlite3_get_autocommit(db->sql.handle);
    return *alone ? store_begin(db, error) : 0;
}

static int end_change(store *db, bool alone, int code, error_text *error)
{
    if (code < 0) {
        roll_back(db);
        return code;
    }
    return alone ? store_commit(db, error) : 0;
}

static int apply_to_run(store *db, const char *name, sqlite3_int64 number, error_text *error)
{
    sqlite3_stmt *statement = NULL;
    int code = sql_statement(&statement, &db->sql, name, error);

    if (code < 0)
        return code;
    sqlite3_bind_int64(statement, 1, number);
    return sql_step(&db->sql, statement, error);
}

static int apply_to_workload(store *db, const char *name, const run *record, error_text *error)
{
    sqlite3_stmt *statement = NULL;
    int code = sql_statement(&statement, &db->sql, name, error);

    if (code < 0)
        return code;
    rows_bind_workload(statement, record);
    return sql_step(&db->sql, statement, error);
}

/* Derives the answers of the workload that `record` belongs to. */
static int derive_answers(store *db, const run *record, error_text *error)
{
    int code = apply_to_workload(db, "withdraw_workload", record, error);

    if (code == 0)
        code = apply_to_workload(db, "elect_run", record, error);
    if (code < 0 || sqlite3_changes(db->sql.handle) == 0)
        return code;

    sqlite3_int64 elected = sqlite3_last_insert_rowid(db->sql.handle);

    code = apply_to_run(db, "derive_answers", elected, error);
    return code < 0 ? code : apply_to_run(db, "derive_results", elected, error);
}

/* Deletes a stored version of the run that `record` supersedes. 1 if `record` is to be stored. */
static int make_room(store *db, const run *record, error_text *error)
{
    sqlite3_stmt *find = NULL;
    int code = sql_statement(&find, &db->sql, "find_run", error);

    if (code < 0)
        return code;
    sqlite3_bind_text(find, 1, record->id.hex, -1, SQLITE_STATIC);
    if ((code = sql_step(&db->sql, find, error)) <= 0)
        return code < 0 ? code : 1;

    sqlite3_int64 number = sqlite3_column_int64(find, 0);
    bool complete = sqlite3_column_int(find, 1);
    bool older = sqlite3_column_int64(find, 2) < record->time_us;

    sqlite3_reset(find);
    if (complete || (record->stop == STOP_UNFINISHED && !older))
        return 0;

    code = apply_to_run(db, "delete_run", number, error);
    return code < 0 ? code : 1;
}

int store_save_run(bool *changed, store *db, const run *record, error_text *error)
{
    bool alone = false;
    int code = begin_change(&alone, db, error);

    if (code == 0)
        code = make_room(db, record, error);

    bool wanted = code > 0;

    if (wanted)
        code = rows_insert_run(&db->sql, record, error);
    if (wanted && code == 0 && record->stop != STOP_UNFINISHED)
        code = derive_answers(db, record, error);

    code = end_change(db, alone, code, error);
    if (changed)
        *changed = wanted && code == 0;
    return code;
}

int store_discard_run(store *db, identity id, error_text *error)
{
    sqlite3_stmt *discard = NULL;
    bool alone = false;
    int code = begin_change(&alone, db, error);

    if (code == 0)
        code = sql_statement(&discard, &db->sql, "discard_run", error);
    if (code == 0) {
        sqlite3_bind_text(discard, 1, id.hex, -1, SQLITE_TRANSIENT);
        code = sql_step(&db->sql, discard, error);
    }
    return end_change(db, alone, code, error);
}

static int select_runs(sqlite3_stmt **out, store *db, const run_filter *filter, error_text *error)
{
    const identity *identities[] = {&filter->model, &filter->kernel, &filter->fingerprint};
    int code = sql_statement(out, &db->sql, "select_runs", error);
    int at = 1;

    if (code < 0)
        return code;

    sqlite3_bind_text(*out, at++, filter->name, -1, SQLITE_STATIC);
    for (size_t i = 0; i < COUNT_OF(identities); i++) {
        const char *hex = identities[i]->hex;

        sqlite3_bind_text(*out, at++, *hex ? hex : NULL, -1, SQLITE_STATIC);
    }
    sqlite3_bind_int(*out, at, filter->current_only);
    return 0;
}

/* The conditions that `select_runs` leaves open. */
static bool is_selected(const run *record, const run_filter *filter)
{
    bool sized = filter->size_count == 0;

    for (size_t i = 0; i < filter->size_count; i++)
        sized = sized || shape_equal(filter->sizes[i], record->size);
    return sized && (!filter->device || device_matches(&record->device, filter->device));
}

/* Reads the head of the next selected run into `record`. Returns as `sql_step`. */
static int next_run(run *record, store *db, sqlite3_stmt *select, const run_filter *filter,
                    error_text *error)
{
    for (;;) {
        int code = sql_step(&db->sql, select, error);

        run_clear(record);
        if (code <= 0 || (code = rows_read_head(record, &db->sql, select, error)) < 0)
            return code;
        if (is_selected(record, filter))
            return 1;
    }
}

/* The open statement holds the read lock, and so the snapshot, until it is reset. */
int store_each_run(store *db, const run_filter *filter, run_visitor *visit, void *context,
                   error_text *error)
{
    sqlite3_stmt *select = NULL;
    run record = {0};
    int code = select_runs(&select, db, filter, error);

    while (code == 0 && (code = next_run(&record, db, select, filter, error)) > 0) {
        code = rows_read_rest(&record, &db->sql, sqlite3_column_int64(select, 0), error);
        if (code == 0)
            code = visit(&record, context, error);
    }

    run_clear(&record);
    sqlite3_reset(select);
    return code;
}

typedef struct {
    sqlite3_int64 number;
    run head;
} doomed_run;

/* The choice is made before anything changes, since deleting a current run promotes another. */
static int list_runs(doomed_run **out, size_t *count, store *db, const run_filter *filter,
                     error_text *error)
{
    sqlite3_stmt *select = NULL;
    run record = {0};
    int code = select_runs(&select, db, filter, error);

    while (code >= 0 && (code = next_run(&record, db, select, filter, error)) > 0) {
        doomed_run *doomed = array_append(*out, *count);

        if (doomed) {
            *doomed = (doomed_run){sqlite3_column_int64(select, 0), record};
            record = (run){0};
        } else {
            code = error_no_memory(error);
        }
    }

    run_clear(&record);
    sqlite3_reset(select);
    return code;
}

int store_forget(size_t *deleted, store *db, const run_filter *filter, error_text *error)
{
    doomed_run *doomed = NULL;
    size_t count = 0;
    bool alone = false;
    int code = begin_change(&alone, db, error);

    if (code == 0)
        code = list_runs(&doomed, &count, db, filter, error);
    for (size_t i = 0; code == 0 && i < count; i++)
        code = apply_to_run(db, "delete_run", doomed[i].number, error);
    for (size_t i = 0; code == 0 && i < count; i++)
        code = derive_answers(db, &doomed[i].head, error);

    code = end_change(db, alone, code, error);
    *deleted = code == 0 ? count : 0;

    for (size_t i = 0; i < count; i++)
        run_clear(&doomed[i].head);
    free(doomed);
    return code;
}
