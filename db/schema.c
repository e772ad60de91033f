/* Opens a database at the current schema: creates, migrates or refuses it. */
#include "db/schema.h"

#include "core/file.h"
#include "db/location.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

extern const embedded_file embedded_db[];

/* Far longer than a large merge holds the lock. */
enum { WAIT_MS = 120 * 1000 };

static int refuse_newer(const sql_connection *db, int version, error_text *error)
{
    if (version <= SQL_SCHEMA_VERSION)
        return 0;
    return error_set(error, WGTUNE_ERROR_STORE,
                     "%s: made by a newer wgtune (schema %d; this one knows %d)", db->path, version,
                     SQL_SCHEMA_VERSION);
}

static int apply_migrations(sql_connection *db, int version, error_text *error)
{
    static const char folder[] = "db/migrations/";
    int reached = 0;
    int code = 0;

    for (const embedded_file *file = embedded_db; code == 0 && file->path; file++) {
        if (strncmp(file->path, folder, sizeof folder - 1) == 0 && ++reached > version)
            code = sql_execute(db, file->data, error);
    }

    char stamp[96];

    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             SQL_APPLICATION_ID, reached);
    return code < 0 ? code : sql_execute(db, stamp, error);
}

/* The version is read again under the lock, since another writer may have been first. */
static int migrate(sql_connection *db, error_text *error)
{
    int version = 0;
    int code = sql_execute(db, "BEGIN IMMEDIATE", error);

    if (code == 0)
        code = sql_version(&version, db, error);
    if (code == 0)
        code = refuse_newer(db, version, error);
    if (code == 0 && version < SQL_SCHEMA_VERSION)
        code = apply_migrations(db, version, error);
    return code < 0 ? code : sql_execute(db, "COMMIT", error);
}

/* A reader must not change the file, so it migrates a copy in memory. */
static int read_migrated_copy(sql_connection *db, int version, error_text *error)
{
    sql_connection copy = {.path = db->path};
    int code = sql_open(&copy, ":memory:", SQLITE_OPEN_READWRITE, 0, error);

    if (code == 0 && version > 0) {
        sqlite3_backup *backup = sqlite3_backup_init(copy.handle, "main", db->handle, "main");

        if (backup)
            sqlite3_backup_step(backup, -1);
        if (!backup || sqlite3_backup_finish(backup) != SQLITE_OK)
            code = sql_failure(&copy, error);
    }

    sql_close(db);
    *db = copy;
    return code < 0 ? code : migrate(db, error);
}

/* Makes the folders above the absolute path `file`. The last must take the journal too. */
static int prepare_folder(const sql_connection *db, char *file, error_text *error)
{
    char *last = strrchr(file, '/');
    int cause = 0;

    for (char *end = strchr(file + 1, '/'); end && !cause; end = strchr(end + 1, '/')) {
        *end = '\0';
        if ((mkdir(file, 0777) != 0 && errno != EEXIST) || (end == last && access(file, W_OK) != 0))
            cause = errno;
        *end = '/';
    }

    if (cause)
        return error_set(error, WGTUNE_ERROR_STORE, "%s: cannot write in its folder: %s", db->path,
                         strerror(cause));
    return 0;
}

static int open_writer(sql_connection *db, char *file, int version, error_text *error)
{
    int code = prepare_folder(db, file, error);

    sql_close(db);
    if (code == 0)
        code = sql_open(db, file, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, WAIT_MS, error);
    if (code == 0 && sqlite3_db_readonly(db->handle, "main"))
        code = error_set(error, WGTUNE_ERROR_STORE, "%s: the database is read-only", db->path);
    if (code == 0)
        code = sql_execute(db, sql_text("writer_settings"), error);

    return code == 0 && version < SQL_SCHEMA_VERSION ? migrate(db, error) : code;
}

static int inspect(int *version, sql_connection *db, const char *file, error_text *error)
{
    struct stat status;

    if (stat(file, &status) == 0 && !S_ISREG(status.st_mode))
        return error_set(error, WGTUNE_ERROR_STORE, "%s: a database must be a file", db->path);

    int code = sql_open_snapshot(version, db, file, WAIT_MS, error);

    if (code < 0)
        return db->fault == WGTUNE_REASON_NO_DATABASE ? 0 : code;

    code = refuse_newer(db, *version, error);
    return code < 0 ? code : sql_execute(db, "COMMIT", error);
}

int schema_open(sql_connection *db, store_access access, error_text *error)
{
    char *file = NULL;
    int version = 0;
    int code = location_absolute(&file, db->path, error);

    /* Even a writer looks first without the right to write: merely closing another program's WAL
     * database would change it. */
    if (code == 0)
        code = inspect(&version, db, file, error);

    if (code == 0 && access == STORE_WRITE)
        code = open_writer(db, file, version, error);
    else if (code == 0 && version < SQL_SCHEMA_VERSION)
        code = read_migrated_copy(db, version, error);

    free(file);
    return code;
}
