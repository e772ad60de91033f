/* Bayesian optimisation: expected improvement, weighed by cost and by the chance of running.
 *
 * The model sees scores, not levels. A score is the logarithm of the gap to the best, which
 * stretches the few percent that decide the search and squeezes the cliffs that do not. */
#include "search/guide.h"

#include "core/array.h"

#include <math.h>
#include <string.h>

enum { REFITS_EACH_STEP = 10, LEAST_POINTS_TO_REFIT = 6, TRIALS_BEFORE_DOUBTFUL = 10 };

/* The gap at which scores turn from linear to logarithmic: a share of the median gap, plus noise.
 */
static const double ZOOM_SHARE = 0.3;
static const double ZOOM_NOISE = 2;
static const double LEAST_ZOOM = 0.02;

/* The score expected of a candidate with no flaws. */
static const double USUAL_SCORE = 1;

/* How much dearer than a new size a new build may count. */
static const double MAX_BUILD_COST = 2;

/* What kernels most often rely on to be right at all. */
static const unsigned FATAL_FLAWS[] = {FLAW_INEXACT, FLAW_ODD_WIDTH, FLAW_ODD_VOLUME};

/* Expected gains span many orders of magnitude, so the chance of running must too. */
static const double FAILURE_AVERSION = 3;
static const double SUCCESS_ABOVE_REFUSAL = 1e-3;

int guide_open(guide *out, const ledger *book, uint64_t seed, error_text *error)
{
    int code = traits_open(&out->table, book->space, error);

    if (code < 0)
        return code;

    out->book = book;
    model_start(&out->speed, &out->table);
    model_start(&out->failure, &out->table);
    for (size_t i = 0; i < COUNT_OF(FATAL_FLAWS); i++)
        out->failure.flaw_variance[FATAL_FLAWS[i]] = 1;

    return pool_open(&out->list, &out->table, book, seed, error);
}

void guide_close(guide *g)
{
    pool_close(&g->list);
    traits_close(&g->table);
}

static double score_of(const guide *g, double level)
{
    return log1p(fmax(level - g->best_level, 0) / g->zoom);
}

static void learn_speed(guide *g)
{
    const ledger *book = g->book;
    trial *fastest[MODEL_MAX_POINTS];
    size_t count = ledger_fastest(fastest, MODEL_MAX_POINTS - MODEL_LANES, book, g->list.modes);

    g->best_level = count ? fastest[0]->level : 0;
    g->zoom = LEAST_ZOOM + ZOOM_NOISE * book->noise;
    if (count > 0)
        g->zoom += ZOOM_SHARE * (fastest[count / 2]->level - g->best_level);

    model_clear(&g->speed);
    for (size_t i = 0; i < count; i++) {
        const trial *t = fastest[i];
        double noise = book->noise / (t->level - g->best_level + g->zoom);
        traits of;

        traits_of(&of, &g->table, t->candidate);
        model_add(&g->speed, &of, score_of(g, t->level) - USUAL_SCORE - of.penalty,
                  noise * noise / (double)t->count);
    }
    model_fit(&g->speed, count < LEAST_POINTS_TO_REFIT ? 0 : REFITS_EACH_STEP);
}

/* A model of its own, since a size that fails says nothing about its neighbours' speed. */
static void learn_failures(guide *g)
{
    const ledger *book = g->book;

    model_clear(&g->failure);
    if (book->status_counts[TRIAL_OK] == book->trial_count)
        return;

    for (size_t i = book->trial_count; i-- > 0 && g->failure.count < MODEL_MAX_POINTS;) {
        traits of;

        traits_of(&of, &g->table, book->trials[i].candidate);
        model_add(&g->failure, &of, book->trials[i].status != TRIAL_OK, 0);
    }
    model_fit(&g->failure, 0);
}

static double normal_below(double z)
{
    return erfc(-z / M_SQRT2) / 2;
}

static void forecast_success(guide *g)
{
    for (size_t first = 0; first < g->list.count; first += MODEL_LANES) {
        forecast_block failure;

        model_forecast(&failure, &g->failure, &g->list.blocks[first / MODEL_LANES]);
        for (size_t lane = 0; lane < MODEL_LANES; lane++) {
            double z = 2 * (0.5 - failure.mean[lane]) / failure.deviation[lane];

            g->success[first + lane] =
                g->failure.count ? (float)fmax(pow(normal_below(z), FAILURE_AVERSION), 1e-12) : 1;
        }
    }
}

