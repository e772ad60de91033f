/* A made-up kernel and device for the search to work on, in tests and benchmarks. */
#ifndef TESTS_SIMULATION_H
#define TESTS_SIMULATION_H

#include "search/search.h"

typedef struct {
    shape range;
    size_t max_items;
    unsigned modes;     /* with MODE_AUTO, the first build's auto candidate is the baseline */
    size_t param_count; /* each with the values 0 to 3, so that there are 4^count builds */
    device_kind device; /* a CPU has PoCL's compile times */

    double (*true_ns)(candidate what);
    trial_status (*status)(candidate what, size_t earlier_launches); /* NULL: always ok */
    double noise; /* the scale of Student's t with 3 degrees of freedom, on the logarithm */
    double (*slowdown)(size_t launch); /* NULL: a steady device */
} simulation_plan;

typedef struct {
    simulation_plan plan;
    search_space space;
    candidate *candidates;
    double *params;
    shape *ranges;

    search *search;
    search_result result;
    size_t *launch_counts; /* of each candidate */
    size_t launches;
    double elapsed_s; /* simulated */
} simulation;

/* These abort when memory runs out. */
void simulation_open(simulation *out, simulation_plan plan);
void simulation_close(simulation *sim);

/* `simulation_run` is a start and then steps until one returns false. */
void simulation_start(simulation *sim, search_settings settings);
bool simulation_step(simulation *sim, uint64_t seed);
void simulation_run(simulation *sim, search_settings settings);

/* The best-ranked trial with one of `modes`, or NULL. */
const search_trial *simulation_winner(const simulation *sim, unsigned modes);

#endif
