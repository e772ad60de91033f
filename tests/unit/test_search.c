/* The search, on simulated kernels. */
#include "tests/support/unit.h"

#include "tests/support/simulation.h"

#include <math.h>

static const search_settings NORMAL = {.effort = EFFORT_NORMAL, .seed = 1};

/* Fastest at 8x32, where it takes 1 ms; the driver's choice takes 3. */
static double bowl_ns(candidate what)
{
    double across = log2((double)shape_side(what.local, 0) / 8);
    double volume = log2((double)shape_volume(what.local) / 256);
    double ragged = shape_volume(what.local) % 32 ? 0.1 : 0;

    if (what.mode == MODE_AUTO)
        return 3e6;
    return 1e6 * (1 + 0.15 * across * across + 0.05 * volume * volume + ragged);
}

static double flat_ns(candidate what)
{
    return 1e6;
}

static simulation_plan bowl(void)
{
    return (simulation_plan){.range = {2, {1024, 1024}},
                             .max_items = 1024,
                             .modes = MODES_SINGLE,
                             .device = DEVICE_GPU,
                             .true_ns = bowl_ns,
                             .noise = 0.005};
}

static simulation sim;

static int close_simulation(void **state)
{
    simulation_close(&sim);
    sim = (simulation){0};
    return 0;
}

static void run_plan(simulation_plan plan, search_settings settings)
{
    simulation_open(&sim, plan);
    simulation_run(&sim, settings);
}

static candidate candidate_of(const search_trial *trial)
{
    assert_non_null(trial);
    return trial ? sim.candidates[trial->candidate] : (candidate){0};
}

static candidate winner(unsigned modes)
{
    return candidate_of(simulation_winner(&sim, modes));
}

static size_t count_with_status(trial_status status)
{
    size_t count = 0;

    for (size_t i = 0; i < sim.result.trial_count; i++)
        count += sim.result.trials[i].status == status;
    return count;
}

static void the_winner_is_near_the_best_and_confirmed_against_the_baseline(void **state)
{
    run_plan(bowl(), NORMAL);
    const search_trial *best = simulation_winner(&sim, MODES_ALL);
    const search_trial *baseline = &sim.result.trials[0];

    assert_true(bowl_ns(candidate_of(best)) < 1.01e6);
    assert_int_equal(sim.result.stop, STOP_CONVERGED);
    assert_in_range(sim.result.trial_count, 14, 62);
    assert_int_equal(baseline->candidate, sim.space.baseline);
    assert_true(baseline->rank > 1 && !baseline->tied && !best->tied);
    assert_true(best->fresh_count >= 5 && baseline->fresh_count >= 3);
    assert_false(sim.result.drifted || sim.result.busy);
}

static void one_and_three_dimensions_are_searched_too(void **state)
{
    const shape ranges[] = {{1, {1 << 20}}, {3, {128, 128, 128}}};

    for (size_t i = 0; i < 2; i++) {
        simulation_plan plan = bowl();
        double least_ns = INFINITY;

        plan.range = ranges[i];
        simulation_close(&sim);
        run_plan(plan, NORMAL);
        for (size_t at = 0; at < sim.space.candidate_count; at++)
            least_ns = fmin(least_ns, bowl_ns(sim.candidates[at]));
        assert_true(bowl_ns(winner(MODES_ALL)) < 1.1 * least_ns);
    }
}

static void a_cpu_gets_few_sizes_and_few_launches(void **state)
{
    simulation_plan plan = bowl();

    plan.device = DEVICE_CPU;
    plan.max_items = 4096;
    plan.noise = 0.08;
    run_plan(plan, NORMAL);

    assert_in_range(sim.result.trial_count, 14, 26);
    assert_in_range(sim.launches, 30, 110);
    assert_true(bowl_ns(winner(MODES_ALL)) < 1.25e6);
}

