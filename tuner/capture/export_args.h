/* The "args" of a captured launch's profile. */
#ifndef CAPTURE_EXPORT_ARGS_H
#define CAPTURE_EXPORT_ARGS_H

#include "capture/manifest.h"

#include <cjson/cJSON.h>

/* The data lies in `folder`, which the profile calls `stem`. With `exact`, outputs have no
 * tolerance. */
int export_args(cJSON *list, const manifest *described, const char *folder, const char *stem,
                bool exact, error_text *error);

#endif
