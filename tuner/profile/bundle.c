/* The profiles and kernels that are embedded in the program. */
#include "profile/bundle.h"

#include "core/text.h"

#include <stdio.h>
#include <string.h>

extern const embedded_file embedded_bundle[];

/* Empty for a file that is not a profile. */
static short_text profile_name(const embedded_file *file)
{
    short_text name = {""};

    sscanf(file->path, "profiles/%71[^.]", name.chars);
    return name;
}

const embedded_file *bundle_profile(const char *name)
{
    for (const embedded_file *file = embedded_bundle; *name && file->path; file++) {
        if (strcmp(profile_name(file).chars, name) == 0)
            return file;
    }
    return NULL;
}

const embedded_file *bundle_source(const char *path)
{
    return strncmp(path, "../", 3) == 0 ? embedded_find(embedded_bundle, path + 3) : NULL;
}

int bundle_explain_missing(const char *spec, error_text *error)
{
    char names[512] = "";

    for (const embedded_file *file = embedded_bundle; file->path; file++) {
        short_text name = profile_name(file);
        const char *const choice = name.chars;
        size_t used = strlen(names);

        if (!*choice)
            continue;
        if (text_nearest(spec, &choice, 1))
            return error_set(error, WGTUNE_ERROR_INPUT,
                             "no file or bundled profile is called \"%s\"; did you mean \"%s\"?",
                             spec, choice);
        snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", choice);
    }

    return error_set(error, WGTUNE_ERROR_INPUT,
                     "no file or bundled profile is called \"%s\"; the bundled ones are %s", spec,
                     names);
}