static void a_flat_landscape_stops_early_and_keeps_the_baseline(void **state)
{
    simulation_plan plan = bowl();

    plan.true_ns = flat_ns;
    plan.noise = 0.002;
    run_plan(plan, NORMAL);

    assert_int_equal(sim.result.stop, STOP_FLAT);
    assert_in_range(sim.result.trial_count, 5, 16);
    assert_int_equal(winner(MODES_ALL).mode, MODE_AUTO);
    assert_true(sim.result.trials[1].tied);
}

static double steady_slowing(size_t launch)
{
    return 1 + 0.004 * (double)launch;
}

static void noise_and_drift_seldom_make_a_false_winner(void **state)
{
    simulation_plan plan = bowl();
    unsigned false_wins = 0;

    plan.max_items = 64;
    plan.true_ns = flat_ns;
    plan.noise = 0.2;
    plan.slowdown = steady_slowing;
    simulation_open(&sim, plan);

    for (uint64_t seed = 0; seed < 60; seed++) {
        simulation_run(&sim, (search_settings){.effort = EFFORT_NORMAL, .seed = seed});
        false_wins += winner(MODES_ALL).mode != MODE_AUTO;
    }
    assert_in_range(false_wins, 0, 3);
    assert_true(sim.result.busy);
}

static double sudden_throttling(size_t launch)
{
    return launch < 8 ? 1 : 1.6;
}

static void a_device_that_throttles_is_noticed_and_misleads_nobody(void **state)
{
    simulation_plan plan = bowl();

    plan.slowdown = sudden_throttling;
    run_plan(plan, NORMAL);

    assert_true(sim.result.drifted);
    assert_true(bowl_ns(winner(MODES_ALL)) < 1.02e6);
}

static double dear_split_ns(candidate what)
{
    return bowl_ns(what) * (what.mode == MODE_SPLIT ? 1.2 : 1);
}

static void each_mode_has_a_winner_of_its_own(void **state)
{
    simulation_plan plan = bowl();

    plan.range = (shape){2, {1010, 1010}};
    plan.modes = MODES_ALL;
    plan.true_ns = dear_split_ns;
    run_plan(plan, NORMAL);

    assert_int_equal(winner(MODES_ALL).mode, MODE_PADDED);
    assert_string_equal(shape_text(winner(MODES_UNPADDED).local).chars, "10x10");
    assert_true(dear_split_ns(winner(1U << MODE_SPLIT)) < 1.25e6);
}

static void without_padding_a_prime_range_is_split(void **state)
{
    simulation_plan plan = bowl();

    plan.range = (shape){2, {4099, 4099}};
    plan.modes = MODES_UNPADDED | 1U << MODE_SPLIT;
    run_plan(plan, NORMAL);

    assert_true(bowl_ns(winner(MODES_ALL)) < 1.02e6);
    assert_int_equal(winner(MODES_SINGLE).mode, MODE_AUTO);
}

static double any_size_ns(candidate what)
{
    return what.mode == MODE_AUTO ? 2e6 : what.mode == MODE_EXACT ? 1.004e6 : 1e6;
}

static void a_tie_goes_to_the_same_exact_size_on_every_run(void **state)
{
    simulation_plan plan = bowl();

    plan.range = (shape){2, {1920, 1080}};
    plan.modes = MODES_ALL;
    plan.true_ns = any_size_ns;
    plan.noise = 0.0005;
    run_plan(plan, NORMAL);
    candidate first = winner(MODES_ALL);

    assert_int_equal(first.mode, MODE_EXACT);
    for (uint64_t noise_seed = 2; noise_seed < 6; noise_seed++) {
        simulation_start(&sim, NORMAL);
        while (simulation_step(&sim, noise_seed))
            continue;
        search_report(&sim.result, sim.search);
        assert_true(shape_equal(winner(MODES_ALL).local, first.local));
    }
}

