/* Which stored answer a bound kernel gets, and why it may get the fallback instead. */
#include "tests/support/bound.h"

#include <stdio.h>
#include <stdlib.h>

static const wgtune_bind_options defaults = WGTUNE_BIND_OPTIONS_INIT;

static void assert_answer(wgtune_bind_options options, const char *size, const char *local,
                          wgtune_reason reason)
{
    bound_with(live.kernel, options);
    assert_launch(bound_lookup(size), local, reason);
}

static void set_text(char **member, const char *text)
{
    free(*member);
    *member = text_copy(text);
}

static void a_result_applies_to_its_size_only(void **state)
{
    bound_store("count", "64x64", "4x16", MODE_EXACT);

    assert_answer(defaults, "64x64", "4x16", WGTUNE_REASON_NONE);
    assert_int_equal(bound_lookup("64x64").match, WGTUNE_MATCH_EXACT);
    assert_launch(bound_lookup("64x128"), "auto", WGTUNE_REASON_OTHER_SIZE);
    assert_launch(bound_lookup("64x64x1"), "auto", WGTUNE_REASON_OTHER_SIZE);
}

static void a_result_applies_to_its_source_options_and_device_only(void **state)
{
    cl_kernel edited = live_build(&live, "kernel void run(global int *v) { *v = 1; }", NULL);
    cl_kernel defined = live_build(&live, live_source, "-DFAST");
    run elsewhere = live_run(&live, live_source, "count", "32x32");

    elsewhere.device = sample_device("Other Card");
    sample_add_trial(&elsewhere, "8x8", MODE_EXACT, 1000, 1);
    sample_save(BOUND_DB, &elsewhere);
    assert_answer(defaults, "32x32", "auto", WGTUNE_REASON_NOT_TUNED);

    bound_store("count", "64x64", "4x16", MODE_EXACT);
    bound_with(edited, defaults);
    assert_launch(bound_lookup("64x64"), "auto", WGTUNE_REASON_NOT_TUNED);
    bound_with(defined, defaults);
    assert_launch(bound_lookup("64x64"), "auto", WGTUNE_REASON_NOT_TUNED);

    clReleaseKernel(edited);
    clReleaseKernel(defined);
}

static void padding_needs_permission_and_a_lookup_never_splits(void **state)
{
    run record = live_run(&live, live_source, "count", "70x50");

    sample_add_trial(&record, "32x4", MODE_SPLIT, 900, 1);
    sample_add_trial(&record, "16x16", MODE_PADDED, 1000, 2);
    sample_add_trial(&record, "10x5", MODE_EXACT, 2000, 3);
    sample_save(BOUND_DB, &record);

    assert_answer(defaults, "70x50", "10x5", WGTUNE_REASON_NONE);
    assert_int_equal(bound_lookup("70x50").global[0], 70);

    assert_answer((wgtune_bind_options){.allow_padding = CL_TRUE}, "70x50", "16x16",
                  WGTUNE_REASON_NONE);
    assert_int_equal(bound_lookup("70x50").global[0], 80);
    assert_int_equal(bound_lookup("70x50").global[1], 64);
}

static void the_fallback_is_the_callers_size_where_it_is_legal(void **state)
{
    wgtune_bind_options own = {.fallback = {16, 16}};

    assert_answer(own, "64x64", "16x16", WGTUNE_REASON_NO_DATABASE);
    assert_launch(bound_lookup("70x50"), "auto", WGTUNE_REASON_NO_DATABASE);
    assert_launch(bound_lookup("64"), "auto", WGTUNE_REASON_NO_DATABASE);

    own.allow_padding = CL_TRUE;
    assert_answer(own, "70x50", "16x16", WGTUNE_REASON_NO_DATABASE);
    assert_int_equal(bound_lookup("70x50").global[0], 80);

    own.fallback[0] = live.info.max_items;
    assert_answer(own, "64x64", "auto", WGTUNE_REASON_NO_DATABASE);
}

static void the_next_fallback_is_the_required_size(void **state)
{
    cl_kernel fixed = live_build(&live,
                                 "__attribute__((reqd_work_group_size(8, 2, 1)))\n"
                                 "kernel void run(global int *v) { *v = 1; }",
                                 NULL);

    bound_with(fixed, defaults);
    assert_launch(bound_lookup("64x64"), "8x2", WGTUNE_REASON_NO_DATABASE);
    bound_with(fixed, (wgtune_bind_options){.fallback = {16, 16}});
    assert_launch(bound_lookup("64x64"), "8x2", WGTUNE_REASON_NO_DATABASE);
    clReleaseKernel(fixed);
}

