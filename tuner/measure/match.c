/* Compares contents element by element, by their sum, or sorted. */
#include "measure/match.h"

#include "core/random.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAGNITUDE_SAMPLES = 1024, SHOWN_VALUES = 8 };

/* Two devices may disagree by this much of a value, and on this share of the values by more. */
#define ROUGH_RELATIVE 0.05
#define ROUGH_OUTLIERS 0.01

/* Half's `floor` is its smallest normal number. Wider types get none, since kernels keep integers
 * in them, which read as subnormal numbers. */
static const struct {
    double relative;
    double floor;
} defaults[SCALAR_COUNT] = {
    [SCALAR_HALF] = {4e-3, 0x1p-14},
    [SCALAR_FLOAT] = {1e-4, 0},
    [SCALAR_DOUBLE] = {1e-11, 0},
};

typedef struct {
    double relative;
    double absolute;
} tolerance;

typedef struct {
    const profile_arg *arg;
    scalar_kind kind;
    host_array actual;
    host_array expected;
    match_strictness strictness;
} comparison;

static size_t scalar_count(const comparison *c, host_array array)
{
    return array.size_bytes / scalar_types[c->kind].size_bytes;
}

/* The fourth lane of a vector of three holds anything. */
static bool is_padding(const comparison *c, size_t index)
{
    element_type element = c->arg->element;

    return element.lanes != element.stored_lanes && index % element.stored_lanes >= element.lanes;
}

/* An integer's bits, sign-extended, since a double cannot hold all 64. */
static uint64_t integer_at(scalar_kind kind, const void *data, size_t index)
{
    if (scalar_types[kind].size_bytes == sizeof(uint64_t))
        return ((const uint64_t *)data)[index];
    return (uint64_t)(int64_t)scalar_load(kind, data, index);
}

static int order_doubles(const void *a, const void *b)
{
    double x = *(const double *)a;
    double y = *(const double *)b;

    if (isnan(x) || isnan(y))
        return !!isnan(x) - !!isnan(y);
    return (x > y) - (x < y);
}

/* The lower quartile of the expected values' sizes, which huge sentinel values do not move. */
static double typical_magnitude(const comparison *c)
{
    double sizes[MAGNITUDE_SAMPLES];
    size_t count = 0;

    for (uint64_t i = 0; i < MAGNITUDE_SAMPLES; i++) {
        size_t index = random_at(0, i) % scalar_count(c, c->expected);
        double size = fabs(scalar_load(c->kind, c->expected.data, index));

        if (isfinite(size) && !is_padding(c, index))
            sizes[count++] = size;
    }
    qsort(sizes, count, sizeof *sizes, order_doubles);
    return count ? sizes[count / 4] : 0;
}

static tolerance tolerance_of(const comparison *c)
{
    bool is_float = scalar_types[c->kind].is_float;
    tolerance allowed = {c->arg->relative_tolerance, c->arg->absolute_tolerance};

    /* A value that cancels to nearly 0 keeps the rounding error of its typical terms. */
    if (!c->arg->has_tolerance) {
        allowed.relative = defaults[c->kind].relative;
        allowed.absolute =
            is_float ? allowed.relative * typical_magnitude(c) + defaults[c->kind].floor : 0;
    }
    if (c->strictness == MATCH_ROUGHLY) {
        allowed.relative = fmax(allowed.relative, ROUGH_RELATIVE);
        allowed.absolute =
            fmax(allowed.absolute, is_float ? ROUGH_RELATIVE * typical_magnitude(c) + FLT_MIN : 1);
    }
    return allowed;
}

/* NaN matches only NaN, and an infinity only itself. */
static bool is_close(double actual, double expected, tolerance allowed)
{
    if (!isfinite(actual) || !isfinite(expected))
        return actual == expected || (isnan(actual) && isnan(expected));
    return fabs(actual - expected) <= allowed.absolute + allowed.relative * fabs(expected);
}

static bool is_exact(const comparison *c, tolerance allowed)
{
    return !scalar_types[c->kind].is_float && allowed.relative == 0 && allowed.absolute == 0;
}

static bool scalar_matches(const comparison *c, size_t index, tolerance allowed)
{
    if (is_exact(c, allowed))
        return integer_at(c->kind, c->actual.data, index) ==
               integer_at(c->kind, c->expected.data, index);
    return is_close(scalar_load(c->kind, c->actual.data, index),
                    scalar_load(c->kind, c->expected.data, index), allowed);
}

static void prepend_values(error_text *text, const comparison *c, host_array array, size_t first)
{
    size_t count = scalar_count(c, array);
    size_t end = first + SHOWN_VALUES < count ? first + SHOWN_VALUES : count;

    error_prepend(text, "%s", end < count ? " …" : "");
    for (size_t i = end; i-- > first;) {
        if (scalar_types[c->kind].is_float)
            error_prepend(text, " %.*g", c->kind == SCALAR_DOUBLE ? 15 : 7,
                          scalar_load(c->kind, array.data, i));
        else if (scalar_types[c->kind].is_signed)
            error_prepend(text, " %" PRId64, (int64_t)integer_at(c->kind, array.data, i));
        else
            error_prepend(text, " %" PRIu64, integer_at(c->kind, array.data, i));
    }
}

