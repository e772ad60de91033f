/* A run as rows of the tables runs, aliases, builds and trials. It is private to db/. */
#ifndef DB_ROWS_H
#define DB_ROWS_H

#include "core/run.h"
#include "db/sql.h"

int rows_insert_run(sql_connection *db, const run *record, error_text *error);

/* Binds the seven columns that name the run's workload. */
void rows_bind_workload(sqlite3_stmt *statement, const run *record);

/* Reads a row of `runs`, and then the rest of that run. Clear `out` after a failure too. */
int rows_read_head(run *out, sql_connection *db, sqlite3_stmt *row, error_text *error);
int rows_read_rest(run *out, sql_connection *db, sqlite3_int64 number, error_text *error);

#endif