static cl_int CL_API_CALL report_a_limit_of_64(cl_kernel kernel, cl_device_id device, cl_uint name,
                                               size_t size_bytes, void *value, size_t *needed)
{
    cl_int status = clGetKernelWorkGroupInfo(kernel, device, name, size_bytes, value, needed);

    if (name == CL_KERNEL_WORK_GROUP_SIZE)
        *(size_t *)value = 64;
    return status;
}

static void store_large_winner(const char *driver_version, size_t kernel_items)
{
    run record = live_run(&live, live_source, "count", "64x64");

    snprintf(record.device.driver, sizeof record.device.driver, "%s", driver_version);
    record.builds[0].kernel_items = kernel_items;
    sample_add_trial(&record, "16x8", MODE_EXACT, 1000, 1);
    sample_save(BOUND_DB, &record);
}

static void another_drivers_result_is_offered_as_stale(void **state)
{
    store_large_winner("0.9", 128);

    assert_answer(defaults, "64x64", "16x8", WGTUNE_REASON_NONE);
    assert_true(bound_lookup("64x64").stale);
}

static void a_size_above_the_kernels_limit_needs_the_driver_that_ran_it(void **state)
{
    driver.clGetKernelWorkGroupInfo = report_a_limit_of_64;

    store_large_winner(live.info.driver, 64);
    assert_answer(defaults, "64x64", "16x8", WGTUNE_REASON_NONE);
    assert_false(bound_lookup("64x64").stale);

    store_large_winner("0.9", 64);
    assert_answer(defaults, "64x64", "auto", WGTUNE_REASON_NOT_ALLOWED);

    store_large_winner(live.info.driver, 128);
    assert_answer(defaults, "64x64", "auto", WGTUNE_REASON_NOT_ALLOWED);
}

static void workloads_that_disagree_must_be_named(void **state)
{
    bound_store("small", "64x64", "4x16", MODE_EXACT);
    bound_store("alike", "64x64", "4x16", MODE_EXACT);
    assert_answer(defaults, "64x64", "4x16", WGTUNE_REASON_NONE);

    bound_store("large", "64x64", "8x8", MODE_EXACT);
    assert_answer(defaults, "64x64", "auto", WGTUNE_REASON_AMBIGUOUS);
    assert_answer((wgtune_bind_options){.workload = "large"}, "64x64", "8x8", WGTUNE_REASON_NONE);
}

static void constants_choose_among_workloads_of_one_name(void **state)
{
    const char *constants[] = {"{\"r\":2,\"taps\":1}", "{\"r\":21,\"taps\":1}"};
    const char *locals[] = {"4x16", "8x8"};

    for (size_t i = 0; i < 2; i++) {
        run record = live_run(&live, live_source, "blur", "64x64");

        set_text(&record.constants, constants[i]);
        sample_add_trial(&record, locals[i], MODE_EXACT, 1000, 1);
        sample_save(BOUND_DB, &record);
    }

    assert_answer((wgtune_bind_options){.constants = "taps=1"}, "64x64", "auto",
                  WGTUNE_REASON_AMBIGUOUS);
    assert_answer((wgtune_bind_options){.constants = "r=2"}, "64x64", "4x16", WGTUNE_REASON_NONE);
    assert_answer((wgtune_bind_options){.constants = "taps=1, r=21"}, "64x64", "8x8",
                  WGTUNE_REASON_NONE);
}

static void a_binary_needs_an_identity_or_an_alias(void **state)
{
    cl_kernel binary = live_build_from_binary(&live, live.kernel);
    run record = live_run(&live, live_source, "count", "64x64");
    identity names[] = {record.kernel, sample_identity("binary")};

    record.aliases = malloc(sizeof *record.aliases);
    record.aliases[record.alias_count++] = names[1];
    sample_add_trial(&record, "4x16", MODE_EXACT, 1000, 1);
    sample_save(BOUND_DB, &record);

    bound_with(binary, defaults);
    assert_launch(bound_lookup("64x64"), "auto", WGTUNE_REASON_NO_IDENTITY);
    for (size_t i = 0; i < 2; i++) {
        bound_with(binary, (wgtune_bind_options){.identity = names[i].hex});
        assert_launch(bound_lookup("64x64"), "4x16", WGTUNE_REASON_NONE);
    }
    clReleaseKernel(binary);
}

static void an_identity_of_another_function_does_not_apply(void **state)
{
    run record = live_run(&live, "kernel void other(void) {}", "other", "64x64");
    identity id = record.kernel;

    set_text(&record.function, "other");
    sample_add_trial(&record, "4x16", MODE_EXACT, 1000, 1);
    sample_save(BOUND_DB, &record);

    assert_answer((wgtune_bind_options){.identity = id.hex}, "64x64", "auto",
                  WGTUNE_REASON_NOT_TUNED);
}

