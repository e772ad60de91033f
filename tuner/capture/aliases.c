/* Each alias is an empty file, named BUILD.BINARY: any process can add one, and none twice. */
#include "capture/aliases.h"

#include "capture/folder.h"
#include "core/array.h"
#include "core/source.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

static identity build_of(identity origin, const char *options)
{
    return identity_extend(origin, options, strlen(options));
}

void aliases_note(const char *folder, identity origin, const char *options, identity binary)
{
    char name[2 * sizeof(identity)];

    snprintf(name, sizeof name, "%s.%s", build_of(origin, options).hex, binary.hex);
    folder_append(folder, name, "", 0, NULL);
}

/* Some programs build a binary with the options of its source, and some with none. */
static int add_binary(identity **out, size_t *count, identity binary, const char *options,
                      const char *function, error_text *error)
{
    identity ids[2];
    int code = source_kernel_identity(&ids[0], binary, function, options, error);
    if (code == 0)
        code = source_kernel_identity(&ids[1], binary, function, NULL, error);
    if (code != 0)
        return code;

    for (size_t i = 0; i < (identity_equal(ids[0], ids[1]) ? 1U : 2U); i++) {
        identity *alias = array_append(*out, *count);
        if (!alias)
            return error_no_memory(error);
        *alias = ids[i];
    }
    return 0;
}

int aliases_list(identity **out, size_t *count, const char *folder, identity origin,
                 const char *options, const char *function, error_text *error)
{
    *out = NULL;
    *count = 0;

    DIR *listing = opendir(folder);
    if (!listing)
        return error_set(error, WGTUNE_ERROR_SYSTEM, "%s: %s", folder, strerror(errno));

    identity build = build_of(origin, options);
    identity binary;
    int code = 0;
    for (const struct dirent *entry; code == 0 && (entry = readdir(listing));)
        if (strncmp(entry->d_name, build.hex, IDENTITY_DIGITS) == 0 &&
            identity_parse(&binary, entry->d_name + IDENTITY_DIGITS + 1))
            code = add_binary(out, count, binary, options, function, error);

    closedir(listing);
    return code;
}
