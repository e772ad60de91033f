/* Estimates are given only where the stored evidence supports them; and the samples of a range. */
#include "lookup/estimate.h"
#include "tests/support/bound.h"
#include "tune/range.h"

static const wgtune_bind_options padding = {.allow_padding = CL_TRUE};

/* A run in which auto took 1000 ns. */
static run begin(const char *name, const char *size)
{
    run record = live_run(&live, live_source, name, size);

    sample_add_trial(&record, "auto", MODE_AUTO, 1000, 1);
    return record;
}

static void store_evidence(const char *size, const char *local, launch_mode mode, uint64_t time_ns)
{
    run record = begin("count", size);

    sample_add_trial(&record, local, mode, time_ns, 0);
    sample_save(BOUND_DB, &record);
}

static void assert_estimate(const char *size, const char *local)
{
    wgtune_launch launch = bound_lookup(size);

    assert_launch(launch, local, WGTUNE_REASON_NONE);
    assert_int_equal(launch.match, WGTUNE_MATCH_ESTIMATED);
}

static void assert_no_estimate(const char *size)
{
    assert_launch(bound_lookup(size), "auto", WGTUNE_REASON_OTHER_SIZE);
}

static void a_size_that_won_on_both_sides_is_estimated_between_them_only(void **state)
{
    store_evidence("501x501", "4x16", MODE_PADDED, 500);
    store_evidence("1001x1001", "4x16", MODE_PADDED, 500);
    bound_with(live.kernel, padding);

    assert_estimate("701x903", "4x16");
    assert_int_equal(bound_lookup("701x903").global[0], 704);
    assert_int_equal(bound_lookup("701x903").global[1], 912);

    assert_no_estimate("499x499");
    assert_no_estimate("1003x1003");
    assert_no_estimate("101x4001");
    assert_no_estimate("500001");
}

static void without_padding_the_estimate_must_divide(void **state)
{
    store_evidence("501x501", "4x16", MODE_PADDED, 500);
    store_evidence("1001x1001", "4x16", MODE_PADDED, 500);
    bound_with(live.kernel, (wgtune_bind_options){0});

    assert_estimate("700x800", "4x16");
    assert_no_estimate("701x903");
}

static void a_mode_that_was_never_verified_is_never_estimated(void **state)
{
    store_evidence("500x496", "4x16", MODE_EXACT, 500);
    store_evidence("1000x1008", "4x16", MODE_EXACT, 500);
    bound_with(live.kernel, padding);

    assert_estimate("700x800", "4x16");
    assert_no_estimate("701x903");
}

static void a_size_that_lost_or_was_not_measured_on_one_side_is_not_estimated(void **state)
{
    store_evidence("501x501", "4x16", MODE_PADDED, 200);
    store_evidence("1001x1001", "4x16", MODE_PADDED, 1200);
    bound_with(live.kernel, padding);
    assert_no_estimate("701x903");

    store_evidence("1001x1001", "8x8", MODE_PADDED, 200);
    bound_with(live.kernel, padding);
    assert_no_estimate("701x903");
}

static void a_size_that_only_ties_with_the_driver_is_not_estimated(void **state)
{
    store_evidence("501x501", "4x16", MODE_PADDED, 995);
    store_evidence("1001x1001", "4x16", MODE_PADDED, 995);
    bound_with(live.kernel, padding);

    assert_no_estimate("701x903");
}

static void round_sizes_say_nothing_of_the_sizes_beside_them(void **state)
{
    store_evidence("1024x1024", "4x64", MODE_EXACT, 200);
    store_evidence("4096x4096", "4x64", MODE_EXACT, 200);
    bound_with(live.kernel, padding);

    assert_estimate("2048x2048", "4x64");
    assert_no_estimate("2052x2112");
    assert_no_estimate("2052x2048");
}

static void sizes_far_apart_say_nothing_of_those_between(void **state)
{
    store_evidence("101x101", "4x4", MODE_PADDED, 200);
    store_evidence("4001x4001", "4x4", MODE_PADDED, 200);
    bound_with(live.kernel, padding);

    assert_no_estimate("1001x1001");
}

static void a_kernel_that_was_ever_wrong_gets_no_estimates(void **state)
{
    run record = begin("count", "2001x2001");

    sample_add_rejection(&record, "64x2", MODE_PADDED, TRIAL_WRONG_OUTPUT, "out[3] differs");
    sample_save(BOUND_DB, &record);
    store_evidence("501x501", "4x16", MODE_PADDED, 500);
    store_evidence("1001x1001", "4x16", MODE_PADDED, 500);
    bound_with(live.kernel, padding);

    assert_no_estimate("701x903");
}

static void a_failed_size_forbids_estimates_until_it_is_tuned_again(void **state)
{
    run failed = live_run(&live, live_source, "count", "701x903");
    run other = live_run(&live, live_source, "other", "701x903");

    failed.stop = STOP_FAILED;
    other.stop = STOP_FAILED;
    sample_save(BOUND_DB, &failed);
    sample_save(BOUND_DB, &other);
    store_evidence("501x501", "4x16", MODE_PADDED, 500);
    store_evidence("1001x1001", "4x16", MODE_PADDED, 500);
    bound_with(live.kernel, padding);

    assert_no_estimate("701x903");
    assert_no_estimate("601x601");

    store_evidence("701x903", "4x16", MODE_PADDED, 500);
    bound_with(live.kernel, padding);
    assert_estimate("601x601", "4x16");
}

