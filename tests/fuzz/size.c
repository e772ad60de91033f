/* Fuzzes the reader of sizes: what it accepts is in range, and reads back the same. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    char *text = input_text(data, size_bytes);
    error_text error;
    shape read;
    shape again;

    if (shape_parse_local(&read, text, &error) == 0) {
        require(shape_volume(read) >= 1 && shape_volume(read) <= SHAPE_MAX_VOLUME);
        require(shape_parse_local(&again, shape_text(read).chars, &error) == 0);
        require(shape_equal(read, again));
    }

    free(text);
    return 0;
}