/* Build 9 is the best, and in odd builds the driver's choice is as good as any size. */
static double params_ns(candidate what)
{
    double cost = 1 + 0.3 * fabs((what.build & 3) - 1.0) + 0.2 * fabs((what.build >> 2) - 2.0);

    return cost * (what.mode == MODE_AUTO && what.build % 2 ? 1e6 : bowl_ns(what));
}

static void no_size_ranks_ahead_of_its_builds_auto_unless_it_is_faster(void **state)
{
    simulation_plan plan = bowl();
    const search_trial *first_of_build[16] = {0};

    plan.modes = MODES_UNPADDED;
    plan.param_count = 2;
    plan.true_ns = params_ns;
    run_plan(plan, NORMAL);
    assert_int_equal(winner(MODES_ALL).build, 9);

    for (size_t i = 0; i < sim.result.trial_count; i++) {
        const search_trial *trial = &sim.result.trials[i];
        const search_trial **first = &first_of_build[candidate_of(trial).build];

        if (trial->rank && (!*first || trial->rank < (*first)->rank))
            *first = trial;
    }
    for (size_t i = 0; i < sim.result.trial_count; i++) {
        uint32_t build = candidate_of(&sim.result.trials[i]).build;

        assert_true(candidate_of(first_of_build[build]).mode == MODE_AUTO || build % 2 == 0);
    }
}

static void limits_still_give_a_confirmed_winner(void **state)
{
    simulation_open(&sim, bowl());

    for (size_t limit = 1; limit < 8; limit++) {
        simulation_run(&sim, (search_settings){EFFORT_NORMAL, .max_evaluations = limit});
        assert_int_equal(sim.result.trial_count, limit);
        assert_int_equal(sim.result.stop, STOP_EVALUATION_LIMIT);
        assert_true(simulation_winner(&sim, MODES_ALL)->fresh_count >= 5);
    }

    simulation_run(&sim, (search_settings){EFFORT_EXHAUSTIVE, .time_limit_s = 0.5});
    assert_int_equal(sim.result.stop, STOP_TIME_LIMIT);
    assert_true(sim.elapsed_s > 0.4 && sim.elapsed_s < 0.55);
    assert_true(bowl_ns(winner(MODES_ALL)) < 1.02e6);
}

static void exhaustive_measures_everything_and_the_doubtful_last(void **state)
{
    simulation_plan plan = bowl();

    plan.max_items = 128;
    run_plan(plan, (search_settings){.effort = EFFORT_EXHAUSTIVE});

    assert_int_equal(sim.result.stop, STOP_EXHAUSTED);
    assert_int_equal(sim.result.trial_count, sim.space.candidate_count);
    for (size_t i = 1; i < sim.result.trial_count * 9 / 10; i++)
        assert_true(shape_volume(candidate_of(&sim.result.trials[i]).local) > 4);
}

static trial_status always_crashes(candidate what, size_t earlier_launches)
{
    return TRIAL_CRASHED;
}

static void a_kernel_that_never_works_fails_quickly(void **state)
{
    simulation_plan plan = bowl();

    plan.status = always_crashes;
    run_plan(plan, NORMAL);

    assert_int_equal(sim.result.stop, STOP_FAILED);
    assert_in_range(sim.launches, 6, 8);
    assert_null(simulation_winner(&sim, MODES_ALL));
}

static trial_status refused_above_48(candidate what, size_t earlier_launches)
{
    return what.mode == MODE_AUTO || shape_volume(what.local) > 48 ? TRIAL_REFUSED : TRIAL_OK;
}

static void refusals_teach_a_limit_and_do_not_end_the_search(void **state)
{
    simulation_plan plan = bowl();

    plan.status = refused_above_48;
    run_plan(plan, NORMAL);

    assert_true(bowl_ns(winner(MODES_ALL)) < 1.46e6);
    assert_in_range(count_with_status(TRIAL_REFUSED), 2, 25);
}

static trial_status right_in_one_warp(candidate what, size_t earlier_launches)
{
    return what.mode == MODE_AUTO || shape_volume(what.local) > 32 ? TRIAL_WRONG_OUTPUT : TRIAL_OK;
}

