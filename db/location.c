/* Where the databases are. */
#include "db/location.h"

#include "core/text.h"

#include <sqlite3.h>
#include <stdlib.h>

/* An empty variable counts as unset. */
static const char *variable(const char *name)
{
    const char *value = getenv(name);

    return value && *value ? value : NULL;
}

int location_of_user(char **out, error_text *error)
{
    const char *named = variable("WGTUNE_DB");
    const char *data = variable("XDG_DATA_HOME");
    const char *home = variable("HOME");

    /* The XDG specification has a relative folder ignored. */
    if (named)
        *out = text_copy(named);
    else if (data && data[0] == '/')
        *out = text_format("%s/wgtune/wgtune.db", data);
    else if (home)
        *out = text_format("%s/.local/share/wgtune/wgtune.db", home);
    else
        return error_set(error, WGTUNE_ERROR_STORE,
                         "HOME is not set; name a database with --db or WGTUNE_DB");

    return *out ? 0 : error_no_memory(error);
}

int location_of_system(char **out, error_text *error)
{
    const char *named = variable("WGTUNE_SYSTEM_DB");

    *out = text_copy(named ? named : "/var/lib/wgtune/wgtune.db");
    return *out ? 0 : error_no_memory(error);
}

int location_absolute(char **out, const char *path, error_text *error)
{
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);

    *out = system ? malloc((size_t)system->mxPathname + 1) : NULL;
    if (!*out)
        return error_no_memory(error);

    /* The low byte leaves out SQLITE_OK_SYMLINK. */
    if ((system->xFullPathname(system, path, system->mxPathname + 1, *out) & 0xff) == SQLITE_OK)
        return 0;

    free(*out);
    *out = NULL;
    return error_set(error, WGTUNE_ERROR_STORE,
                     "%s: the path is too long, or leads through something that is not an "
                     "accessible folder",
                     path);
}
