/* The record of samples, with running estimates of each trial's level, the noise and the drift. */
#include "search/ledger.h"

#include "core/array.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_COMPILED_TOGETHER = 6 };

/* The noise assumed until repeats show it, and the least that is ever believed. */
static const double USUAL_GPU_NOISE = 0.015;
static const double USUAL_CPU_NOISE = 0.1;
static const double LEAST_NOISE = 0.001;

static const double WILD_STEP = 0.4;

/* A change of the device's speed must exceed this, and so many times the noise. */
static const double LEAST_DRIFT = 0.03;
static const double DRIFT_DEVIATIONS = 2;

static double usual_noise(const ledger *book)
{
    return book->space->device == DEVICE_CPU ? USUAL_CPU_NOISE : USUAL_GPU_NOISE;
}

int ledger_open(ledger *out, const search_space *space, error_text *error)
{
    *out = (ledger){.space = space};
    out->noise = usual_noise(out);
    out->trial_numbers = calloc(space->candidate_count + 1, sizeof *out->trial_numbers);
    out->builds = calloc(space->build_count, sizeof *out->builds);
    out->trials = calloc(space->candidate_count + 1, sizeof *out->trials);
    if (!out->trial_numbers || !out->trials || !out->builds)
        return error_no_memory(error);

    for (size_t build = 0; build < space->build_count; build++)
        out->builds[build].auto_candidate = SEARCH_NONE;
    for (size_t i = 0; i < space->candidate_count; i++) {
        if (space->candidates[i].mode == MODE_AUTO)
            out->builds[space->candidates[i].build].auto_candidate = i;
    }
    return 0;
}

void ledger_close(ledger *book)
{
    for (size_t i = 0; i < book->trial_count; i++) {
        free(book->trials[i].ns);
        free(book->trials[i].levels);
    }
    free(book->trials);
    free(book->builds);
    free(book->trial_numbers);
}

static size_t at_most(size_t count, size_t limit)
{
    return count < limit ? count : limit;
}

