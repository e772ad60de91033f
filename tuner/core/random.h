/* Seeded random numbers (SplitMix64) that are the same on every platform. */
#ifndef CORE_RANDOM_H
#define CORE_RANDOM_H

#include <stdint.h>

/* The `index`th number of the stream `seed`. Needing no state, a loop over it vectorises. */
static inline uint64_t random_at(uint64_t seed, uint64_t index)
{
    uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15U;

    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

typedef struct {
    uint64_t seed;
    uint64_t drawn;
} random_stream;

static inline uint64_t random_next(random_stream *stream)
{
    return random_at(stream->seed, stream->drawn++);
}

static inline uint64_t random_below(random_stream *stream, uint64_t bound)
{
    return random_next(stream) % bound;
}

/* Uniform in [0, 1). */
static inline double random_unit(random_stream *stream)
{
    return (double)(random_next(stream) >> 11) * 0x1p-53;
}

#endif
