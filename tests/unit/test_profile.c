/* Reading profiles, and evaluating them. */
#include "tests/support/unit.h"

#include "core/array.h"
#include "tests/support/profiles.h"

#include <stdlib.h>

static const profile_point point = {{2, {100, 30}}, 0, {2, {8, 4}}};
static error_text error;

static arg_layout layout_of(const profile *p, size_t arg)
{
    arg_layout layout;

    assert_int_equal(profile_arg_layout(&layout, p, arg, point, &error), 0);
    return layout;
}

static void every_kind_of_argument_has_its_size(void **state)
{
    profile *p = profile_with(
        "'args': [{'name': 'a', 'type': '__global const float3 * restrict', 'count': 'width'},"
        "{'name': 'b', 'type': 'unsigned int*', 'within': 'a', 'offset_bytes': 'height * 4'},"
        "{'name': 'c', 'type': 'local short*', 'count': 'local_x * local_y * local_z'},"
        "{'name': 'd', 'type': 'struct*', 'element_bytes': 12, 'count': 5},"
        "{'name': 'e', 'type': 'struct', 'bytes': '0102 03'},"
        "{'name': 'f', 'type': 'image2d_t', 'channels': 'RG', 'data_type': 'half_float'},"
        "{'name': 'g', 'type': 'image3d_t', 'channels': 'RGB', 'data_type': 'unorm_short_565',"
        " 'extent': [2, 3, 'depth + 3']},"
        "{'name': 'h', 'type': 'double16', 'value': 1},"
        "{'name': 'i', 'type': 'int*', 'null': true},"
        "{'name': 'j', 'type': 'sampler_t', 'filter': 'linear'}]");
    const arg_kind kinds[] = {ARG_BUFFER, ARG_VIEW,  ARG_LOCAL, ARG_BUFFER, ARG_VALUE,
                              ARG_IMAGE,  ARG_IMAGE, ARG_VALUE, ARG_NULL,   ARG_SAMPLER};
    const size_t sizes_bytes[] = {1600, 1480, 64, 60, 3, 12000, 48, 128, 0, 0};

    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        assert_int_equal(p->args[i].kind, kinds[i]);
        assert_int_equal(layout_of(p, i).size_bytes, sizes_bytes[i]);
    }

    assert_int_equal(layout_of(p, 1).offset_bytes, 120);
    assert_int_equal(p->args[9].filter, CL_FILTER_LINEAR);
    assert_true(p->args_use_local && !p->range_uses_local && !p->padding);
    profile_free(p);
}

static void builds_cover_every_combination_of_params(void **state)
{
    profile *p = profile_with("'args': [], 'params': {'VEC': [4, 1], 'N': [-1, 2, 3]},"
                              "'constants': {'z': 1, 'radius': 2},"
                              "'defines': {'SIDE': 'local_x + 2 * radius'},"
                              "'global': ['ceil_div(width, VEC)']");
    const char *const wanted[] = {"-DVEC=4 -DN=-1 -DSIDE=12", "-DVEC=4 -DN=2 -DSIDE=12",
                                  "-DVEC=4 -DN=3 -DSIDE=12",  "-DVEC=1 -DN=-1 -DSIDE=12",
                                  "-DVEC=1 -DN=2 -DSIDE=12",  "-DVEC=1 -DN=3 -DSIDE=12"};

    assert_int_equal(p->build_count, COUNT_OF(wanted));
    for (uint32_t build = 0; build < p->build_count; build++) {
        profile_point at = {point.size, build, point.local};
        char *defines;
        shape range;

        assert_int_equal(profile_defines(&defines, p, at, &error), 0);
        assert_string_equal(defines, wanted[build]);
        assert_int_equal(profile_range(&range, p, at, &error), 0);
        assert_string_equal(shape_text(range).chars, build < 3 ? "25" : "100");
        free(defines);
    }

    assert_string_equal(p->constants_json, "{\"radius\":2,\"z\":1}");
    assert_true(p->defines_use_local);
    profile_free(p);
}