static void a_kernel_that_assumes_one_warp_still_gets_its_best_size(void **state)
{
    simulation_plan plan = bowl();

    plan.status = right_in_one_warp;
    run_plan(plan, NORMAL);
    assert_string_equal(shape_text(winner(MODES_ALL).local).chars, "8x4");
}

static trial_status right_at_powers_of_two(candidate what, size_t earlier_launches)
{
    size_t volume = shape_volume(what.local);

    return volume & (volume - 1) ? TRIAL_WRONG_OUTPUT : TRIAL_OK;
}

static void a_kernel_that_assumes_powers_of_two_wastes_few_tries(void **state)
{
    simulation_plan plan = bowl();

    plan.status = right_at_powers_of_two;
    run_plan(plan, NORMAL);

    assert_string_equal(shape_text(winner(MODES_ALL).local).chars, "8x32");
    assert_in_range(count_with_status(TRIAL_WRONG_OUTPUT), 0, 15);
}

static trial_status overruns_when_padded(candidate what, size_t earlier_launches)
{
    return what.mode == MODE_PADDED ? TRIAL_OUT_OF_BOUNDS : TRIAL_OK;
}

static void a_kernel_without_bounds_checks_still_gets_its_best_exact_size(void **state)
{
    simulation_plan plan = bowl();

    plan.range = (shape){2, {1000, 1000}};
    plan.status = overruns_when_padded;
    run_plan(plan, NORMAL);

    assert_true(bowl_ns(winner(MODES_ALL)) < 1.05e6);
    assert_in_range(count_with_status(TRIAL_OUT_OF_BOUNDS), 1, 10);
}

static trial_status best_crashes_late(candidate what, size_t earlier_launches)
{
    bool confirming = search_progress(sim.search) >= 0.9;

    return bowl_ns(what) == 1e6 && confirming ? TRIAL_CRASHED : TRIAL_OK;
}

static void a_winner_that_crashes_while_being_confirmed_is_replaced(void **state)
{
    simulation_plan plan = bowl();

    plan.status = best_crashes_late;
    run_plan(plan, NORMAL);

    assert_int_equal(count_with_status(TRIAL_CRASHED), 1);
    assert_true(bowl_ns(winner(MODES_ALL)) > 1e6 && bowl_ns(winner(MODES_ALL)) < 1.03e6);
    assert_true(simulation_winner(&sim, MODES_ALL)->fresh_count >= 5);
}

static void hints_come_first_and_can_be_confirmed(void **state)
{
    const size_t hints[] = {700, 5000};

    run_plan(bowl(), (search_settings){.hints = hints, .hint_count = 2, .confirm_hints = true});

    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(sim.result.trials[1 + i].candidate, hints[i]);
        assert_true(sim.result.trials[1 + i].fresh_count >= 3);
    }
}

static void a_resumed_search_does_not_start_again(void **state)
{
    simulation before;
    double progress = 0;

    simulation_open(&before, bowl());
    simulation_start(&before, NORMAL);
    for (int step = 0; step < 20; step++)
        assert_true(simulation_step(&before, 1));
    search_report(&before.result, before.search);
    assert_int_equal(before.result.stop, STOP_UNFINISHED);

    simulation_open(&sim, bowl());
    simulation_start(&sim, NORMAL);
    for (size_t i = 0; i < before.result.trial_count; i++) {
        const search_trial *trial = &before.result.trials[i];

        assert_int_equal(
            search_restore(sim.search, trial->candidate, trial->status, trial->samples, NULL), 0);
    }
    while (simulation_step(&sim, 1)) {
        assert_true(search_progress(sim.search) >= progress);
        progress = search_progress(sim.search);
    }
    search_report(&sim.result, sim.search);

    for (size_t i = 0; i < before.result.trial_count; i++) {
        size_t at = before.result.trials[i].candidate;

        assert_true(sim.launch_counts[at] == 0 || at == 0 || bowl_ns(sim.candidates[at]) < 1.1e6);
    }
    assert_true(bowl_ns(winner(MODES_ALL)) < 1.01e6 && search_progress(sim.search) == 1);
    simulation_close(&before);
}