static void show_difference(error_text *reason, const comparison *c, size_t first, size_t wrong)
{
    size_t from = first - first % SHOWN_VALUES;

    error_write(reason, "%s", "");
    prepend_values(reason, c, c->expected, from);
    error_prepend(reason, ", but should be");
    prepend_values(reason, c, c->actual, from);
    error_prepend(reason,
                  "\"%s\"%s differs in %zu of %zu values, first at index %zu; from index %zu it is",
                  c->arg->name, c->arg->compare == COMPARE_SORTED ? ", sorted," : "", wrong,
                  scalar_count(c, c->expected), first, from);
}

static bool match_elements(error_text *reason, const comparison *c)
{
    tolerance allowed = tolerance_of(c);
    size_t scalar_bytes = scalar_types[c->kind].size_bytes;
    size_t count = scalar_count(c, c->expected);
    size_t wrong = 0;
    size_t first = 0;

    /* Most blocks are often equal to the bit, which memcmp finds many times faster. */
    for (size_t block = 0; block < count; block += 256) {
        size_t end = block + 256 < count ? block + 256 : count;
        if (memcmp((char *)c->actual.data + block * scalar_bytes,
                   (char *)c->expected.data + block * scalar_bytes,
                   (end - block) * scalar_bytes) == 0)
            continue;

        for (size_t i = block; i < end; i++)
            if (!scalar_matches(c, i, allowed) && !is_padding(c, i) && wrong++ == 0)
                first = i;
    }

    double outliers = c->strictness == MATCH_ROUGHLY ? ROUGH_OUTLIERS * (double)count : 0;
    if ((double)wrong <= outliers)
        return true;

    show_difference(reason, c, first, wrong);
    return false;
}

typedef struct {
    double value;
    double magnitude; /* the sum of the sizes, which bounds the rounding error */
    uint64_t bits;    /* of integers */
} lane_sum;

static lane_sum sum_lane(const comparison *c, host_array array, size_t lane)
{
    lane_sum sum = {0};

    for (size_t i = lane; i < scalar_count(c, array); i += c->arg->element.stored_lanes) {
        double value = scalar_load(c->kind, array.data, i);

        sum.value += value;
        sum.magnitude += fabs(value);
        sum.bits += scalar_types[c->kind].is_float ? 0 : integer_at(c->kind, array.data, i);
    }

    /* Partial sums of 32 bits wrap around on the device, at other points for each grouping. */
    if (scalar_types[c->kind].size_bytes == sizeof(uint32_t))
        sum.bits &= UINT32_MAX;
    return sum;
}

static bool match_sums(error_text *reason, const comparison *c)
{
    tolerance allowed = tolerance_of(c);

    for (size_t lane = 0; lane < c->arg->element.lanes; lane++) {
        lane_sum actual = sum_lane(c, c->actual, lane);
        lane_sum expected = sum_lane(c, c->expected, lane);
        tolerance of_sum = {0, allowed.absolute + allowed.relative * expected.magnitude};

        if (is_exact(c, allowed) ? actual.bits != expected.bits
                                 : !is_close(actual.value, expected.value, of_sum)) {
            error_write(reason, "\"%s\" sums to %.12g, but should sum to %.12g", c->arg->name,
                        actual.value, expected.value);
            return false;
        }
    }
    return true;
}

static int order_elements(const void *a, const void *b, void *context)
{
    const comparison *c = context;

    for (size_t lane = 0; lane < c->arg->element.lanes; lane++) {
        double values[] = {scalar_load(c->kind, a, lane), scalar_load(c->kind, b, lane)};
        int order = order_doubles(&values[0], &values[1]);

        if (order != 0)
            return order;
    }
    return memcmp(a, b, c->arg->element.lanes * scalar_types[c->kind].size_bytes);
}

static host_array sorted_copy(const comparison *c, host_array array)
{
    size_t size_bytes = element_bytes(c->arg->element);
    host_array copy = {malloc(array.size_bytes), array.size_bytes};

    if (copy.data)
        qsort_r(memcpy(copy.data, array.data, array.size_bytes), array.size_bytes / size_bytes,
                size_bytes, order_elements, (void *)c);
    return copy;
}

static bool match_sorted(error_text *reason, const comparison *c)
{
    comparison sorted = *c;

    sorted.actual = sorted_copy(c, c->actual);
    sorted.expected = sorted_copy(c, c->expected);
    error_write(reason, "there is not enough memory to sort \"%s\"", c->arg->name);
    bool matches = sorted.actual.data && sorted.expected.data && match_elements(reason, &sorted);

    free(sorted.actual.data);
    free(sorted.expected.data);
    return matches;
}

bool match_contents(error_text *reason, const profile_arg *arg, host_array actual,
                    host_array expected, match_strictness strictness)
{
    comparison c = {arg, arg->element.scalar, actual, expected, strictness};

    if (arg->compare == COMPARE_IGNORE)
        return true;
    if (arg->compare == COMPARE_SUM)
        return match_sums(reason, &c);

    if (actual.size_bytes != expected.size_bytes) {
        error_write(reason,
                    "\"%s\" has %zu bytes rather than %zu; a buffer whose length varies needs "
                    "\"compare\": \"sum\" or \"ignore\"",
                    arg->name, actual.size_bytes, expected.size_bytes);
        return false;
    }
    return arg->compare == COMPARE_SORTED ? match_sorted(reason, &c) : match_elements(reason, &c);
}
