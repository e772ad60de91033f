/* Profiles and files for unit tests, in the working folder. */
#ifndef TESTS_PROFILES_H
#define TESTS_PROFILES_H

#include "profile/profile.h"

void write_bytes(const char *path, const void *data, size_t size_bytes);
void write_text(const char *path, const char *text);

/* `keys` follow a name, a source and a kernel, and have ' for ". The first must load. The second
 * must not, and gives the message, which lasts until the next call. */
profile *profile_with(const char *keys);
const char *refusal_of(const char *keys);

#endif