static void forecast_speed(guide *g)
{
    for (size_t first = 0; first < g->list.count; first += MODEL_LANES) {
        forecast_block speed;

        model_forecast(&speed, &g->speed, &g->list.blocks[first / MODEL_LANES]);
        memcpy(&g->mean[first], speed.mean, sizeof speed.mean);
        memcpy(&g->deviation[first], speed.deviation, sizeof speed.deviation);
    }
}

void guide_update(guide *g)
{
    pool_refresh(&g->list);
    memset(g->taken, 0, sizeof g->taken);

    learn_speed(g);
    learn_failures(g);
    forecast_speed(g);
    forecast_success(g);
    g->stale = false;
}

static double expected_improvement(double improvement, double deviation)
{
    double z = fmax(improvement / deviation, -30);

    return deviation * (z * normal_below(z) + exp(-z * z / 2) / sqrt(2 * M_PI));
}

/* The part of a candidate's uncertainty that a launch or two would clear up. Without this, noise
 * sends the search to the best size's nearest neighbours, which it cannot tell apart. */
static double resolvable(const guide *g, double deviation)
{
    double noise = g->book->noise / g->zoom;

    return deviation * deviation / sqrt(deviation * deviation + noise * noise);
}

static double new_build_cost(const guide *g)
{
    const search_space *space = g->book->space;
    double size_s = space->new_size_s + 3 * ledger_seconds(g->book, g->best_level);

    return fmin(sqrt(1 + space->new_build_s / size_s), MAX_BUILD_COST);
}

static double chance_of_running(const guide *g, size_t place)
{
    const candidate *what = &g->book->space->candidates[g->list.candidates[place]];
    size_t refused_volume = g->book->builds[what->build].refused_volume;
    bool too_large = refused_volume && shape_volume(what->local) >= refused_volume;

    return g->success[place] * (too_large ? SUCCESS_ABOVE_REFUSAL : 1);
}

/* While no size works, the usual cause is a limit on the volume, so a new volume is the best bet.
 */
static double worth_as_a_probe(const guide *g, size_t at)
{
    double volume = (double)shape_volume(g->book->space->candidates[at].local);
    double nearest = INFINITY;

    for (size_t i = 0; i < g->failure.count; i++) {
        if (g->failure.points[i].axis[AXIS_AUTO] == 0)
            nearest = fmin(nearest, fabs(log2(volume) - g->failure.points[i].axis[AXIS_VOLUME]));
    }
    return pow(0.1 + fmin(nearest, 3), 2) * expf(-g->list.sketches[at].penalty);
}

suggestion guide_suggest(guide *g, unsigned modes, bool allow_new_build)
{
    const trial *best = ledger_best(g->book, modes & g->list.modes);
    double to_beat = best ? score_of(g, best->level) : 3 * USUAL_SCORE;
    double gap_per_score = g->zoom * exp(best ? to_beat : 0);
    double build_cost = new_build_cost(g);
    bool probing = g->failure.count > 1 && !ledger_best(g->book, MODES_ALL & ~(1U << MODE_AUTO));
    suggestion chosen = {.candidate = SEARCH_NONE};
    double chosen_worth = -1;

    if (g->stale) {
        model_fit(&g->speed, 0);
        forecast_speed(g);
        g->stale = false;
    }

    for (size_t place = 0; place < g->list.count; place++) {
        size_t at = g->list.candidates[place];
        const candidate *what = &g->book->space->candidates[at];
        bool new_build = !g->book->builds[what->build].tried;

        if (g->taken[place] || !(modes & 1U << what->mode) || (new_build && !allow_new_build))
            continue;

        double score = USUAL_SCORE + g->list.sketches[at].penalty + g->mean[place];
        double hope =
            probing ? worth_as_a_probe(g, at)
                    : expected_improvement(to_beat - score, resolvable(g, g->deviation[place]));
        double gain = hope * chance_of_running(g, place) * gap_per_score;
        bool too_early = g->book->trial_count < TRIALS_BEFORE_DOUBTFUL && traits_doubtful(what);
        double worth = too_early ? 0 : gain / (new_build ? build_cost : 1);

        if (worth > chosen_worth) {
            chosen = (suggestion){at, worth > 0 ? gain : 0, place};
            chosen_worth = worth;
        }
    }
    return chosen;
}

void guide_accept(guide *g, suggestion accepted)
{
    traits of;

    traits_of(&of, &g->table, accepted.candidate);
    model_add(&g->speed, &of, g->mean[accepted.place], 0);
    g->taken[accepted.place] = true;
    g->stale = true;
}
