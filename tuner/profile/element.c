/* OpenCL's scalar and vector types, and their values in host memory. */
#include "profile/element.h"

#include "core/array.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

const scalar_type scalar_types[SCALAR_COUNT] = {
    [SCALAR_CHAR] = {"char", 1, true, false},    [SCALAR_UCHAR] = {"uchar", 1, false, false},
    [SCALAR_SHORT] = {"short", 2, true, false},  [SCALAR_USHORT] = {"ushort", 2, false, false},
    [SCALAR_INT] = {"int", 4, true, false},      [SCALAR_UINT] = {"uint", 4, false, false},
    [SCALAR_LONG] = {"long", 8, true, false},    [SCALAR_ULONG] = {"ulong", 8, false, false},
    [SCALAR_HALF] = {"half", 2, true, true},     [SCALAR_FLOAT] = {"float", 4, true, true},
    [SCALAR_DOUBLE] = {"double", 8, true, true},
};

static const struct {
    const char *spelling;
    const char *name;
} long_spellings[] = {
    {"unsigned char", "uchar"}, {"unsigned short", "ushort"}, {"unsigned int", "uint"},
    {"unsigned long", "ulong"}, {"unsigned", "uint"},         {"signed char", "char"},
};

static const struct {
    const char *suffix;
    size_t lanes;
} vector_widths[] = {{"", 1}, {"2", 2}, {"3", 3}, {"4", 4}, {"8", 8}, {"16", 16}};

bool element_parse(element_type *out, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(long_spellings); i++) {
        if (strcmp(name, long_spellings[i].spelling) == 0)
            name = long_spellings[i].name;
    }

    for (scalar_kind kind = 0; kind < SCALAR_COUNT; kind++) {
        size_t length = strlen(scalar_types[kind].name);

        if (strncmp(name, scalar_types[kind].name, length) != 0)
            continue;

        for (size_t i = 0; i < COUNT_OF(vector_widths); i++) {
            size_t lanes = vector_widths[i].lanes;

            if (strcmp(name + length, vector_widths[i].suffix) == 0) {
                *out = (element_type){kind, lanes, lanes == 3 ? 4 : lanes, false};
                return true;
            }
        }
    }
    return false;
}

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00 };

static double half_value(uint16_t bits)
{
    int exponent = bits >> 10 & 31;
    int fraction = bits & 1023;
    double magnitude = fraction ? NAN : INFINITY;

    if (exponent == 0)
        magnitude = fraction * 0x1p-24;
    else if (exponent < 31)
        magnitude = (fraction + 1024) * 0x1p-25 * (1 << exponent);

    return bits & HALF_SIGN ? -magnitude : magnitude;
}

static uint16_t half_bits(double value)
{
    int sign = signbit(value) ? HALF_SIGN : 0;
    double magnitude = fabs(value);

    if (isnan(value))
        return HALF_NAN;
    if (magnitude >= 65520)
        return (uint16_t)(sign | HALF_INFINITY);

    /* The leading 1, and a fraction that rounds up to 2, carry into the exponent. */
    int exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);
    int significand = (int)nearbyint(ldexp(magnitude, 10 - exponent));
    return (uint16_t)(sign | (((exponent + 14) << 10) + significand));
}

typedef union {
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
} scalar_bits;

/* A copy of constant size needs no alignment and compiles to one move. */
#define LOAD(member)                                                                               \
    (memcpy(&bits, (const char *)data + index * sizeof bits.member, sizeof bits.member),           \
     bits.member)

double scalar_load(scalar_kind kind, const void *data, size_t index)
{
    scalar_bits bits;

    switch (kind) {
    case SCALAR_CHAR:
        return LOAD(i8);
    case SCALAR_UCHAR:
        return LOAD(u8);
    case SCALAR_SHORT:
        return LOAD(i16);
    case SCALAR_USHORT:
        return LOAD(u16);
    case SCALAR_INT:
        return LOAD(i32);
    case SCALAR_UINT:
        return LOAD(u32);
    case SCALAR_LONG:
        return (double)LOAD(i64);
    case SCALAR_ULONG:
        return (double)LOAD(u64);
    case SCALAR_HALF:
        return half_value(LOAD(u16));
    case SCALAR_FLOAT:
        return LOAD(f32);
    default:
        return LOAD(f64);
    }
}

static void store_bits(void *data, size_t index, size_t size_bytes, uint64_t value)
{
    scalar_bits bits = {.u64 = value};

    if (size_bytes == 1)
        bits.u8 = (uint8_t)value;
    else if (size_bytes == 2)
        bits.u16 = (uint16_t)value;
    else if (size_bytes == 4)
        bits.u32 = (uint32_t)value;

    memcpy((char *)data + index * size_bytes, &bits, size_bytes);
}

static uint64_t integer_max(scalar_kind kind)
{
    return UINT64_MAX >> (64 - 8 * scalar_types[kind].size_bytes + scalar_types[kind].is_signed);
}

static int64_t integer_min(scalar_kind kind)
{
    return scalar_types[kind].is_signed ? -(int64_t)integer_max(kind) - 1 : 0;
}

static uint64_t saturated(scalar_kind kind, double value)
{
    double whole = isnan(value) ? 0 : nearbyint(value);

    if (whole >= (double)integer_max(kind))
        return integer_max(kind);
    if (whole <= (double)integer_min(kind))
        return (uint64_t)integer_min(kind);
    return whole < 0 ? (uint64_t)(int64_t)whole : (uint64_t)whole;
}

void scalar_store(scalar_kind kind, void *data, size_t index, double value)
{
    scalar_bits bits = {.f64 = value};

    if (kind == SCALAR_FLOAT) {
        bits.f32 = (float)value;
        bits.u64 = bits.u32;
    } else if (kind == SCALAR_HALF) {
        bits.u64 = half_bits(value);
    } else if (kind != SCALAR_DOUBLE) {
        bits.u64 = saturated(kind, value);
    }

    store_bits(data, index, scalar_types[kind].size_bytes, bits.u64);
}

bool scalar_store_integer(scalar_kind kind, void *data, size_t index, int64_t value)
{
    if (scalar_types[kind].is_float)
        return scalar_store_real(kind, data, index, (double)value);

    store_bits(data, index, scalar_types[kind].size_bytes, (uint64_t)value);
    return value < 0 ? value >= integer_min(kind) : (uint64_t)value <= integer_max(kind);
}

bool scalar_store_real(scalar_kind kind, void *data, size_t index, double value)
{
    scalar_store(kind, data, index, value);

    double stored = scalar_load(kind, data, index);
    return scalar_types[kind].is_float ? isfinite(stored) || !isfinite(value) : stored == value;
}
