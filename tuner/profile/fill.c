/* Fills memory block by block: random bits first, then one pass that maps them to the range. The
 * loops have fixed lengths and stay in the cache, so the compiler vectorises them at -O2. */
#include "profile/fill.h"

#include "core/array.h"
#include "core/random.h"

#include <math.h>
#include <string.h>

enum { BLOCK_BYTES = 4096, POOL_WINDOWS = 2048, HALF_CHOICES = 2048 };

typedef union {
    uint8_t u8[BLOCK_BYTES];
    uint16_t u16[BLOCK_BYTES / 2];
    uint32_t u32[BLOCK_BYTES / 4];
    uint64_t u64[BLOCK_BYTES / 8];
    float f32[BLOCK_BYTES / 4];
    double f64[BLOCK_BYTES / 8];
} block;

typedef struct {
    uint64_t first;
    uint64_t choices; /* 0 for all 2^64 */
    double low;
    double high;
    uint16_t halves[HALF_CHOICES];
} value_range;

typedef void block_mapper(block *restrict bits, const value_range *restrict range);

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

void fill_repeat(void *out, size_t size_bytes, const void *pattern, size_t pattern_bytes)
{
    unsigned char run[BLOCK_BYTES];
    size_t run_bytes = smaller(size_bytes, BLOCK_BYTES - BLOCK_BYTES % pattern_bytes);

    for (size_t at = 0; at < run_bytes; at += pattern_bytes)
        memcpy(run + at, pattern, pattern_bytes);

    /* Fresh pages hold zeros already, and need no memory until they are written. */
    bool is_zero = run_bytes > 0 && run[0] == 0 && memcmp(run, run + 1, run_bytes - 1) == 0;
    for (size_t at = 0; at < size_bytes; at += run_bytes) {
        size_t length = smaller(run_bytes, size_bytes - at);

        if (!is_zero || memcmp((char *)out + at, run, length) != 0)
            memcpy((char *)out + at, run, length);
    }
}

/* Scaling n random bits to a range of nearly 2^n favours some values up to twofold, which test data
 * can bear; a range of a power of two is exact. */
static void map_8(block *restrict bits, const value_range *restrict range)
{
    uint16_t choices = (uint16_t)range->choices;

    for (size_t i = 0; i < BLOCK_BYTES; i++)
        bits->u8[i] = (uint8_t)((uint8_t)range->first + ((uint16_t)(bits->u8[i] * choices) >> 8));
}

static void map_16(block *restrict bits, const value_range *restrict range)
{
    uint32_t choices = (uint32_t)range->choices;

    for (size_t i = 0; i < BLOCK_BYTES / 2; i++)
        bits->u16[i] = (uint16_t)((uint16_t)range->first + (bits->u16[i] * choices >> 16));
}

static void map_32(block *restrict bits, const value_range *restrict range)
{
    uint32_t choices = (uint32_t)range->choices;

    if (choices == 0)
        return;
    for (size_t i = 0; i < BLOCK_BYTES / 4; i++)
        bits->u32[i] = (uint32_t)range->first + (uint32_t)((uint64_t)bits->u32[i] * choices >> 32);
}

static void map_64(block *restrict bits, const value_range *restrict range)
{
    if (range->choices == 0)
        return;

    for (size_t i = 0; i < BLOCK_BYTES / 8; i++) {
        uint64_t step = range->choices >> 32 ? bits->u64[i] % range->choices
                                             : (bits->u64[i] >> 32) * range->choices >> 32;

        bits->u64[i] = range->first + step;
    }
}

static void map_half(block *restrict bits, const value_range *restrict range)
{
    for (size_t i = 0; i < BLOCK_BYTES / 2; i++)
        bits->u16[i] = range->halves[bits->u16[i] % HALF_CHOICES];
}

/* Two half steps, because the width of the widest range is itself out of range. */
static void map_float(block *restrict bits, const value_range *restrict range)
{
    float low = (float)range->low;
    float last = nextafterf((float)range->high, low);
    float half_width = (float)(range->high / 2 - range->low / 2);

    for (size_t i = 0; i < BLOCK_BYTES / 4; i++) {
        float step = half_width * ((float)(int32_t)(bits->u32[i] >> 8) * 0x1p-24F);
        float value = low + step + step;

        bits->f32[i] = value < last ? value : last;
    }
}

static void map_double(block *restrict bits, const value_range *restrict range)
{
    double last = nextafter(range->high, range->low);
    double half_width = range->high / 2 - range->low / 2;

    for (size_t i = 0; i < BLOCK_BYTES / 8; i++) {
        double step = half_width * ((double)(int64_t)(bits->u64[i] >> 11) * 0x1p-53);
        double value = range->low + step + step;

        bits->f64[i] = value < last ? value : last;
    }
}

static block_mapper *const mappers[SCALAR_COUNT] = {
    [SCALAR_CHAR] = map_8,      [SCALAR_UCHAR] = map_8,       [SCALAR_SHORT] = map_16,
    [SCALAR_USHORT] = map_16,   [SCALAR_INT] = map_32,        [SCALAR_UINT] = map_32,
    [SCALAR_LONG] = map_64,     [SCALAR_ULONG] = map_64,      [SCALAR_HALF] = map_half,
    [SCALAR_FLOAT] = map_float, [SCALAR_DOUBLE] = map_double,
};

/* Hashing every word would take longer than writing it. A block is instead a random window of one
 * pool of hashes, mixed with a key of its own, so values repeat no more often than by chance. */
static void fill_random(void *out, size_t size_bytes, scalar_kind kind, uint64_t seed,
                        const value_range *range)
{
    random_stream stream = {.seed = random_at(seed, 0)};
    uint64_t pool[POOL_WINDOWS + BLOCK_BYTES / 8];
    block bits;

    for (size_t i = 0; i < COUNT_OF(pool); i++)
        pool[i] = random_next(&stream);

    for (size_t at = 0; at < size_bytes; at += BLOCK_BYTES) {
        const uint64_t *window = pool + random_below(&stream, POOL_WINDOWS);
        uint64_t key = random_next(&stream);

        for (size_t i = 0; i < BLOCK_BYTES / 8; i++)
            bits.u64[i] = window[i] ^ key;

        mappers[kind](&bits, range);
        memcpy((char *)out + at, &bits, smaller(BLOCK_BYTES, size_bytes - at));
    }
}

void fill_random_integers(void *out, size_t size_bytes, scalar_kind kind, uint64_t seed,
                          int64_t low, int64_t high)
{
    value_range range = {.first = (uint64_t)low, .choices = (uint64_t)high - (uint64_t)low + 1};

    fill_random(out, size_bytes, kind, seed, &range);
}

void fill_random_reals(void *out, size_t size_bytes, scalar_kind kind, uint64_t seed, double low,
                       double high)
{
    value_range range = {.low = low, .high = high};

    for (size_t i = 0; kind == SCALAR_HALF && i < HALF_CHOICES; i++) {
        scalar_store(kind, range.halves, i, low + (high - low) * (double)i / HALF_CHOICES);
        if (i > 0 && scalar_load(kind, range.halves, i) >= high)
            range.halves[i] = range.halves[i - 1];
    }

    fill_random(out, size_bytes, kind, seed, &range);
}
