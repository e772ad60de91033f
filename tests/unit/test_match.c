/* The rules by which outputs match. */
#include "tests/support/unit.h"

#include "measure/match.h"

#include <math.h>

#define ARRAY(type, ...) ((host_array){(type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})})

static bool match(const char *type, compare_rule rule, host_array actual, host_array expected)
{
    profile_arg arg = {.name = "out", .compare = rule};

    assert_true(element_parse(&arg.element, type));
    return match_contents(NULL, &arg, actual, expected, MATCH_CLOSELY);
}

static bool floats_match(float actual, float expected)
{
    return match("float", COMPARE_ELEMENTS, ARRAY(float, 1, 1, 1, 1, 1, actual),
                 ARRAY(float, 1, 1, 1, 1, 1, expected));
}

static void rounding_passes_and_errors_do_not(void **state)
{
    assert_true(floats_match(1000.01F, 1000));
    assert_true(floats_match(1e-7F, -1e-7F));
    assert_false(floats_match(1001, 1000));
    assert_false(floats_match(0.01F, 0));
    assert_false(match("double", COMPARE_ELEMENTS, ARRAY(double, 1 + 1e-8), ARRAY(double, 1)));
}

static void nan_and_infinity_match_only_themselves(void **state)
{
    assert_true(floats_match(NAN, -NAN));
    assert_true(floats_match(INFINITY, INFINITY));
    assert_false(floats_match(NAN, 1));
    assert_false(floats_match(1, NAN));
    assert_false(floats_match(3e38F, INFINITY));
    assert_false(floats_match(-INFINITY, INFINITY));
}

static void huge_sentinels_do_not_hide_small_errors(void **state)
{
    assert_false(match("float", COMPARE_ELEMENTS, ARRAY(float, 1e30F, 2), ARRAY(float, 1e30F, 1)));
}

static void integers_are_exact_to_the_last_of_64_bits(void **state)
{
    assert_false(match("ulong", COMPARE_ELEMENTS, ARRAY(uint64_t, UINT64_MAX),
                       ARRAY(uint64_t, UINT64_MAX - 1)));
}

static void the_fourth_lane_of_a_vector_of_three_is_free(void **state)
{
    assert_true(match("int3", COMPARE_ELEMENTS, ARRAY(int, 1, 2, 3, 9), ARRAY(int, 1, 2, 3, 0)));
    assert_false(match("int3", COMPARE_ELEMENTS, ARRAY(int, 1, 2, 9, 0), ARRAY(int, 1, 2, 3, 0)));
}

static void sums_may_have_other_lengths_and_wrap(void **state)
{
    assert_true(match("uint", COMPARE_SUM, ARRAY(uint32_t, UINT32_MAX, 3), ARRAY(uint32_t, 2)));
    assert_true(match("float", COMPARE_SUM, ARRAY(float, 0.1F, 0.2F), ARRAY(float, 0.3F)));
    assert_false(match("float", COMPARE_SUM, ARRAY(float, 0.1F, NAN), ARRAY(float, 0.3F)));
    assert_false(match("int2", COMPARE_SUM, ARRAY(int, 1, 2), ARRAY(int, 2, 1)));
}

static void sorting_keeps_the_lanes_of_an_element_together(void **state)
{
    assert_true(match("int2", COMPARE_SORTED, ARRAY(int, 3, 4, 1, 2), ARRAY(int, 1, 2, 3, 4)));
    assert_false(match("int2", COMPARE_SORTED, ARRAY(int, 3, 2, 1, 4), ARRAY(int, 1, 2, 3, 4)));
}

static void two_devices_may_differ_by_rounding_but_not_grossly(void **state)
{
    profile_arg arg = {.name = "out"};

    assert_true(element_parse(&arg.element, "uchar"));
    assert_true(
        match_contents(NULL, &arg, ARRAY(uint8_t, 1, 101), ARRAY(uint8_t, 0, 100), MATCH_ROUGHLY));
    assert_false(
        match_contents(NULL, &arg, ARRAY(uint8_t, 6, 0), ARRAY(uint8_t, 6, 8), MATCH_ROUGHLY));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounding_passes_and_errors_do_not),
        cmocka_unit_test(nan_and_infinity_match_only_themselves),
        cmocka_unit_test(huge_sentinels_do_not_hide_small_errors),
        cmocka_unit_test(integers_are_exact_to_the_last_of_64_bits),
        cmocka_unit_test(the_fourth_lane_of_a_vector_of_three_is_free),
        cmocka_unit_test(sums_may_have_other_lengths_and_wrap),
        cmocka_unit_test(sorting_keeps_the_lanes_of_an_element_together),
        cmocka_unit_test(two_devices_may_differ_by_rounding_but_not_grossly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