/* VEC=4 is the better build, and covers the problem with a quarter of the range. */
static identity store_two_builds(const char *source)
{
    run record = live_run(&live, source, "vectors", "64x64");
    identity kernel = record.kernel;

    sample_add_build(&record, "{\"VEC\":4}", "-DVEC=4");
    set_text(&record.builds[0].defines, "-DVEC=1");
    record.builds[0].id = live_build_identity(source, "-DVEC=1");
    record.builds[1].id = live_build_identity(source, "-DVEC=4");

    sample_add_trial(&record, "32x2", MODE_EXACT, 2000, 2);
    run_trial *wide = sample_add_trial(&record, "8x8", MODE_EXACT, 1000, 1);
    wide->what.build = 1;
    wide->range = sample_shape("16x64");

    sample_save(BOUND_DB, &record);
    return kernel;
}

static void with_a_kernels_identity_the_live_options_select_the_build(void **state)
{
    identity kernel = store_two_builds("#include \"unseen.h\"");
    wgtune_bind_options named = {.identity = kernel.hex};
    cl_kernel wide = live_build(&live, live_source, "-I . -D VEC=4");
    cl_kernel binary = live_build_from_binary(&live, live.kernel);

    bound_with(wide, named);
    assert_launch(bound_lookup("16x64"), "8x8", WGTUNE_REASON_NONE);
    assert_launch(bound_lookup("64x64"), "auto", WGTUNE_REASON_OTHER_SIZE);

    bound_with(binary, named);
    assert_launch(bound_lookup("16x64"), "auto", WGTUNE_REASON_AMBIGUOUS);

    clReleaseKernel(wide);
    clReleaseKernel(binary);
}

static void the_best_build_by_name_binds_to_the_same_launch(void **state)
{
    const size_t size[] = {64, 64};
    wgtune_build *build = NULL;
    wgtune_db *db = NULL;

    store_two_builds(live_source);
    assert_int_equal(wgtune_open(&db, BOUND_DB), 0);
    assert_int_equal(wgtune_best_build(&build, db, "vectors", live.device, 2, size, NULL), 0);
    assert_launch(build->launch, "8x8", WGTUNE_REASON_NONE);
    assert_int_equal(build->launch.global[0], 16);
    assert_string_equal(build->params, "{\"VEC\":4}");

    cl_kernel kernel = live_build(&live, live_source, build->options);

    bound_with(kernel, (wgtune_bind_options){.identity = build->identity});
    assert_launch(bound_lookup("16x64"), "8x8", WGTUNE_REASON_NONE);
    wgtune_free_build(build);

    assert_int_equal(wgtune_best_build(&build, db, "unknown", live.device, 2, size, NULL), 0);
    assert_launch(build->launch, "auto", WGTUNE_REASON_NOT_TUNED);
    assert_string_equal(build->options, "");

    wgtune_free_build(build);
    wgtune_close(db);
    clReleaseKernel(kernel);
}

/* The caller frees the result. */
static wgtune_build *best_build(const char *name, const char *size, wgtune_bind_options options)
{
    shape problem = sample_shape(size);
    wgtune_build *build = NULL;
    wgtune_db *db = NULL;

    assert_int_equal(wgtune_open(&db, BOUND_DB), 0);
    assert_int_equal(
        wgtune_best_build(&build, db, name, live.device, problem.dims, problem.side, &options), 0);
    wgtune_close(db);
    return build;
}

/* A kernel that takes 8x4 alone, with a param and a define. */
static void store_tiled(const char *size, const char *range)
{
    run record = live_run(&live, live_source, "tiled", size);
    run_trial *trial = sample_add_trial(&record, "8x4", MODE_EXACT, 1000, 1);

    trial->baseline = true;
    trial->range = sample_shape(range);
    set_text(&record.builds[0].params, "{\"REP\":1}");
    set_text(&record.builds[0].defines, "-DREP=1 -DN=64");
    sample_save(BOUND_DB, &record);
}

static void assert_tiled(const char *size, const char *options, size_t global_x)
{
    wgtune_build *build = best_build("tiled", size, defaults);

    assert_launch(build->launch, "8x4", WGTUNE_REASON_OTHER_SIZE);
    assert_string_equal(build->options, options);
    assert_string_equal(build->params, "{\"REP\":1}");
    assert_int_equal(build->launch.global[0], global_x);
    wgtune_free_build(build);
}

static void an_untuned_size_gets_the_baselines_build_and_local_size(void **state)
{
    store_tiled("64x64", "64x64");
    assert_tiled("80x80", "-DREP=1", 80);
    assert_tiled("70x50", "-DREP=1", 70);

    store_tiled("32x32", "32x32");
    assert_tiled("80x80", "-DREP=1 -DN=64", 80);
}

static void a_range_that_is_not_the_problem_size_is_never_guessed(void **state)
{
    store_tiled("64x64", "16x64");
    assert_tiled("80x80", "-DREP=1", 0);
}