/* There are from 1 to STATS_MAX_SAMPLES values. */
static double quantile(const float *values, size_t count, double share)
{
    float sorted[STATS_MAX_SAMPLES] = {0};

    for (size_t i = 0; i < count; i++) {
        size_t at = i;

        for (; at > 0 && sorted[at - 1] > values[i]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = values[i];
    }

    double place = share * (double)(count - 1);
    double below = sorted[(size_t)place];

    return below + (place - floor(place)) * (sorted[(size_t)ceil(place)] - below);
}

static void estimate_level(trial *t, double noise)
{
    size_t count = at_most(t->count, STATS_MAX_SAMPLES);

    t->level = quantile(t->levels + t->count - count, count, 0.5);

    /* Two samples cannot outvote an outlier, but a disturbance only ever slows a launch. */
    if (count == 2)
        t->level = fmin(t->level, fminf(t->levels[0], t->levels[1]) + noise);
}

/* For normal noise, two steps in three are within 1.368 standard deviations. The median step would
 * not do: a coarse timer makes it 0. */
static void note_step(ledger *book, double step)
{
    recent_history *recent = &book->recent;

    recent->steps[recent->step_count++ % LEDGER_NOISE_WINDOW] = (float)fabs(step);

    size_t count = at_most(recent->step_count, LEDGER_NOISE_WINDOW);
    double seen = fmax(quantile(recent->steps, count, 2.0 / 3) / 1.368, LEAST_NOISE);
    double trust = (double)count / (double)(count + 2);

    book->noise = pow(seen, trust) * pow(usual_noise(book), 1 - trust);
}

/* Takes the shift out of every sample since the one that first showed it. */
static void follow_drift(ledger *book, double shift, size_t first_sample_number)
{
    recent_history *recent = &book->recent;
    size_t count = at_most(recent->sample_count - first_sample_number, LEDGER_RECENT_SAMPLES);

    for (size_t number = recent->sample_count - count; number < recent->sample_count; number++) {
        trial *t = &book->trials[recent->samples[number % LEDGER_RECENT_SAMPLES].trial];

        t->levels[recent->samples[number % LEDGER_RECENT_SAMPLES].sample] -= (float)shift;
        estimate_level(t, book->noise);
    }

    book->drift += shift;
    book->drifted = true;
    recent->surprise_count = 0;
}

/* The device has changed speed when several repeats in a row miss their levels on the same side. */
static void note_surprise(ledger *book, double gap)
{
    recent_history *recent = &book->recent;
    size_t at = recent->surprise_count++ % LEDGER_DRIFT_WINDOW;
    double least = fmax(LEAST_DRIFT, DRIFT_DEVIATIONS * book->noise);
    float gaps[LEDGER_DRIFT_WINDOW];

    recent->surprises[at].gap = gap;
    recent->surprises[at].sample_number = recent->sample_count - 1;
    if (recent->surprise_count < LEDGER_DRIFT_WINDOW)
        return;

    for (size_t i = 0; i < LEDGER_DRIFT_WINDOW; i++) {
        gaps[i] = (float)recent->surprises[i].gap;
        if (copysign(1, gap) * gaps[i] < least)
            return;
    }
    follow_drift(book, quantile(gaps, LEDGER_DRIFT_WINDOW, 0.5),
                 recent->surprises[(at + 1) % LEDGER_DRIFT_WINDOW].sample_number);
}

static int add_sample(ledger *book, trial *t, uint64_t time_ns, error_text *error)
{
    recent_history *recent = &book->recent;
    double level = log(fmax((double)time_ns, 1)) - book->drift;
    double level_before = t->level;
    size_t at = t->count;
    size_t level_count = at;

    if (!array_append(t->levels, level_count) || !array_append(t->ns, t->count))
        return error_no_memory(error);

    t->ns[at] = time_ns;
    t->levels[at] = (float)level;
    book->spent_s += (double)time_ns * (at == 0 ? 2e-9 : 1e-9);

    recent->samples[recent->sample_count % LEDGER_RECENT_SAMPLES].trial =
        (size_t)(t - book->trials);
    recent->samples[recent->sample_count++ % LEDGER_RECENT_SAMPLES].sample = at;

    if (at > 0)
        note_step(book, level - t->levels[at - 1]);
    estimate_level(t, book->noise);
    if (at > 1)
        note_surprise(book, level - level_before);
    return 0;
}

static trial *add_trial(ledger *book, size_t candidate_at)
{
    const search_space *space = book->space;
    trial *t = &book->trials[book->trial_count++];

    t->candidate = candidate_at;
    t->what = space->candidates[candidate_at];
    book->trial_numbers[candidate_at] = (uint32_t)book->trial_count;
    book->status_counts[TRIAL_OK]++;

    if (!book->builds[t->what.build].tried)
        book->spent_s += space->new_build_s;
    book->builds[t->what.build].tried = true;
    return t;
}

static void learn_of_build(build_record *build, const trial *t)
{
    size_t volume = shape_volume(t->what.local);
    bool refused = t->status == TRIAL_ILLEGAL || t->status == TRIAL_REFUSED;

    build->works |= t->status == TRIAL_OK;
    build->broken |= t->status == TRIAL_BUILD_FAILED && !build->works;
    if (t->what.mode == MODE_AUTO || volume <= build->ok_volume)
        return;

    if (t->status == TRIAL_OK) {
        build->ok_volume = volume;
        if (volume >= build->refused_volume)
            build->refused_volume = 0;
    } else if (refused && (build->refused_volume == 0 || volume < build->refused_volume)) {
        build->refused_volume = volume;
    }
}

int ledger_record(ledger *book, size_t candidate_at, trial_status status, uint64_t time_ns,
                  error_text *error)
{
    trial *t = ledger_find(book, candidate_at);

    if (!t && status != TRIAL_ILLEGAL && status != TRIAL_REFUSED)
        book->spent_s += book->space->new_size_s / (double)ledger_batch_length(book);
    if (!t)
        t = add_trial(book, candidate_at);
    if (t->status != TRIAL_OK)
        return 0;

    book->status_counts[TRIAL_OK]--;
    book->status_counts[status]++;
    t->status = status;
    learn_of_build(&book->builds[t->what.build], t);

    return status == TRIAL_OK ? add_sample(book, t, time_ns, error) : 0;
}

trial *ledger_find(const ledger *book, size_t candidate_at)
{
    if (candidate_at == SEARCH_NONE || book->trial_numbers[candidate_at] == 0)
        return NULL;
    return &book->trials[book->trial_numbers[candidate_at] - 1];
}

trial *ledger_find_ok(const ledger *book, size_t candidate_at)
{
    trial *t = ledger_find(book, candidate_at);

    return t && t->status == TRIAL_OK ? t : NULL;
}

size_t ledger_fastest(trial **out, size_t limit, const ledger *book, unsigned modes)
{
    size_t count = 0;

    for (size_t i = 0; i < book->trial_count; i++) {
        trial *t = &book->trials[i];

        if (t->status != TRIAL_OK || !(modes & 1U << t->what.mode))
            continue;
        if (count == limit && t->level >= out[count - 1]->level)
            continue;

        size_t at = count < limit ? count++ : count - 1;

        for (; at > 0 && out[at - 1]->level > t->level; at--)
            out[at] = out[at - 1];
        out[at] = t;
    }
    return count;
}

trial *ledger_best(const ledger *book, unsigned modes)
{
    trial *best = NULL;

    ledger_fastest(&best, 1, book, modes);
    return best;
}

double ledger_gap_error(const ledger *book, size_t count, size_t other_count)
{
    return book->noise * sqrt(1 / (double)count + 1 / (double)other_count);
}

double ledger_outlier_share(const ledger *book)
{
    size_t count = at_most(book->recent.step_count, LEDGER_NOISE_WINDOW);
    size_t wild = 0;

    for (size_t i = 0; i < count; i++)
        wild += book->recent.steps[i] > WILD_STEP;
    return (double)wild / (double)(count + 1);
}

double ledger_seconds(const ledger *book, double level)
{
    return exp(level + book->drift) * 1e-9;
}

size_t ledger_batch_length(const ledger *book)
{
    if (book->space->new_size_s <= 0 || book->space->parallel_compiles == 0)
        return 1;
    return at_most(book->space->parallel_compiles, MAX_COMPILED_TOGETHER);
}
