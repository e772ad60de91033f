/* Makes an ordinary profile of a captured launch. */
#ifndef CAPTURE_EXPORT_H
#define CAPTURE_EXPORT_H

#include "capture/tally.h"
#include "profile/profile.h"

/* Moves the variant's files from the folder `scratch` to `home`/STEM/, writes `home`/STEM.json, and
 * loads that. Files of those names, from an earlier recording of this launch, are replaced. */
int export_profile(profile **out, const tally_launch *launch, const tally_variant *variant,
                   const char *scratch, const char *home, error_text *error);

#endif