static void a_builds_identity_selects_it_by_name_and_binds_to_its_options_only(void **state)
{
    identity narrow = live_build_identity(live_source, "-DVEC=1");
    wgtune_bind_options named = {.identity = narrow.hex};
    cl_kernel wide = live_build(&live, live_source, "-DVEC=4");

    store_two_builds(live_source);
    wgtune_build *build = best_build("vectors", "64x64", named);

    assert_launch(build->launch, "32x2", WGTUNE_REASON_NONE);
    bound_with(wide, named);
    assert_launch(bound_lookup("64x64"), "auto", WGTUNE_REASON_AMBIGUOUS);

    wgtune_free_build(build);
    clReleaseKernel(wide);
}

static void a_range_that_varies_is_looked_up_by_the_problem_size(void **state)
{
    run record = live_run(&live, live_source, "rows", "100");

    record.lookup_only = record.range_varies = true;
    sample_add_trial(&record, "32", MODE_EXACT, 1000, 1)->range = sample_shape("3200");
    sample_save(BOUND_DB, &record);

    assert_answer(defaults, "100", "32", WGTUNE_REASON_NONE);
    assert_int_equal(bound_lookup("100").global[0], 3200);
}

static void bad_arguments_are_errors(void **state)
{
    const size_t size[] = {64, 0, 1, 1};
    wgtune_bind_options future = {.version = WGTUNE_BIND_OPTIONS_VERSION + 1};
    wgtune_bind_options misspelt = {.identity = "transpose"};
    wgtune_kernel *kernel = NULL;
    wgtune_db *db = NULL;
    wgtune_launch launch;

    assert_int_equal(wgtune_open(NULL, NULL), WGTUNE_ERROR_INPUT);
    assert_int_equal(wgtune_open(&db, BOUND_DB), 0);
    assert_int_equal(wgtune_bind(&kernel, db, NULL, live.device, NULL), WGTUNE_ERROR_INPUT);
    assert_int_equal(wgtune_bind(&kernel, db, live.kernel, live.device, &future), -1);
    assert_int_equal(wgtune_bind(&kernel, db, live.kernel, live.device, &misspelt), -1);
    assert_null(kernel);
    wgtune_close(db);

    bound_with(live.kernel, defaults);
    assert_int_equal(wgtune_lookup(&launch, bound, 2, size), WGTUNE_ERROR_INPUT);
    assert_int_equal(wgtune_lookup(&launch, bound, 0, size), WGTUNE_ERROR_INPUT);
    assert_int_equal(wgtune_lookup(&launch, bound, 4, size), WGTUNE_ERROR_INPUT);
    assert_string_equal(wgtune_strerror(-99), "unknown error");

    wgtune_unbind(NULL);
    wgtune_close(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_result_applies_to_its_size_only, bound_reset),
        cmocka_unit_test_setup(a_result_applies_to_its_source_options_and_device_only, bound_reset),
        cmocka_unit_test_setup(padding_needs_permission_and_a_lookup_never_splits, bound_reset),
        cmocka_unit_test_setup(the_fallback_is_the_callers_size_where_it_is_legal, bound_reset),
        cmocka_unit_test_setup(the_next_fallback_is_the_required_size, bound_reset),
        cmocka_unit_test_setup(another_drivers_result_is_offered_as_stale, bound_reset),
        cmocka_unit_test_setup(a_size_above_the_kernels_limit_needs_the_driver_that_ran_it,
                               bound_reset),
        cmocka_unit_test_setup(workloads_that_disagree_must_be_named, bound_reset),
        cmocka_unit_test_setup(constants_choose_among_workloads_of_one_name, bound_reset),
        cmocka_unit_test_setup(a_binary_needs_an_identity_or_an_alias, bound_reset),
        cmocka_unit_test_setup(an_identity_of_another_function_does_not_apply, bound_reset),
        cmocka_unit_test_setup(with_a_kernels_identity_the_live_options_select_the_build,
                               bound_reset),
        cmocka_unit_test_setup(the_best_build_by_name_binds_to_the_same_launch, bound_reset),
        cmocka_unit_test_setup(an_untuned_size_gets_the_baselines_build_and_local_size,
                               bound_reset),
        cmocka_unit_test_setup(a_range_that_is_not_the_problem_size_is_never_guessed, bound_reset),
        cmocka_unit_test_setup(a_builds_identity_selects_it_by_name_and_binds_to_its_options_only,
                               bound_reset),
        cmocka_unit_test_setup(a_range_that_varies_is_looked_up_by_the_problem_size, bound_reset),
        cmocka_unit_test_setup(bad_arguments_are_errors, bound_reset),
    };

    return cmocka_run_group_tests(tests, bound_group_open, bound_group_close);
}
