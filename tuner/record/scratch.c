/* Creates scratch folders, each with a companion that removes it once the tool is gone. */
#include "record/scratch.h"

#include "capture/folder.h"
#include "core/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void sweep(int socket, const char *path)
{
    enum { TRIES = 20, PAUSE_US = 10000 };
    char nothing;

    /* Outside the tool's process group, it outlives a SIGKILL for all of that. */
    setsid();
    while (read(socket, &nothing, 1) > 0)
        continue;

    /* A program that is still dying may add a file. */
    folder_remove(path);
    for (int i = 0; i < TRIES && access(path, F_OK) == 0; i++) {
        usleep(PAUSE_US);
        folder_remove(path);
    }
}

int scratch_create(scratch_folder *out, const char *parent, error_text *error)
{
    if (!parent)
        parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = P_tmpdir;

    char *absolute = realpath(parent, NULL);
    char *path = absolute ? text_format("%s/wgtune-XXXXXX", absolute) : NULL;
    int code = 0;

    *out = (scratch_folder){0};
    if (path && mkdtemp(path)) {
        *out = (scratch_folder){path, companion_start("sweeper", sweep, path)};
    } else {
        code = error_set(error, WGTUNE_ERROR_SYSTEM, "cannot create a folder in %s: %s", parent,
                         strerror(errno));
        free(path);
    }
    free(absolute);
    return code;
}

void scratch_remove(scratch_folder *scratch)
{
    if (scratch->path)
        folder_remove(scratch->path);
    companion_stop(&scratch->sweeper);
    free(scratch->path);
    scratch->path = NULL;
}
