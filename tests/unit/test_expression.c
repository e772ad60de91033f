/* Expressions, with the C compiler as the judge of what they mean. */
#include "tests/support/unit.h"

#include "core/array.h"
#include "profile/expression.h"

#pragma GCC diagnostic ignored "-Wparentheses"

static const char *const names[] = {"width", "height", "radius"};
static const int64_t values[] = {1920, -7, 3};
static error_text error;

static int evaluate(expression_value *out, const char *text, bool allow_reals)
{
    expression *e = NULL;
    int code = expression_compile(&e, text, "\"count\"", &(expression_scope){names, values, 3, 2},
                                  allow_reals, &error);

    if (code == 0)
        code = expression_evaluate(out, e, values, &error);
    expression_free(e);
    return code;
}

static expression_value value_of(const char *text)
{
    expression_value value = {0};

    if (evaluate(&value, text, true) != 0)
        fail_msg("%s: %s", text, error.message);
    return value;
}

static void assert_refused(const char *text, const char *cause)
{
    expression_value value;

    if (evaluate(&value, text, false) != WGTUNE_ERROR_INPUT)
        fail_msg("%s was accepted", text);
    assert_contains(error.message, cause);
    assert_contains(error.message, "\"count\"");
}

#define AS_IN_C(text) assert_int_equal(value_of(#text).integer, (text))
#define REAL_AS_IN_C(text) assert_true(value_of(#text).real == (double)(text))

static void operators_mean_what_they_mean_in_c(void **state)
{
    const int64_t width = 1920;
    const int64_t height = -7;
    const int64_t radius = 3;

    AS_IN_C(width - radius - 2 * height);
    AS_IN_C(width / radius / 7 % 5);
    AS_IN_C(height / 2);
    AS_IN_C(height % radius);
    AS_IN_C(1 + 2 << radius + 1);
    AS_IN_C(height >> 1);
    AS_IN_C(width & 3 == radius);
    AS_IN_C(width | 5 ^ radius & 6);
    AS_IN_C(width > radius > height == radius <= width);
    AS_IN_C(width || height && !radius);
    AS_IN_C(- -height + ~radius - +width);
    AS_IN_C(!width ? 1 : height ? 2 : 3);
    AS_IN_C(010 + 0x1F + 0XE0);
    AS_IN_C(width * width * width * width * width + 1);
    AS_IN_C(9223372036854775807 - width);
}

static void floating_literals_convert_as_in_c(void **state)
{
    const int64_t width = 1920;

    REAL_AS_IN_C(1.0 / width);
    REAL_AS_IN_C(0.1F * 3 + .5);
    REAL_AS_IN_C(width % 7 + 1e-3);
    assert_true(value_of("width > 0.5 ? 16777217 : 0.5f").real == 16777216);
    assert_true(value_of("1 / 2 + 0.25").real == 0.25);
}

static void the_four_functions_round_and_choose(void **state)
{
    assert_int_equal(value_of("ceil_div(width, 7)").integer, 275);
    assert_int_equal(value_of("ceil_div(width, 8)").integer, 240);
    assert_int_equal(value_of("ceil_div(height, 2)").integer, -3);
    assert_int_equal(value_of("ceil_div(9223372036854775807, 2)").integer, INT64_C(1) << 62);
    assert_int_equal(value_of("round_up(width, 256)").integer, 2048);
    assert_int_equal(value_of("min(width, max(height, radius))").integer, 3);
}

static void a_branch_not_taken_is_not_evaluated(void **state)
{
    assert_int_equal(value_of("0 && 1 / 0").integer, 0);
    assert_int_equal(value_of("1 || 1 / 0").integer, 1);
    assert_int_equal(value_of("width ? 5 : 1 / 0").integer, 5);
}

static void what_c_leaves_undefined_is_an_error_that_names_the_field(void **state)
{
    static const char *const overflows[] = {
        "9223372036854775807 + 1",         "9223372036854775808",
        "-9223372036854775807 - 2",        "4294967296 * 4294967296",
        "-(-9223372036854775807 - 1)",     "(-9223372036854775807 - 1) / -1",
        "(-9223372036854775807 - 1) % -1", "1 << 63",
        "round_up(9223372036854775807, 2)"};

    for (size_t i = 0; i < COUNT_OF(overflows); i++)
        assert_refused(overflows[i], "overflow");

    assert_refused("width / (radius - 3)", "division by zero");
    assert_refused("width % 0", "division by zero");
    assert_refused("ceil_div(1, 0)", "division by zero");
    assert_refused("1 << 64", "shift count");
    assert_refused("height << 1", "negative");
}

static void what_c_would_read_differently_is_refused(void **state)
{
    static const char *const texts[] = {
        "",     "--width", "1--1", "1++1", "2 ** 3", "4 // 2", "1u",
        "08",   "0x",      "1 2",  "(1",   "1)",     "1 ? 2",  "1 = 1",
        "1, 2", "min(1)",  "1.5",  "1e3",  "0xe+1",  "0b1",    "max(1, 2, 3)"};

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_refused(texts[i], "");
}

static void an_unknown_name_gets_a_suggestion(void **state)
{
    assert_refused("widht * 2", "unknown name \"widht\" in \"count\"; did you mean \"width\"?");
    assert_refused("ceildiv(1, 2)", "did you mean \"ceil_div\"?");
    assert_refused("0 && banana", "unknown name \"banana\"");
}

static void length_and_nesting_are_limited(void **state)
{
    char text[EXPRESSION_MAX_BYTES + 2] = "";

    memset(text, '(', EXPRESSION_MAX_BYTES);
    assert_refused(text, "nested more than 64 deep");
    memset(text, '!', EXPRESSION_MAX_BYTES);
    assert_refused(text, "nested more than 64 deep");

    for (size_t i = 0; i <= EXPRESSION_MAX_BYTES; i++)
        text[i] = i % 2 ? '+' : '1';
    assert_refused(text, "longer than 4096 bytes");
    assert_int_equal(value_of(text + 2).integer, EXPRESSION_MAX_BYTES / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_mean_what_they_mean_in_c),
        cmocka_unit_test(floating_literals_convert_as_in_c),
        cmocka_unit_test(the_four_functions_round_and_choose),
        cmocka_unit_test(a_branch_not_taken_is_not_evaluated),
        cmocka_unit_test(what_c_leaves_undefined_is_an_error_that_names_the_field),
        cmocka_unit_test(what_c_would_read_differently_is_refused),
        cmocka_unit_test(an_unknown_name_gets_a_suggestion),
        cmocka_unit_test(length_and_nesting_are_limited),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