static void store_pair(const char *name, const char *local, const char *second_local)
{
    static const char *const sizes[] = {"255x255", "511x511"};

    for (size_t i = 0; i < 2; i++) {
        run record = begin(name, sizes[i]);

        sample_add_trial(&record, local, MODE_PADDED, 500, 0);
        sample_add_trial(&record, second_local, MODE_PADDED, 540, 0);
        sample_save(BOUND_DB, &record);
    }
}

static void an_estimate_avoids_wasteful_padding(void **state)
{
    store_pair("count", "128x1", "8x8");
    bound_with(live.kernel, padding);

    assert_estimate("380x300", "128x1");
    assert_estimate("390x300", "8x8");
}

static void workloads_whose_estimates_disagree_must_be_named(void **state)
{
    store_pair("small", "4x4", "2x2");
    store_pair("large", "8x8", "2x2");

    bound_with(live.kernel, padding);
    assert_launch(bound_lookup("399x399"), "auto", WGTUNE_REASON_AMBIGUOUS);
    bound_with(live.kernel, (wgtune_bind_options){.allow_padding = CL_TRUE, .workload = "large"});
    assert_estimate("399x399", "8x8");
}

static void a_split_is_estimated_for_enqueue_alone(void **state)
{
    const size_t size[] = {70, 50};
    const lookup_call call = {.queue = live.queue, .kernel = live.kernel, .dims = 2, .size = size};
    lookup_events events;

    store_evidence("41x41", "16x8", MODE_SPLIT, 500);
    store_evidence("101x101", "16x8", MODE_SPLIT, 500);
    bound_with(live.kernel, padding);

    assert_no_estimate("70x50");
    assert_int_equal(lookup_enqueue(bound, &call, true, &events), CL_SUCCESS);
    assert_int_equal(events.count, 4);

    clFinish(live.queue);
    for (size_t i = 0; i < events.count; i++)
        clReleaseEvent(events.event[i]);
}

static void nearer_witnesses_decide_a_mode_that_a_far_one_vetoes(void **state)
{
    static const char *const sizes[] = {"301x301", "501x501", "1001x1001"};

    for (size_t i = 0; i < 3; i++) {
        run record = begin("count", sizes[i]);

        sample_add_trial(&record, "4x16", MODE_PADDED, i == 0 ? 2000 : 500, 0);
        sample_add_trial(&record, "4x16", MODE_SPLIT, 600, 0);
        sample_save(BOUND_DB, &record);
    }
    bound_with(live.kernel, padding);

    assert_estimate("701x903", "4x16");
    assert_no_estimate("401x401");
}

static void the_samples_of_a_range_stay_inside_it_and_leave_no_wide_gap(void **state)
{
    static const char *const ranges[][2] = {
        {"512x512", "4096x4096"}, {"1", "281474976710656"}, {"640x480", "3840x2160"},
        {"7x7", "7x7"},           {"8x8x8", "256x256x64"},  {"1024x3", "1024x900"},
    };

    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        shape from = sample_shape(ranges[i][0]);
        shape to = sample_shape(ranges[i][1]);
        shape samples[RANGE_MAX_SAMPLES];
        size_t count = range_samples(samples, from, to);

        assert_true(shape_equal(samples[0], from) && shape_equal(samples[count - 1], to));
        for (size_t at = 1; at < count; at++) {
            assert_true(shape_fits(from, samples[at]) && shape_fits(samples[at], to));
            assert_true(shape_volume(samples[at]) / ESTIMATE_MAX_GAP <=
                        shape_volume(samples[at - 1]));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_size_that_won_on_both_sides_is_estimated_between_them_only,
                               bound_reset),
        cmocka_unit_test_setup(without_padding_the_estimate_must_divide, bound_reset),
        cmocka_unit_test_setup(a_mode_that_was_never_verified_is_never_estimated, bound_reset),
        cmocka_unit_test_setup(a_size_that_lost_or_was_not_measured_on_one_side_is_not_estimated,
                               bound_reset),
        cmocka_unit_test_setup(a_size_that_only_ties_with_the_driver_is_not_estimated, bound_reset),
        cmocka_unit_test_setup(round_sizes_say_nothing_of_the_sizes_beside_them, bound_reset),
        cmocka_unit_test_setup(sizes_far_apart_say_nothing_of_those_between, bound_reset),
        cmocka_unit_test_setup(a_kernel_that_was_ever_wrong_gets_no_estimates, bound_reset),
        cmocka_unit_test_setup(a_failed_size_forbids_estimates_until_it_is_tuned_again,
                               bound_reset),
        cmocka_unit_test_setup(an_estimate_avoids_wasteful_padding, bound_reset),
        cmocka_unit_test_setup(workloads_whose_estimates_disagree_must_be_named, bound_reset),
        cmocka_unit_test_setup(a_split_is_estimated_for_enqueue_alone, bound_reset),
        cmocka_unit_test_setup(nearer_witnesses_decide_a_mode_that_a_far_one_vetoes, bound_reset),
        cmocka_unit_test_setup(the_samples_of_a_range_stay_inside_it_and_leave_no_wide_gap,
                               bound_reset),
    };

    return cmocka_run_group_tests(tests, bound_group_open, bound_group_close);
}
