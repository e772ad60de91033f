/* What the fuzz targets share. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "profile/datafile.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes);

static inline void require(bool holds)
{
    if (!holds)
        abort();
}

/* The input up to its first NUL. Free it. */
static inline char *input_text(const uint8_t *data, size_t size_bytes)
{
    char *text = strndup((const char *)data, size_bytes);

    require(text);
    return text;
}

/* The first three bytes choose the type, the count and the flags of a target; the rest is a file.
 */
static inline int fuzz_decoder(data_decoder *decode, const uint8_t *data, size_t size_bytes)
{
    static const char *const channels[] = {"Y", "YA", "RGB", "BGRA"};

    if (size_bytes < 3)
        return -1;

    size_t lanes = 1 + data[0] / SCALAR_COUNT % 4;
    bool is_image = data[2] & 1;
    data_target target = {
        .count = 1 + (size_t)data[1],
        .element = {data[0] % SCALAR_COUNT, lanes, lanes == 3 && !is_image ? 4 : lanes, false},
        .only_sum_matters = data[2] & 2,
        .extent = {2, {4, (1 + (size_t)data[1]) / 4}},
        .channels = is_image ? channels[lanes - 1] : NULL,
    };
    target.element.is_struct = target.element.scalar == SCALAR_UCHAR && data[2] & 4;
    target.normalized = is_image && target.element.scalar <= SCALAR_USHORT && data[2] & 8;
    target.data = malloc(target.count * element_bytes(target.element));

    error_text error = {""};
    require(decode(&target, data + 3, size_bytes - 3, &error) == 0 || error.message[0]);
    free(target.data);
    return 0;
}

#endif
