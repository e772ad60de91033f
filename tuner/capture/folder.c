/* Writes private files, and removes folders. */
#include "capture/folder.h"

#include "core/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* A write beyond the process's limit would raise SIGXFSZ, which kills the recorded program. */
static bool within_size_limit(int file, size_t size_bytes)
{
    struct rlimit limit;

    return getrlimit(RLIMIT_FSIZE, &limit) != 0 ||
           (rlim_t)lseek(file, 0, SEEK_END) + size_bytes <= limit.rlim_cur;
}

/* Returns 0 or an errno value. */
static int write_all(int file, const char *data, size_t size_bytes)
{
    if (!within_size_limit(file, size_bytes))
        return EFBIG;

    for (size_t done_bytes = 0; done_bytes < size_bytes;) {
        ssize_t written = write(file, data + done_bytes, size_bytes - done_bytes);
        if (written < 0 && errno != EINTR)
            return errno;
        if (written > 0)
            done_bytes += (size_t)written;
    }
    return 0;
}

int folder_append(const char *folder, const char *name, const void *data, size_t size_bytes,
                  error_text *error)
{
    char *path = text_format("%s/%s", folder, name);
    if (!path)
        return error_no_memory(error);

    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    int fault = file < 0 ? errno : write_all(file, data, size_bytes);
    if (file >= 0 && close(file) != 0 && fault == 0)
        fault = errno;

    if (fault != 0)
        error_write(error, "cannot write %s: %s", path, strerror(fault));
    free(path);
    return fault == 0 ? 0 : WGTUNE_ERROR_SYSTEM;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    remove(path);
    return 0;
}

void folder_remove(const char *folder)
{
    enum { OPEN_FOLDERS = 4 };

    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
