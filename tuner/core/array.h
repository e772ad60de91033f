/* Fixed and growing arrays. */
#ifndef CORE_ARRAY_H
#define CORE_ARRAY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Appends one zeroed item to the array whose pointer is at `items_at`, and returns it, or NULL when
 * memory runs out. The capacity follows from the count, so only this function may grow the array.
 */
void *array_grow(void *items_at, size_t *count, size_t item_bytes);

#define array_append(items, count) array_grow(&(items), &(count), sizeof *(items))

#endif
