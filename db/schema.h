/* Opens a database at the current schema, for the tool. It is private to db/. */
#ifndef DB_SCHEMA_H
#define DB_SCHEMA_H

#include "db/sql.h"
#include "db/store.h"

/* Opens `db->path` as `store_open` describes. Close `db` after a failure too. */
int schema_open(sql_connection *db, store_access access, error_text *error);

#endif
