/* The locks of devices. */
#include "tune/turn.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* All users share the file, and Linux refuses O_CREAT on another's file in /tmp. */
static int open_shared(const char *path)
{
    int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    int file = open(path, flags | O_CREAT | O_EXCL, 0444);

    if (file < 0)
        return open(path, flags);
    fchmod(file, 0444);
    return file;
}

int turn_take(const device_entry *device, void (*note)(const char *text))
{
    const char *folder = getenv("WGTUNE_LOCK_DIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/wgtune-%s.lock", folder && *folder ? folder : "/tmp",
             device->location.hex);

    int turn = open_shared(path);
    if (turn < 0 || flock(turn, LOCK_EX | LOCK_NB) == 0)
        return turn;

    if (note && errno == EWOULDBLOCK)
        note("waiting for another wgtune to finish with this device");
    while (flock(turn, LOCK_EX) != 0 && errno == EINTR)
        continue;
    return turn;
}

void turn_end(int turn)
{
    if (turn == TURN_NONE)
        return;

    /* Workers share the open file, so closing it is not enough. */
    flock(turn, LOCK_UN);
    close(turn);
}
