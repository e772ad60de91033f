/* Where a report goes: a file that is replaced whole or not at all, and is never a database. */
#include "report/output.h"

#include "report/archive.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

int output_check(const char *path, const char *database, error_text *error)
{
    struct stat target;
    struct stat source;
    bool is_database = strcmp(path, database) == 0;

    if (stat(path, &target) == 0 && S_ISREG(target.st_mode))
        is_database |= archive_is_database(path) ||
                       (stat(database, &source) == 0 && is_same_file(&target, &source));

    if (is_database)
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "%s is a database, which a report would destroy; to read it, use --db",
                         path);
    return 0;
}

/* These return false, with `errno` set, on failure. */
static bool write_and_close(FILE *file, file_bytes content, bool durably)
{
    if (!file)
        return false;

    bool written = fwrite(content.data, 1, content.size_bytes, file) == content.size_bytes &&
                   fflush(file) == 0 && (!durably || fsync(fileno(file)) == 0);
    return fclose(file) == 0 && written;
}

static bool replace_file(const char *path, mode_t mode, file_bytes content)
{
    /* Through a link, the file that it names is replaced, and the link stays. */
    char *resolved = realpath(path, NULL);
    const char *target = resolved ? resolved : path;
    char *draft = file_beside(target, ".wgtune-XXXXXX");
    int descriptor = draft ? mkstemp(draft) : -1;
    bool replaced = false;

    if (descriptor >= 0) {
        /* Some file systems have no modes, which is no reason to fail. */
        fchmod(descriptor, mode);
        replaced =
            write_and_close(fdopen(descriptor, "wb"), content, true) && rename(draft, target) == 0;
    }

    int cause = errno;
    if (descriptor >= 0 && !replaced)
        unlink(draft);
    free(draft);
    free(resolved);
    errno = cause;
    return replaced;
}

static mode_t mode_of_new_file(void)
{
    mode_t mask = umask(0);

    umask(mask);
    return 0666 & ~mask;
}

int output_save(const char *path, file_bytes content, error_text *error)
{
    struct stat target;
    struct stat standard;
    bool saved;

    if (stat(path, &target) != 0)
        saved = replace_file(path, mode_of_new_file(), content);
    else if (!S_ISREG(target.st_mode) ||
             (fstat(STDOUT_FILENO, &standard) == 0 && is_same_file(&target, &standard)))
        saved = write_and_close(fopen(path, "ab"), content, false);
    else
        saved = access(path, W_OK) == 0 && replace_file(path, target.st_mode & 0777, content);

    if (!saved)
        return error_set(error, WGTUNE_ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
    return 0;
}
