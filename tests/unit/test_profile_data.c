/* The values and first contents of arguments. */
#include "tests/support/unit.h"

#include "core/array.h"
#include "tests/support/profiles.h"

#include <math.h>
#include <stdlib.h>

enum { COUNT = 5000 };

static const profile_point point = {.size = {1, {COUNT}}};
static uint64_t data[4 * COUNT];
static error_text error;

static int load_data(const char *type, const char *keys)
{
    char *text = text_format("'args': [{'name': 'a', 'type': '%s', %s}]", type, keys);
    profile *p = profile_with(text);
    int code = profile_arg_data(data, p, 0, point, &error);

    profile_free(p);
    free(text);
    return code;
}

static void assert_spread(scalar_kind kind, const char *keys, double low, double high)
{
    char *type = text_format("%s*", scalar_types[kind].name);
    double least = INFINITY;
    double most = -INFINITY;
    double sum = 0;

    assert_int_equal(load_data(type, keys), 0);
    for (size_t i = 0; i < COUNT; i++) {
        double value = scalar_load(kind, data, i);

        least = fmin(least, value);
        most = fmax(most, value);
        sum += value;
    }

    if (scalar_types[kind].is_float)
        assert_true(least >= low && most < high && most - least > 0.99 * (high - low));
    else
        assert_true(least == low && most == high);
    assert_true(fabs(sum / COUNT - (low + high) / 2) < 0.03 * (high - low));
    free(type);
}

static void random_data_of_every_type_covers_its_range(void **state)
{
    for (scalar_kind kind = 0; kind < SCALAR_COUNT; kind++) {
        double default_high = kind == SCALAR_CHAR ? 127 : 255;

        assert_spread(kind, "'count': 'width'", 0, scalar_types[kind].is_float ? 1 : default_high);
        assert_spread(kind, "'count': 'width', 'fill': {'random': [3, 'width / 50']}", 3, 100);
        if (scalar_types[kind].is_signed)
            assert_spread(kind, "'count': 'width', 'fill': {'random': [-9, 9]}", -9, 9);
    }
}

static void random_data_repeats_but_differs_between_arguments(void **state)
{
    profile *p = profile_with("'args': [{'name': 'a', 'type': 'float*', 'count': 9},"
                              "{'name': 'b', 'type': 'float*', 'count': 9}]");
    uint32_t fills[3][9];

    for (size_t i = 0; i < 3; i++)
        assert_int_equal(profile_arg_data(fills[i], p, i % 2, point, &error), 0);

    assert_memory_equal(fills[0], fills[2], sizeof fills[0]);
    assert_memory_not_equal(fills[0], fills[1], sizeof fills[0]);
    profile_free(p);
}

static void the_widest_float_range_is_filled_evenly(void **state)
{
    assert_spread(SCALAR_FLOAT, "'count': 'width', 'fill': {'random': [-3e38, 3e38]}", -3e38, 3e38);
}

static void constants_fill_every_lane(void **state)
{
    assert_int_equal(load_data("short3*", "'count': 'width', 'fill': [1, -2, 'width']"), 0);
    assert_memory_equal(&data[COUNT - 1], ((int16_t[]){1, -2, COUNT, 0}), 8);

    assert_int_equal(load_data("float2", "'value': '1.0 / 4'"), 0);
    assert_memory_equal(data, ((float[]){0.25F, 0.25F}), 8);

    assert_int_equal(load_data("long", "'value': '9223372036854775807 - 2'"), 0);
    assert_int_equal(data[0], INT64_MAX - 2);

    assert_int_equal(load_data("double", "'value': 0.1"), 0);
    assert_true(scalar_load(SCALAR_DOUBLE, data, 0) == 0.1);
}

static void a_value_that_does_not_fit_is_refused(void **state)
{
    static const char *const cases[][2] = {
        {"uchar", "'value': 256"},     {"uint", "'value': -1"},
        {"int", "'value': '1 << 31'"}, {"half", "'value': 70000"},
        {"float", "'value': 1e39"},    {"char*", "'count': 1, 'fill': {'random': [0, 200]}"}};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(load_data(cases[i][0], cases[i][1]), WGTUNE_ERROR_INPUT);
        assert_contains(error.message, "does not fit the type");
    }
}

static void every_half_survives_a_round_trip(void **state)
{
    for (unsigned bits = 0; bits <= UINT16_MAX; bits++) {
        uint16_t half = (uint16_t)bits;
        double value = scalar_load(SCALAR_HALF, &half, 0);

        scalar_store(SCALAR_HALF, &half, 0, value);
        assert_true(isnan(value) ? isnan(scalar_load(SCALAR_HALF, &half, 0)) : half == bits);
    }
    assert_true(scalar_load(SCALAR_HALF, &(uint16_t){0xc100}, 0) == -2.5);
}

static void stores_round_and_saturate(void **state)
{
    int8_t bytes[4];
    uint64_t large;

    for (size_t i = 0; i < 4; i++)
        scalar_store(SCALAR_CHAR, bytes, i, (double[]){2.6, -1e9, INFINITY, NAN}[i]);
    scalar_store(SCALAR_ULONG, &large, 0, 1e30);

    assert_memory_equal(bytes, ((int8_t[]){3, -128, 127, 0}), 4);
    assert_true(large == UINT64_MAX);
}

static void a_shorter_expected_file_serves_a_sum(void **state)
{
    write_bytes("total.bin", &(int32_t){42}, 4);
    profile *p = profile_with("'args': [{'name': 'a', 'type': 'int*', 'count': 3, 'compare': 'sum',"
                              "'expected': 'total.bin'}, {'name': 'b', 'type': 'int*', 'count': 3,"
                              "'expected': 'total.bin'}]");

    assert_int_equal(p->reference, REFERENCE_FILES);
    assert_int_equal(profile_arg_expected(data, p, 0, point, &error), 0);
    assert_memory_equal(data, ((int32_t[]){42, 0, 0}), 12);

    assert_int_equal(profile_arg_expected(data, p, 1, point, &error), WGTUNE_ERROR_INPUT);
    assert_contains(error.message, "it has 4 bytes of data, but the argument needs 12");
    profile_free(p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_data_of_every_type_covers_its_range),
        cmocka_unit_test(random_data_repeats_but_differs_between_arguments),
        cmocka_unit_test(the_widest_float_range_is_filled_evenly),
        cmocka_unit_test(constants_fill_every_lane),
        cmocka_unit_test(a_value_that_does_not_fit_is_refused),
        cmocka_unit_test(every_half_survives_a_round_trip),
        cmocka_unit_test(stores_round_and_saturate),
        cmocka_unit_test(a_shorter_expected_file_serves_a_sum),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
