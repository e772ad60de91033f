/* A connection to a database: opening it, telling whose it is, and running the statements of
 * db/statements/. It is private to db/. */
#ifndef DB_SQL_H
#define DB_SQL_H

#include "core/error.h"

#include <sqlite3.h>
#include <stdbool.h>

enum {
    SQL_APPLICATION_ID = 0x5747544e, /* "WGTN" */
    SQL_SCHEMA_VERSION = 1,          /* the number of files in db/migrations/ */
    SQL_MAX_STATEMENTS = 24
};

typedef struct {
    sqlite3 *handle;
    const char *path;    /* for messages; borrowed */
    wgtune_reason fault; /* of the last failure */
    struct {
        const char *name;
        sqlite3_stmt *statement;
    } prepared[SQL_MAX_STATEMENTS];
} sql_connection;

/* Connects `db`, whose `path` is set, to `file`. It waits up to `wait_ms` for any lock. Close `db`
 * after a failure too. */
int sql_open(sql_connection *db, const char *file, int flags, int wait_ms, error_text *error);

/* Opens `file` read-only, begins a transaction and gives `sql_version`. A missing file fails with
 * the fault WGTUNE_REASON_NO_DATABASE. */
int sql_open_snapshot(int *version, sql_connection *db, const char *file, int wait_ms,
                      error_text *error);

/* Rolls back an open transaction. `db` may then be opened again. */
void sql_close(sql_connection *db);

/* The schema's version, 0 for an empty database. It fails for another program's database. */
int sql_version(int *out, sql_connection *db, error_text *error);

/* The statement of db/statements/<name>.sql, ready to bind. `db` owns it, and borrows `name`. */
int sql_statement(sqlite3_stmt **out, sql_connection *db, const char *name, error_text *error);

/* 1 for a row; else the statement is reset, and the result is 0 at its end or a negative code. */
int sql_step(sql_connection *db, sqlite3_stmt *statement, error_text *error);

/* Runs statements that take no parameters. */
int sql_execute(sql_connection *db, const char *statements, error_text *error);

/* The text of db/statements/<name>.sql. */
const char *sql_text(const char *name);

/* Both set the message and return its code: for SQLite's last failure, and for rows that no
 * wgtune wrote. */
int sql_failure(sql_connection *db, error_text *error);
int sql_damaged(sql_connection *db, error_text *error);

#endif
