/* The profiles and kernels that are embedded in the program. */
#ifndef PROFILE_BUNDLE_H
#define PROFILE_BUNDLE_H

#include "core/file.h"

/* NULL unless `name` is a bundled profile's. */
const embedded_file *bundle_profile(const char *name);

/* The file that a bundled profile names as "../kernels/NAME.cl", or NULL. */
const embedded_file *bundle_source(const char *path);

/* Says that `spec` is neither a file nor bundled, and what is. */
int bundle_explain_missing(const char *spec, error_text *error);

#endif
