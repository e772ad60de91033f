/* On simulated kernels: how often the search claims a false win, and what its own work costs. */
#include "tests/support/simulation.h"

#include <math.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

enum { FLAT_RUNS = 1000 };

static double flat_ns(candidate what)
{
    (void)what;
    return 2e6;
}

/* A slow swing of 15% either way, on top of steady slowing. */
static double drifting(size_t launch)
{
    return (1 + 0.15 * sin((double)launch / 15)) * (1 + 0.002 * (double)launch);
}

/* A ripple keeps the search from converging early, so that it does all the work it may. */
static double rough_bowl_ns(candidate what)
{
    double width = (double)shape_side(what.local, 0);
    double volume = (double)shape_volume(what.local);
    double ripple = 0.05 * sin(volume + width + what.build);

    return 1e5 * (1 + 0.05 * pow(log2(width / 16), 2) + 0.02 * pow(log2(volume / 256), 2) + ripple);
}

static void print_false_wins(device_kind device)
{
    simulation sim;
    unsigned false_wins = 0;

    simulation_open(&sim, (simulation_plan){.range = {2, {1920, 1080}},
                                            .max_items = 256,
                                            .modes = MODES_ALL,
                                            .device = device,
                                            .true_ns = flat_ns,
                                            .noise = 0.2,
                                            .slowdown = drifting});

    for (uint64_t seed = 0; seed < FLAT_RUNS; seed++) {
        simulation_run(&sim, (search_settings){.effort = EFFORT_NORMAL, .seed = seed});
        false_wins += simulation_winner(&sim, MODES_ALL)->candidate != sim.space.baseline;
    }

    printf("flat %s, 20%% heavy-tailed noise, drift: \"faster than auto\" in %.1f%% of %d runs\n",
           device_kind_names[device], 100.0 * false_wins / FLAT_RUNS, FLAT_RUNS);
    simulation_close(&sim);
}

/* Memory is the peak of the whole process, with the list of candidates, so sizes must ascend. */
static void print_own_cost(device_kind device, size_t param_count, size_t max_items)
{
    simulation sim;
    struct rusage usage;

    simulation_open(&sim, (simulation_plan){.range = {2, {2048, 2048}},
                                            .max_items = max_items,
                                            .modes = MODES_SINGLE,
                                            .param_count = param_count,
                                            .device = device,
                                            .true_ns = rough_bowl_ns,
                                            .noise = 0.01});

    clock_t start = clock();
    simulation_run(&sim, (search_settings){.effort = EFFORT_NORMAL});
    double work_ms = 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC;

    getrusage(RUSAGE_SELF, &usage);
    printf("%s, %zu candidates in %zu builds, %zu evaluated: %.0f ms, %.0f MB\n",
           device_kind_names[device], sim.space.candidate_count, sim.space.build_count,
           sim.result.trial_count, work_ms, (double)usage.ru_maxrss * 1024 / 1e6);
    simulation_close(&sim);
}

int main(void)
{
    print_own_cost(DEVICE_CPU, 0, 4096);
    print_own_cost(DEVICE_GPU, 0, 4096);
    print_own_cost(DEVICE_GPU, 4, 600);

    print_false_wins(DEVICE_CPU);
    print_false_wins(DEVICE_GPU);
    return 0;
}
