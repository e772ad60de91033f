/* Replays T4 files with many seeds, and prints how far each pick is from the best.
 *
 *     search_regret [-s SEEDS] [-f FIRST_SEED] [-e MAX_EVALUATIONS] [-l] [-r] FILE...
 *
 * -l runs the search as `tune` does: with exact and padded sizes told apart, and compiles priced.
 * -r hides the problem size from the search. */
#include "replay/replay.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    uint64_t seeds;
    uint64_t first_seed;
    size_t max_evaluations;
    bool as_live;
    bool hide_range;
} plan;

typedef struct {
    double regret;
    double unpadded_regret;
    double evaluated;
    double launches;
} figures;

static void add_share(figures *sum, figures one, double count)
{
    sum->regret += one.regret / count;
    sum->unpadded_regret += one.unpadded_regret / count;
    sum->evaluated += one.evaluated / count;
    sum->launches += one.launches / count;
}

static void make_live(recording *rec)
{
    bool cpu = rec->space.device == DEVICE_CPU;

    for (size_t i = 0; rec->space.ranges && i < rec->list.count; i++) {
        if (shape_divides(rec->list.candidates[i].local, rec->problem_size))
            rec->list.candidates[i].mode = MODE_EXACT;
    }

    rec->space.new_build_s = cpu ? 0.4 : 0.1;
    rec->space.new_size_s = cpu ? 0.07 : 0;
    rec->space.parallel_compiles = cpu ? 2 : 1;
    rec->space.preferred_items = cpu ? 8 : 32;
}

static double regret(const recording *rec, size_t pick, uint64_t best_ns)
{
    return pick == SEARCH_NONE ? 0 : (double)recording_median_ns(rec, pick) / (double)best_ns - 1;
}

static int replay_seeds(figures *out, const recording *rec, const plan *how, error_text *error)
{
    uint64_t best_ns = recording_best_ns(rec, MODES_ALL);
    uint64_t best_unpadded_ns = recording_best_ns(rec, MODES_UNPADDED);

    for (uint64_t seed = how->first_seed; seed < how->first_seed + how->seeds; seed++) {
        search_settings settings = {
            .effort = EFFORT_NORMAL, .seed = seed, .max_evaluations = how->max_evaluations};
        replay_result found;
        int code = replay_run(&found, rec, &settings, error);

        if (code < 0)
            return code;
        if (found.pick == SEARCH_NONE)
            return error_set(error, WGTUNE_ERROR_RESULT, "a replay found nothing that works");

        figures one = {regret(rec, found.pick, best_ns),
                       regret(rec, found.unpadded_pick, best_unpadded_ns), (double)found.evaluated,
                       (double)found.launches};

        add_share(out, one, (double)how->seeds);
    }
    return 0;
}

static int replay_file(figures *out, const char *path, const plan *how, error_text *error)
{
    recording rec;
    int code = recording_read(&rec, path, error);

    if (how->as_live)
        make_live(&rec);
    if (how->hide_range)
        rec.space.ranges = NULL;
    if (code == 0)
        code = replay_seeds(out, &rec, how, error);

    recording_clear(&rec);
    return code;
}

static void print_row(const char *name, figures row, const plan *how)
{
    printf("%-44s %6.2f%% %11.1f %9.1f", name, 100 * row.regret, row.evaluated, row.launches);
    if (how->as_live)
        printf(" %15.2f%%", 100 * row.unpadded_regret);
    putchar('\n');
}

static bool read_plan(plan *out, int argc, char **argv)
{
    *out = (plan){.seeds = 20};
    for (int option; (option = getopt(argc, argv, "s:f:e:lr")) != -1;) {
        if (option == 's')
            out->seeds = strtoull(optarg, NULL, 10);
        else if (option == 'f')
            out->first_seed = strtoull(optarg, NULL, 10);
        else if (option == 'e')
            out->max_evaluations = strtoull(optarg, NULL, 10);
        else if (option == 'l')
            out->as_live = true;
        else if (option == 'r')
            out->hide_range = true;
        else
            return false;
    }
    return optind < argc && out->seeds > 0;
}

int main(int argc, char **argv)
{
    figures mean = {0};
    error_text error;
    plan how;

    if (!read_plan(&how, argc, argv)) {
        fputs("usage: search_regret [-s SEEDS] [-f FIRST] [-e MAX] [-l] [-r] FILE...\n", stderr);
        return 2;
    }

    printf("%-44s  regret evaluations  launches%s\n", "landscape",
           how.as_live ? "  unpadded regret" : "");
    for (int i = optind; i < argc; i++) {
        figures row = {0};

        if (replay_file(&row, argv[i], &how, &error) < 0) {
            fprintf(stderr, "search_regret: %s\n", error.message);
            return 1;
        }
        print_row(basename(argv[i]), row, &how);
        add_share(&mean, row, argc - optind);
    }

    print_row("mean", mean, &how);
    return 0;
}
