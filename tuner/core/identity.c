/* Identities are XXH3's 128 bits, whose values are frozen since xxHash 0.8. */
#include "core/identity.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

identity identity_of_bytes(const void *data, size_t size_bytes)
{
    XXH128_hash_t hash = XXH3_128bits(data, size_bytes);
    identity id;

    snprintf(id.hex, sizeof id.hex, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return id;
}

identity identity_extend(identity base, const void *data, size_t size_bytes)
{
    char both[2 * IDENTITY_DIGITS + 1];
    int length =
        snprintf(both, sizeof both, "%s%s", base.hex, identity_of_bytes(data, size_bytes).hex);

    return identity_of_bytes(both, (size_t)length);
}

bool identity_equal(identity a, identity b)
{
    return strcmp(a.hex, b.hex) == 0;
}

bool identity_parse(identity *out, const char *text)
{
    if (strspn(text, "0123456789abcdef") != IDENTITY_DIGITS || text[IDENTITY_DIGITS] != '\0')
        return false;

    memcpy(out->hex, text, sizeof out->hex);
    return true;
}
