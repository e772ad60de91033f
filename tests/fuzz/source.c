/* Fuzzes identities. The first line of the input is the options, and the rest is the source. */
#include "core/source.h"
#include "core/flags.h"
#include "tests/fuzz/fuzz.h"

/* With no slash but a comment's, a source can include only the files in the fuzzer's folder. */
static bool stays_in_folder(const char *text, size_t size_bytes)
{
    for (size_t i = 0; i < size_bytes; i++) {
        bool before_star = i + 1 < size_bytes && text[i + 1] == '*';

        if (text[i] == '/' && !before_star && !(i > 0 && text[i - 1] == '*'))
            return false;
    }
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    const char *input = (const char *)data;
    const char *source = memchr(input, '\n', size_bytes);

    if (!source || !stays_in_folder(input, size_bytes))
        return -1;

    char *options = input_text(data, (size_t)(source - input));
    char *normal = flags_normalize(options);
    size_t source_bytes = size_bytes - (size_t)(source - input);
    error_text error;
    identity id;

    require(normal && strlen(normal) <= 2 * strlen(options) + 2);
    source_identity_with_includes(&id, source, source_bytes, "fuzz.cl", normal, &error);

    free(normal);
    free(options);
    return 0;
}
