/* Lists a simulated kernel's candidates, and answers the search's requests with noisy times. */
#include "tests/support/simulation.h"

#include "core/array.h"
#include "core/random.h"

#include <math.h>
#include <stdlib.h>

static void *must(void *memory)
{
    if (!memory)
        abort();
    return memory;
}

static void add_candidate(simulation *sim, uint32_t build, launch_mode mode, shape local)
{
    if (sim->plan.modes & 1U << mode) {
        *(candidate *)must(array_append(sim->candidates, sim->space.candidate_count)) =
            (candidate){build, mode, local};
    }
}

static void add_build(simulation *sim, uint32_t build)
{
    shape range = sim->plan.range;
    size_t most = sim->plan.max_items;

    add_candidate(sim, build, MODE_AUTO, SHAPE_AUTO);
    for (size_t x = 1; x <= most; x++) {
        for (size_t y = 1; y <= (range.dims > 1 ? most / x : 1); y++) {
            for (size_t z = 1; z <= (range.dims > 2 ? most / x / y : 1); z++) {
                shape local = shape_of(range.dims, (size_t[]){x, y, z});
                bool divides = shape_divides(local, range);

                add_candidate(sim, build, divides ? MODE_EXACT : MODE_PADDED, local);
                if (!divides)
                    add_candidate(sim, build, MODE_SPLIT, local);
            }
        }
    }
}

void simulation_open(simulation *out, simulation_plan plan)
{
    size_t builds = (size_t)1 << 2 * plan.param_count;
    bool cpu = plan.device == DEVICE_CPU;

    *out = (simulation){.plan = plan};
    out->params = must(calloc(builds * plan.param_count + 1, sizeof *out->params));
    out->ranges = must(calloc(builds, sizeof *out->ranges));

    for (uint32_t build = 0; build < builds; build++) {
        add_build(out, build);
        out->ranges[build] = plan.range;
        for (size_t param = 0; param < plan.param_count; param++)
            out->params[build * plan.param_count + param] = build >> 2 * param & 3;
    }

    out->space = (search_space){
        .candidates = out->candidates,
        .candidate_count = out->space.candidate_count,
        .baseline = plan.modes & 1U << MODE_AUTO ? 0 : SEARCH_NONE,
        .build_count = builds,
        .param_count = plan.param_count,
        .params = out->params,
        .ranges = out->ranges,
        .device = plan.device,
        .preferred_items = cpu ? 8 : 32,
        .compute_units = cpu ? 2 : 64,
        .new_build_s = cpu ? 0.4 : 0.1,
        .new_size_s = cpu ? 0.07 : 0,
        .parallel_compiles = cpu ? 2 : 1,
    };
}

void simulation_close(simulation *sim)
{
    search_close(sim->search);
    free(sim->launch_counts);
    free(sim->candidates);
    free(sim->params);
    free(sim->ranges);
}

void simulation_start(simulation *sim, search_settings settings)
{
    search_close(sim->search);
    free(sim->launch_counts);
    sim->launch_counts = must(calloc(sim->space.candidate_count + 1, sizeof *sim->launch_counts));
    sim->launches = 0;
    sim->elapsed_s = 0;

    if (search_open(&sim->search, &sim->space, &settings, NULL) < 0)
        abort();
}

static double normal(random_stream *random)
{
    double radius = sqrt(-2 * log(1 - random_unit(random)));

    return radius * cos(2 * M_PI * random_unit(random));
}

static double student_t3(random_stream *random)
{
    double squares = 0;

    for (int i = 0; i < 3; i++)
        squares += pow(normal(random), 2);
    return fmax(fmin(normal(random) / sqrt(squares / 3), 25), -25);
}

static void launch(simulation *sim, size_t at, uint64_t seed)
{
    const simulation_plan *plan = &sim->plan;
    random_stream random = {.seed = random_at(seed, sim->launches)};
    candidate what = sim->candidates[at];
    trial_status status = plan->status ? plan->status(what, sim->launch_counts[at]) : TRIAL_OK;
    double ns = plan->true_ns(what) * exp(plan->noise * student_t3(&random));

    if (plan->slowdown)
        ns *= plan->slowdown(sim->launches);
    if (sim->launch_counts[at]++ == 0)
        sim->elapsed_s += sim->space.new_size_s / sim->space.parallel_compiles + ns * 1e-9;
    sim->elapsed_s += ns * 1e-9;
    sim->launches++;

    if (search_tell(sim->search, at, status, (uint64_t)ns, NULL) < 0)
        abort();
}

bool simulation_step(simulation *sim, uint64_t seed)
{
    search_request requests[SEARCH_MAX_BATCH];
    size_t count = search_next(sim->search, requests, sim->elapsed_s);

    for (size_t i = 0; i < count; i++)
        launch(sim, requests[i].candidate, seed);
    return count > 0;
}

void simulation_run(simulation *sim, search_settings settings)
{
    simulation_start(sim, settings);
    while (simulation_step(sim, settings.seed))
        continue;
    search_report(&sim->result, sim->search);
}

const search_trial *simulation_winner(const simulation *sim, unsigned modes)
{
    return search_winner(&sim->result, &sim->space, modes);
}