static void auto_is_judged_only_by_constraints_without_the_local_size(void **state)
{
    profile *p = profile_with("'args': [], 'params': {'V': [1, 3]},"
                              "'constraints': ['width % V == 0', 'local_x > 8']");
    bool allowed;

    profile_allows(&allowed, p, point, &error);
    assert_false(allowed);
    profile_allows(&allowed, p, (profile_point){point.size, 0, SHAPE_AUTO}, &error);
    assert_true(allowed);
    profile_allows(&allowed, p, (profile_point){point.size, 1, SHAPE_AUTO}, &error);
    assert_false(allowed);
    profile_free(p);
}

static void sizes_depend_on_the_kind_of_device(void **state)
{
    profile *p = profile_with("'args': [], 'sizes': {'cpu': [64], 'gpu': ['8x8', '9x9']}");
    const shape *sizes;

    assert_int_equal(profile_sizes(&sizes, p, DEVICE_CPU), 1);
    assert_string_equal(shape_text(sizes[0]).chars, "64");
    assert_int_equal(profile_sizes(&sizes, p, DEVICE_OTHER), 2);
    profile_free(p);
}

static void a_failed_evaluation_names_the_field_and_the_point(void **state)
{
    profile *p =
        profile_with("'args': [{'name': 'a', 'type': 'int*', 'count': '1 / (local_x - 8)'},"
                     "{'name': 'b', 'type': 'int*', 'count': 'height - width'},"
                     "{'name': 'c', 'type': 'int*', 'count': 4},"
                     "{'name': 'd', 'type': 'int*', 'within': 'c', 'count': 5},"
                     "{'name': 'e', 'type': 'long16*', 'count': '1 << 47'}]");
    const char *const messages[] = {
        "p.json: args[0] \"a\": division by zero in \"count\" (size 100x30, local size 8x4)",
        "\"count\" is -70", NULL, "past the 16 bytes of \"c\"", "more than 2^48 bytes"};

    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        arg_layout layout;

        if (messages[i]) {
            assert_int_equal(profile_arg_layout(&layout, p, i, point, &error), WGTUNE_ERROR_INPUT);
            assert_contains(error.message, messages[i]);
        }
    }
    profile_free(p);
}

