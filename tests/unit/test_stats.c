/* Medians, speed-ups and their intervals. */
#include "tests/support/unit.h"

#include "core/array.h"
#include "core/random.h"
#include "core/stats.h"

#define SAMPLES(...)                                                                               \
    ((sample_view){(const uint64_t[]){__VA_ARGS__}, COUNT_OF(((uint64_t[]){__VA_ARGS__}))})

static void few_samples_give_their_range(void **state)
{
    time_estimate time = stats_estimate(SAMPLES(40, 10, 20, 900));

    assert_int_equal(time.median_ns, 30);
    assert_int_equal(time.low_ns, 10);
    assert_int_equal(time.high_ns, 900);
    assert_int_equal(stats_estimate((sample_view){0}).median_ns, 0);
}

static void nine_samples_leave_an_outlier_out_of_the_interval(void **state)
{
    time_estimate time = stats_estimate(SAMPLES(1, 2, 3, 4, 5, 6, 7, 8, 900));

    assert_int_equal(time.low_ns, 2);
    assert_int_equal(time.high_ns, 8);
}

static void only_the_latest_samples_count(void **state)
{
    uint64_t ns[3 * STATS_MAX_SAMPLES];

    for (size_t i = 0; i < COUNT_OF(ns); i++)
        ns[i] = i < COUNT_OF(ns) - STATS_MAX_SAMPLES ? 1000 : 7;
    assert_int_equal(stats_estimate((sample_view){ns, COUNT_OF(ns)}).high_ns, 7);
}

static void a_comparison_ends_as_faster_slower_same_or_unsure(void **state)
{
    sample_view fast = SAMPLES(1000, 1001, 1002, 1003, 1004);
    sample_view slow = SAMPLES(2000, 2004, 2100);
    sample_view noisy = SAMPLES(500, 900, 1100, 3000);

    assert_int_equal(stats_speedup(fast, slow, 0.01).verdict, VERDICT_FASTER);
    assert_float_equal(stats_speedup(fast, slow, 0.01).ratio, 2, 1e-6);
    assert_int_equal(stats_speedup(slow, fast, 0.01).verdict, VERDICT_SLOWER);
    assert_int_equal(stats_speedup(fast, fast, 0.01).verdict, VERDICT_SAME);
    assert_int_equal(stats_speedup(fast, noisy, 0.01).verdict, VERDICT_UNSURE);
    assert_int_equal(stats_speedup(SAMPLES(1), SAMPLES(1000), 0.01).verdict, VERDICT_UNSURE);
}

static void the_speedup_interval_holds_the_truth_95_times_in_100(void **state)
{
    random_stream random = {.seed = 1};
    unsigned misses = 0;

    for (unsigned trial = 0; trial < 2000; trial++) {
        uint64_t ns[2][12];

        for (size_t i = 0; i < 24; i++)
            ns[i % 2][i / 2] = (uint64_t)((double)(1 + i % 2) * 1e6 / (1 - random_unit(&random)));

        speedup gain = stats_speedup((sample_view){ns[0], 12}, (sample_view){ns[1], 12}, 0);

        misses += gain.low > 2 || gain.high < 2;
    }
    assert_in_range(misses, 50, 115);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(few_samples_give_their_range),
        cmocka_unit_test(nine_samples_leave_an_outlier_out_of_the_interval),
        cmocka_unit_test(only_the_latest_samples_count),
        cmocka_unit_test(a_comparison_ends_as_faster_slower_same_or_unsure),
        cmocka_unit_test(the_speedup_interval_holds_the_truth_95_times_in_100),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
