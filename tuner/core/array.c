/* Growing arrays, whose capacity is their count rounded up to a power of two. */
#include "core/array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void *array_grow(void *items_at, size_t *count, size_t item_bytes)
{
    char *items;
    memcpy(&items, items_at, sizeof items);

    if ((*count & (*count - 1)) == 0) {
        size_t capacity = *count ? *count * 2 : 1;
        if (capacity > SIZE_MAX / item_bytes)
            return NULL;

        items = realloc(items, capacity * item_bytes);
        if (!items)
            return NULL;
        memcpy(items_at, &items, sizeof items);
    }

    return memset(items + (*count)++ * item_bytes, 0, item_bytes);
}