static void a_search_whose_requests_go_unanswered_ends(void **state)
{
    search_request requests[SEARCH_MAX_BATCH];
    unsigned batches = 0;

    simulation_open(&sim, bowl());
    simulation_start(&sim, NORMAL);
    for (int step = 0; step < 6; step++)
        simulation_step(&sim, 1);
    while (search_next(sim.search, requests, 1) > 0)
        assert_in_range(++batches, 1, 20);

    search_report(&sim.result, sim.search);
    assert_int_equal(winner(MODES_ALL).mode, MODE_AUTO);
}

static void a_space_of_one_candidate_or_none_is_no_trouble(void **state)
{
    simulation_open(&sim, bowl());

    sim.space.candidate_count = 1;
    simulation_run(&sim, NORMAL);
    assert_int_equal(sim.result.stop, STOP_EXHAUSTED);
    assert_int_equal(sim.result.trials[0].rank, 1);

    sim.space.candidate_count = 0;
    sim.space.baseline = SEARCH_NONE;
    simulation_run(&sim, NORMAL);
    assert_int_equal(sim.result.stop, STOP_FAILED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_winner_is_near_the_best_and_confirmed_against_the_baseline,
                                  close_simulation),
        cmocka_unit_test_teardown(one_and_three_dimensions_are_searched_too, close_simulation),
        cmocka_unit_test_teardown(a_cpu_gets_few_sizes_and_few_launches, close_simulation),
        cmocka_unit_test_teardown(a_flat_landscape_stops_early_and_keeps_the_baseline,
                                  close_simulation),
        cmocka_unit_test_teardown(noise_and_drift_seldom_make_a_false_winner, close_simulation),
        cmocka_unit_test_teardown(a_device_that_throttles_is_noticed_and_misleads_nobody,
                                  close_simulation),
        cmocka_unit_test_teardown(each_mode_has_a_winner_of_its_own, close_simulation),
        cmocka_unit_test_teardown(without_padding_a_prime_range_is_split, close_simulation),
        cmocka_unit_test_teardown(a_tie_goes_to_the_same_exact_size_on_every_run, close_simulation),
        cmocka_unit_test_teardown(no_size_ranks_ahead_of_its_builds_auto_unless_it_is_faster,
                                  close_simulation),
        cmocka_unit_test_teardown(limits_still_give_a_confirmed_winner, close_simulation),
        cmocka_unit_test_teardown(exhaustive_measures_everything_and_the_doubtful_last,
                                  close_simulation),
        cmocka_unit_test_teardown(a_kernel_that_never_works_fails_quickly, close_simulation),
        cmocka_unit_test_teardown(refusals_teach_a_limit_and_do_not_end_the_search,
                                  close_simulation),
        cmocka_unit_test_teardown(a_kernel_that_assumes_one_warp_still_gets_its_best_size,
                                  close_simulation),
        cmocka_unit_test_teardown(a_kernel_that_assumes_powers_of_two_wastes_few_tries,
                                  close_simulation),
        cmocka_unit_test_teardown(a_winner_that_crashes_while_being_confirmed_is_replaced,
                                  close_simulation),
        cmocka_unit_test_teardown(a_kernel_without_bounds_checks_still_gets_its_best_exact_size,
                                  close_simulation),
        cmocka_unit_test_teardown(hints_come_first_and_can_be_confirmed, close_simulation),
        cmocka_unit_test_teardown(a_resumed_search_does_not_start_again, close_simulation),
        cmocka_unit_test_teardown(a_search_whose_requests_go_unanswered_ends, close_simulation),
        cmocka_unit_test_teardown(a_space_of_one_candidate_or_none_is_no_trouble, close_simulation),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
