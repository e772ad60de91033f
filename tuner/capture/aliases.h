/* Which binaries a recorded program fetched from which builds. A program that caches its binaries
 * is built from them the next time, and its results must be found under that identity too. */
#ifndef CAPTURE_ALIASES_H
#define CAPTURE_ALIASES_H

#include "core/error.h"
#include "core/identity.h"

void aliases_note(const char *folder, identity origin, const char *options, identity binary);

/* The identities that `function` has in the binaries of that build. Free `*out`. */
int aliases_list(identity **out, size_t *count, const char *folder, identity origin,
                 const char *options, const char *function, error_text *error);

#endif
