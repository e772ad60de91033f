/* A connection to a database. */
#include "db/sql.h"

#include "core/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

extern const embedded_file embedded_db[];

int sql_failure(sql_connection *db, error_text *error)
{
    int code = sqlite3_errcode(db->handle) & 0xff;
    int cause =
        code == SQLITE_CANTOPEN || code == SQLITE_IOERR ? sqlite3_system_errno(db->handle) : 0;

    db->fault = WGTUNE_REASON_UNREADABLE;
    if (code == SQLITE_BUSY)
        db->fault = WGTUNE_REASON_LOCKED;
    if (code == SQLITE_CANTOPEN && cause == ENOENT)
        db->fault = WGTUNE_REASON_NO_DATABASE;

    if (code == SQLITE_NOMEM)
        return error_no_memory(error);
    return error_set(error, WGTUNE_ERROR_STORE, "%s: %s%s%s", db->path, sqlite3_errmsg(db->handle),
                     cause ? ": " : "", cause ? strerror(cause) : "");
}

int sql_damaged(sql_connection *db, error_text *error)
{
    db->fault = WGTUNE_REASON_UNREADABLE;
    return error_set(error, WGTUNE_ERROR_STORE, "%s: the database holds a damaged run", db->path);
}

int sql_open(sql_connection *db, const char *file, int flags, int wait_ms, error_text *error)
{
    if (sqlite3_open_v2(file, &db->handle, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        return sql_failure(db, error);

    /* Databases travel between machines, and ours need no trigger and read no view. */
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_busy_timeout(db->handle, wait_ms);
    return 0;
}

void sql_close(sql_connection *db)
{
    for (size_t i = 0; i < SQL_MAX_STATEMENTS; i++)
        sqlite3_finalize(db->prepared[i].statement);
    sqlite3_close(db->handle);

    *db = (sql_connection){.path = db->path, .fault = db->fault};
}

const char *sql_text(const char *name)
{
    char path[64];

    snprintf(path, sizeof path, "db/statements/%s.sql", name);
    return embedded_find(embedded_db, path)->data;
}

int sql_statement(sqlite3_stmt **out, sql_connection *db, const char *name, error_text *error)
{
    size_t at = 0;

    while (db->prepared[at].name && strcmp(db->prepared[at].name, name) != 0) {
        if (++at == SQL_MAX_STATEMENTS)
            return error_no_memory(error);
    }

    if (!db->prepared[at].name) {
        if (sqlite3_prepare_v2(db->handle, sql_text(name), -1, &db->prepared[at].statement, NULL))
            return sql_failure(db, error);
        db->prepared[at].name = name;
    }

    *out = db->prepared[at].statement;
    sqlite3_reset(*out);
    return 0;
}

int sql_step(sql_connection *db, sqlite3_stmt *statement, error_text *error)
{
    int stepped = sqlite3_step(statement);

    if (stepped == SQLITE_ROW)
        return 1;

    int code = stepped == SQLITE_DONE ? 0 : sql_failure(db, error);

    sqlite3_reset(statement);
    return code;
}

int sql_execute(sql_connection *db, const char *statements, error_text *error)
{
    return sqlite3_exec(db->handle, statements, NULL, NULL, NULL) ? sql_failure(db, error) : 0;
}

int sql_version(int *out, sql_connection *db, error_text *error)
{
    sqlite3_stmt *format = NULL;
    int code = sql_statement(&format, db, "format", error);

    if (code < 0 || (code = sql_step(db, format, error)) < 0)
        return code;

    int application = sqlite3_column_int(format, 0);
    int version = sqlite3_column_int(format, 1);
    bool empty = !application && !version && !sqlite3_column_int(format, 2);

    sqlite3_reset(format);
    if (!empty && (application != SQL_APPLICATION_ID || version < 1)) {
        db->fault = WGTUNE_REASON_UNREADABLE;
        return error_set(error, WGTUNE_ERROR_STORE, "%s: not a wgtune database", db->path);
    }

    *out = version;
    return 0;
}

static int begin_reading(int *version, sql_connection *db, const char *file, int flags, int wait_ms,
                         error_text *error)
{
    int code = sql_open(db, file, flags, wait_ms, error);

    if (code == 0)
        code = sql_execute(db, "BEGIN", error);
    return code < 0 ? code : sql_version(version, db, error);
}

int sql_open_snapshot(int *version, sql_connection *db, const char *file, int wait_ms,
                      error_text *error)
{
    int code = begin_reading(version, db, file, SQLITE_OPEN_READONLY, wait_ms, error);

    /* A writer that was killed left its journal, and only a connection that may write can undo its
     * half-made change. SQLite does so on the first read. */
    if (code < 0 && sqlite3_extended_errcode(db->handle) == SQLITE_READONLY_ROLLBACK) {
        sql_close(db);
        code = begin_reading(version, db, file, SQLITE_OPEN_READWRITE, wait_ms, error);
    }
    return code;
}
