/* Tunes a range of sizes, and then times the estimates for random untuned sizes beside the driver's
 * choice and the result of tuning each size.
 * Usage: estimates FOLDER PROFILE FROM TO [COUNT], where FOLDER takes two scratch databases. */
#include "core/random.h"
#include "lookup/named.h"
#include "tune/contest.h"
#include "tune/range.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ESTIMATE, TUNED, DRIVER, CONTESTANTS, DEFAULT_COUNT = 50 };

#define TOLERATED_LOSS 0.10

typedef struct {
    profile *profile;
    shape from;
    shape to;
    size_t device;
    tuner ranged;
    tuner each;
    wgtune_db *estimates;

    size_t count;
    size_t estimated_count;
    size_t slower_count;
    double log_over_tuned;
    double log_over_driver;
    double worst_over_driver;
} experiment;

static error_text error;

static void require(int code)
{
    if (code < 0) {
        fprintf(stderr, "estimates: %s\n", error.message);
        exit(1);
    }
}

static shape random_size(const experiment *e, random_stream *stream)
{
    shape size = e->from;

    for (unsigned d = 0; d < size.dims; d++)
        size.side[d] += random_below(stream, e->to.side[d] - e->from.side[d] + 1);
    return size;
}

static shape estimate_for(experiment *e, shape size)
{
    const wgtune_bind_options options = {.allow_padding = CL_TRUE};
    const named_request request = {
        .name = e->profile->name,
        .device = &worker_devices(e->each.worker)->items[e->device].info,
        .size = size,
        .options = &options,
    };
    named_answer answer;

    require(named_find(&answer, e->estimates, &request));

    const wgtune_launch *launch = &answer.build->launch;
    shape local = shape_of(launch->dims, launch->local[0] ? launch->local : NULL);

    e->estimated_count += launch->match == WGTUNE_MATCH_ESTIMATED;
    wgtune_free_build(answer.build);
    return local;
}

static shape tuned_for(const experiment *e, shape size)
{
    tune_request request = {.profile = e->profile, .device = e->device, .size = size};
    run record;
    bool measured = false;

    require(tune_workload(&record, &measured, &e->each, &request, &error));

    shape local = run_winner(&record, MODES_SINGLE)->what.local;

    run_clear(&record);
    return local;
}

/* Fresh, interleaved samples. Equal sizes share theirs, so that they differ by no noise. */
static void race(sample_view out[CONTESTANTS], contestant all[CONTESTANTS], const experiment *e,
                 shape size, const shape locals[CONTESTANTS])
{
    worker_job job = {e->profile, size, e->device, DEVICE_NONE, .will_launch = true};
    workload load;
    size_t place[CONTESTANTS] = {0};
    size_t count = 0;

    for (size_t i = 0; i < CONTESTANTS; i++) {
        while (place[i] < count && !shape_equal(all[place[i]].what.local, locals[i]))
            place[i]++;
        if (place[i] == count)
            all[count++] = (contestant){.what.local = locals[i]};
    }

    require(workload_open(&load, e->each.worker, job, NULL, &error));
    require(contest_run(all, count, &load, NULL, &error));
    workload_close(&load);

    for (size_t i = 0; i < CONTESTANTS; i++) {
        if (all[place[i]].status != TRIAL_OK)
            require(error_set(&error, WGTUNE_ERROR_RESULT, "%s at %s: %s",
                              shape_text(locals[i]).chars, shape_text(size).chars,
                              all[place[i]].reason));
        out[i] = contestant_samples(&all[place[i]]);
    }
}

static void try_size(experiment *e, shape size)
{
    const shape locals[CONTESTANTS] = {estimate_for(e, size), tuned_for(e, size), SHAPE_AUTO};
    contestant all[CONTESTANTS];
    sample_view samples[CONTESTANTS];

    race(samples, all, e, size, locals);

    double estimate_ns = (double)stats_estimate(samples[ESTIMATE]).median_ns;
    double over_tuned = estimate_ns / (double)stats_estimate(samples[TUNED]).median_ns;
    double over_driver = estimate_ns / (double)stats_estimate(samples[DRIVER]).median_ns;
    bool slower = stats_speedup(samples[DRIVER], samples[ESTIMATE], 0).low > 1 + TOLERATED_LOSS;

    e->count++;
    e->slower_count += slower;
    e->log_over_tuned += log(over_tuned);
    e->log_over_driver += log(over_driver);
    e->worst_over_driver = fmax(e->worst_over_driver, over_driver);

    printf("%-12s %-9s %-9s %10.3f %11.3f%s\n", shape_text(size).chars,
           shape_text(locals[ESTIMATE]).chars, shape_text(locals[TUNED]).chars, over_tuned,
           over_driver, slower ? "  slower" : "");
    fflush(stdout);
}

static void open_tuner(tuner *out, worker *w, const char *path)
{
    *out = (tuner){.worker = w, .reference_device = DEVICE_NONE, .effort = EFFORT_NORMAL};
    remove(path);
    require(store_open(&out->db, path, STORE_WRITE, &error));
}

static void set_up(experiment *e, char **argv)
{
    worker *w = NULL;

    require(profile_load(&e->profile, argv[2], NULL, 0, &error));
    require(shape_parse(&e->from, argv[3], &error));
    require(shape_parse(&e->to, argv[4], &error));
    if (e->from.dims != e->to.dims || !shape_fits(e->from, e->to) || chdir(argv[1]) != 0)
        require(error_set(&error, WGTUNE_ERROR_INPUT, "the range or the folder is not valid"));

    require(worker_open(&w, 0, &error));
    require(devices_choose_one(&e->device, worker_devices(w), NULL, &error));
    open_tuner(&e->ranged, w, "ranged.db");
    open_tuner(&e->each, w, "each.db");
    require(wgtune_open(&e->estimates, "ranged.db"));
}

int main(int argc, char **argv)
{
    static range_outcome outcome;
    experiment e = {0};
    random_stream stream = {.seed = 1};
    long count = argc == 6 ? strtol(argv[5], NULL, 10) : DEFAULT_COUNT;

    if (argc < 5 || argc > 6 || count < 1) {
        fputs("usage: estimates FOLDER PROFILE FROM TO [COUNT]\n", stderr);
        return 2;
    }

    set_up(&e, argv);
    require(range_tune(&outcome, &e.ranged, e.profile, e.device, e.from, e.to, &error));
    printf("%s from %s to %s on %s: %zu sizes tuned\n", e.profile->name, argv[3], argv[4],
           worker_devices(e.each.worker)->items[e.device].info.name, outcome.count);
    range_clear(&outcome);

    printf("%-12s %-9s %-9s %10s %11s\n", "size", "estimate", "tuned", "over tuned", "over driver");
    for (long i = 0; i < count; i++)
        try_size(&e, random_size(&e, &stream));

    printf("%s: %zu of %zu estimated; geometric mean %.3f of the tuned time and %.3f of the "
           "driver's;\nworst %.2f of the driver's; %zu over 10%% slower than it beyond noise\n",
           e.profile->name, e.estimated_count, e.count, exp(e.log_over_tuned / (double)e.count),
           exp(e.log_over_driver / (double)e.count), e.worst_over_driver, e.slower_count);

    wgtune_close(e.estimates);
    store_close(e.ranged.db);
    store_close(e.each.db);
    worker_close(e.each.worker);
    profile_free(e.profile);
    return 0;
}
