/* What does and does not count towards a kernel's identity. */
#include "tests/support/unit.h"

#include "core/source.h"
#include "tests/support/profiles.h"

#include <sys/stat.h>

#define ID_OF(text) source_identity(text, sizeof(text) - 1)

static identity with_options(const char *options)
{
    identity id;

    assert_int_equal(source_kernel_identity(&id, ID_OF("x"), "k", options, NULL), 0);
    return id;
}

static bool same_options(const char *a, const char *b)
{
    return identity_equal(with_options(a), with_options(b));
}

static identity with_includes(const char *text, const char *options)
{
    identity id;

    assert_int_equal(source_identity_with_includes(&id, text, strlen(text), NULL, options, NULL),
                     0);
    return id;
}

static bool depends_on(const char *header, const char *text, const char *options)
{
    write_text(header, "#define N 1");
    identity before = with_includes(text, options);

    write_text(header, "#define N 2");
    return !identity_equal(before, with_includes(text, options));
}

static void how_a_file_was_saved_or_passed_does_not_count(void **state)
{
    identity plain = ID_OF("int a;\nint b;\n");

    assert_true(identity_equal(plain, ID_OF("\xEF\xBB\xBFint a;\r\nint b;\r\n")));
    assert_true(identity_equal(plain, ID_OF("int a;\rint b;")));
    assert_true(identity_equal(plain, ID_OF("int a;\nint b;\n\0\0")));
    assert_true(identity_equal(
        plain, ID_OF("int a;\nint b;\n\n\n__constant int pyopencl_defeat_cache_09af = 0;\0")));

    assert_false(identity_equal(plain, ID_OF("int a;\n\nint b;\n")));
    assert_false(identity_equal(plain, ID_OF("int a;\nint b;\n__constant int c = 0;")));
}

static void line_ends_do_not_count_across_blocks(void **state)
{
    static char lf[20000];
    static char crlf[30000];

    for (size_t i = 0; i < sizeof lf; i++)
        lf[i] = "a\n"[i % 2];
    for (size_t i = 0; i < sizeof crlf; i++)
        crlf[i] = "a\r\n"[i % 3];
    assert_true(identity_equal(source_identity(lf, sizeof lf), source_identity(crlf, sizeof crlf)));

    lf[12000] = 'b';
    assert_false(
        identity_equal(source_identity(lf, sizeof lf), source_identity(crlf, sizeof crlf)));
}

static void the_spelling_of_options_does_not_count(void **state)
{
    assert_true(same_options(NULL, "  "));
    assert_true(same_options("-DA=1 -DB=2 -w", "-D B=2\t-w  -D A"));
    assert_true(same_options("-DA=2", "-DA=1 -DA=2"));
    assert_true(same_options("-w", "-I \"/a b\" -w -I. -cl-kernel-arg-info -DWGTUNE_NO_IMAGES"));
    assert_true(same_options("-cl-denorms-are-zero -g",
                             "-fdenormal-fp-math=positive-zero -debug-info-kind=limited "
                             "-dwarf-version=4 -debugger-tuning=gdb"));
}

static void what_options_mean_counts(void **state)
{
    assert_false(same_options("-DA=1", "-DA=2"));
    assert_false(same_options("-DA=1 -DA=2", "-DA=2 -DA=1"));
    assert_false(same_options("-DA -UA", "-UA -DA"));
    assert_false(same_options("-DA", "-DA="));
    assert_false(same_options("-DA=\"x  y\"", "-DA=\"x y\""));
    assert_false(same_options("", "-cl-fast-relaxed-math"));
}

/* Stored results are found by these values, so a change needs a new version of the rules. */
static void identities_do_not_change_between_releases(void **state)
{
    assert_string_equal(with_options("-DA=1 -w").hex, "7d6e63b056e9a2414de4388b90a1f774");
}

static void included_files_count_however_they_are_named(void **state)
{
    mkdir("in c", 0700);
    write_text("in c/outer.h", "#include \"inner.h\"");

    assert_true(depends_on("a.h", "#include \"a.h\"", NULL));
    assert_true(depends_on("a.h", "\xEF\xBB\xBF /* c */ # \\\r\n include<a.h>\r\n", NULL));
    assert_true(depends_on("a.h", "char *s = \"/*\";\n#include \"a.h\"", NULL));
    assert_true(depends_on("in c/b.h", "#include <b.h>", "-I missing -I \"in c\""));
    assert_true(depends_on("in c/inner.h", "#include \"in c/outer.h\"", NULL));
    assert_true(depends_on("a.h", "#define F \"a.h\"\n#include F", NULL));
    assert_true(depends_on("a.h", "#include F", "-DF=\\\"a.h\\\""));
}

static void includes_that_are_not_read_do_not_count(void **state)
{
    const char text[] = "// #include \"a.h\"\n/*\n#include \"a.h\" */\n#include <missing.h>\n";

    assert_false(depends_on("a.h", text, NULL));
    assert_true(identity_equal(with_includes(text, NULL), ID_OF(text)));
}

static void a_cycle_of_includes_ends(void **state)
{
    mkdir("loop", 0700);
    write_text("loop/a.h", "#include \"../loop/./a.h\"\n#include \"../loop/b.h\"");

    assert_true(depends_on("loop/b.h", "#include \"loop/a.h\"", NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(how_a_file_was_saved_or_passed_does_not_count),
        cmocka_unit_test(line_ends_do_not_count_across_blocks),
        cmocka_unit_test(the_spelling_of_options_does_not_count),
        cmocka_unit_test(what_options_mean_counts),
        cmocka_unit_test(identities_do_not_change_between_releases),
        cmocka_unit_test(included_files_count_however_they_are_named),
        cmocka_unit_test(includes_that_are_not_read_do_not_count),
        cmocka_unit_test(a_cycle_of_includes_ends),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
