/* Where the databases are. Each function returns a string to free. */
#ifndef DB_LOCATION_H
#define DB_LOCATION_H

#include "core/error.h"

/* $WGTUNE_DB, else wgtune/wgtune.db under the XDG data folder. WGTUNE_ERROR_STORE if the
 * environment names no such folder. */
int location_of_user(char **out, error_text *error);

/* $WGTUNE_SYSTEM_DB, else /var/lib/wgtune/wgtune.db. */
int location_of_system(char **out, error_text *error);

/* `path` made absolute. It then survives a change of folder, and SQLite takes it for a file even if
 * it is ":memory:" or starts with "file:". */
int location_absolute(char **out, const char *path, error_text *error);

#endif
