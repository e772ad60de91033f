/* Fills memory with a pattern or with seeded random numbers, at about the speed of memory. */
#ifndef PROFILE_FILL_H
#define PROFILE_FILL_H

#include "profile/element.h"

/* `size_bytes` is a multiple of `pattern_bytes`. */
void fill_repeat(void *out, size_t size_bytes, const void *pattern, size_t pattern_bytes);

/* Uniform from `low` to `high`, which is included for integers and left out for reals. Both ends
 * fit the type. A shorter fill is the start of a longer one. */
void fill_random_integers(void *out, size_t size_bytes, scalar_kind kind, uint64_t seed,
                          int64_t low, int64_t high);
void fill_random_reals(void *out, size_t size_bytes, scalar_kind kind, uint64_t seed, double low,
                       double high);

#endif