static void a_faulty_profile_is_refused_with_its_cause(void **state)
{
    static const char *const cases[][2] = {
        {"'args': [], 'paddding': true", "unknown key \"paddding\"; did you mean \"padding\"?"},
        {"'args': [], 'padding': 'yes'", "expected true or false in \"padding\""},
        {"'args': [], 'name': 'q'", "\"name\" appears twice"},
        {"'sizes': ['8']", "\"args\" is missing"},
        {"'args': [], 'sizes': ['0x8']", "\"sizes\": \"0x8\" is not a size"},
        {"'args': [], 'binary': 'k.cl'", "not both"},
        {"'args': [], 'params': {'A B': [1]}", "not a C identifier"},
        {"'args': [], 'params': {'A': [1, 1]}", "lists 1 twice"},
        {"'args': [], 'params': {'A': [1.5]}", "expected a whole number in \"A\"[0]"},
        {"'args': [], 'constants': {'width': 1}", "is taken"},
        {"'args': [], 'constants': {'a': 9007199254740993}", "write it in quotes"},
        {"'args': [], 'constraints': ['1', 'locl_x']", "in \"constraints\"[1]; did you mean"},
        {"'args': [], 'reference': {'host': 'a', 'kernel': 'b'}", "goes with no other key"},
        {"'args': [], 'reference': {'kernel': 'b', 'source': 'no.cl'}", "no.cl: No such file"},
        {"'args': [7]", "args[0]: expected an object"},
        {"'args': [],\n 'padding' true", "line 2, column 12: invalid JSON"},
        {"'args': [],\r\n\r\n 'sizes': [8,]", "line 3, column 13: JSON allows no comma"},
        {"'args': [] // none", "no comments"},
        {"'args': [[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]", "nested more than 16 deep"},
        {"'args': [], 'options': '-w\\u0000'", "cannot hold \\u0000"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal_of(cases[i][0]), cases[i][1]);
}

static void a_faulty_argument_is_refused_with_its_cause(void **state)
{
    static const char *const cases[][2] = {
        {"'type': 'int', 'value': 'widht'",
         "p.json: args[0] \"a\": unknown name \"widht\" in \"value\"; did you mean \"width\"?"},
        {"'type': 'flaot', 'value': 1", "did you mean \"float\"?"},
        {"'type': 'float5', 'value': 1", "unknown type"},
        {"'type': 'int'", "\"value\" is missing"},
        {"'type': 'int', 'value': 0.5", "expected a whole number"},
        {"'type': 'int', 'count': 1", "\"count\" does not apply to a value"},
        {"'type': 'int4', 'value': [1, 2]", "needs 4 items, not 2"},
        {"'type': 'int', 'bytes': '00'", "the type has 4"},
        {"'type': 'struct', 'bytes': '0g'", "hexadecimal"},
        {"'type': 'struct*', 'count': 1", "\"element_bytes\" is missing"},
        {"'type': 'int*', 'within': 'a'", "an earlier buffer"},
        {"'type': 'int*', 'count': 1, 'fill': {}", "exactly one"},
        {"'type': 'int*', 'count': 1, 'fill': {'file': '.'}", "not a regular file"},
        {"'type': 'int*', 'count': 1, 'compare': 'summ'", "did you mean \"sum\"?"},
        {"'type': 'int*', 'count': 1, 'tolerance': {'relative': -1}", "0 or more"},
        {"'type': 'sampler_t', 'addressing': 'repeat'", "\"normalized\": true"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *keys = text_format("'args': [{'name': 'a', %s}]", cases[i][0]);

        assert_contains(refusal_of(keys), cases[i][1]);
        free(keys);
    }
}

static identity fingerprint_after(const char *path, const char *text, const char *setting)
{
    profile *p;

    write_text(path, text);
    assert_int_equal(profile_load(&p, "f.json", &setting, setting != NULL, &error), 0);

    identity fingerprint = p->fingerprint;
    profile_free(p);
    return fingerprint;
}

static void the_fingerprint_follows_every_file_and_setting(void **state)
{
    write_text("f.json", "{\"name\": \"f\", \"source\": \"f.cl\", \"kernel\": \"k\", "
                         "\"constants\": {\"c\": 1}, \"params\": {\"P\": [1, 2]}, \"args\": [{"
                         "\"name\": \"a\", \"type\": \"char*\", \"count\": 1, "
                         "\"fill\": {\"file\": \"f.bin\"}}]}");
    write_text("f.cl", "#include \"f.h\"");
    write_text("f.h", "a");
    identity first = fingerprint_after("f.bin", "a", NULL);

    assert_true(identity_equal(first, fingerprint_after("f.bin", "a", "c=1")));
    assert_false(identity_equal(first, fingerprint_after("f.bin", "a", "c=2")));
    assert_false(identity_equal(first, fingerprint_after("f.bin", "a", "P=1")));
    assert_false(identity_equal(first, fingerprint_after("f.bin", "b", NULL)));

    write_text("f.bin", "a");
    assert_false(identity_equal(first, fingerprint_after("f.h", "b", NULL)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_argument_has_its_size),
        cmocka_unit_test(builds_cover_every_combination_of_params),
        cmocka_unit_test(auto_is_judged_only_by_constraints_without_the_local_size),
        cmocka_unit_test(sizes_depend_on_the_kind_of_device),
        cmocka_unit_test(a_failed_evaluation_names_the_field_and_the_point),
        cmocka_unit_test(a_faulty_profile_is_refused_with_its_cause),
        cmocka_unit_test(a_faulty_argument_is_refused_with_its_cause),
        cmocka_unit_test(the_fingerprint_follows_every_file_and_setting),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
