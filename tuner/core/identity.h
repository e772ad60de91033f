/* Identities: the 128-bit hashes that name a source, a build of a kernel, a device model or a run.
 */
#ifndef CORE_IDENTITY_H
#define CORE_IDENTITY_H

#include <stdbool.h>
#include <stddef.h>

enum { IDENTITY_DIGITS = 32 };

/* Lower-case hexadecimal; empty where there is none. */
typedef struct {
    char hex[IDENTITY_DIGITS + 1];
} identity;

identity identity_of_bytes(const void *data, size_t size_bytes);

/* The identity of `base` followed by more bytes. */
identity identity_extend(identity base, const void *data, size_t size_bytes);

bool identity_equal(identity a, identity b);

/* False unless `text` is exactly an identity's digits. */
bool identity_parse(identity *out, const char *text);

static inline bool identity_is_among(identity id, const identity *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (identity_equal(id, list[i]))
            return true;
    return false;
}

#endif
