/* Fuzzes the PNG reader. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    return fuzz_decoder(datafile_decode_png, data, size_bytes);
}
