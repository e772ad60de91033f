/* Why the best size is the best, as far as one run's measurements show. */
#include "report/findings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Fewer samples than this give a time, but no test of it. */
enum { SAMPLES_TO_JUDGE = 4 };

/* Sizes are compared with one `anchor`, and only within its build. */
typedef struct {
    const note_sink *sink;
    const run *record;
    const run_trial *anchor;
} inquiry;

typedef bool trial_test(const inquiry *about, const run_trial *trial);

short_text findings_cost_text(const run_trial *trial, const run_trial *other)
{
    speedup gain = result_speedup(other, trial);
    short_text ratio = result_ratio_text(result_cost(trial, other));
    size_t samples = trial_samples(trial).count;
    short_text text;

    if (trial_samples(other).count < samples)
        samples = trial_samples(other).count;

    if (gain.verdict == VERDICT_SAME)
        return (short_text){"takes the same time"};

    if (gain.verdict != VERDICT_UNSURE)
        snprintf(text.chars, sizeof text.chars, "takes %.24s as long", ratio.chars);
    else if (samples < SAMPLES_TO_JUDGE)
        snprintf(text.chars, sizeof text.chars, "took %.24s as long in %zu sample%s", ratio.chars,
                 samples, samples == 1 ? "" : "s");
    else
        snprintf(text.chars, sizeof text.chars, "is within the noise (%.24s)", ratio.chars);
    return text;
}

static bool is_comparable(const run_trial *trial, uint32_t build)
{
    return result_is_timed(trial) && result_is_sized(trial) && trial->what.build == build;
}

static int compare_medians(const void *left, const void *right)
{
    const run_trial *a = *(const run_trial *const *)left;
    const run_trial *b = *(const run_trial *const *)right;

    if (a->time.median_ns != b->time.median_ns)
        return a->time.median_ns < b->time.median_ns ? -1 : 1;
    return shape_order(a->what.local, b->what.local);
}

/* Of the other trials that pass the test, the one with `share` of them below it in time. */
static const run_trial *pick(const inquiry *about, trial_test *passes, double share)
{
    const run_trial **passed = calloc(about->record->trial_count + 1, sizeof *passed);
    const run_trial *picked = NULL;
    size_t count = 0;

    for (size_t at = 0; passed && at < about->record->trial_count; at++) {
        const run_trial *trial = &about->record->trials[at];

        if (trial != about->anchor && is_comparable(trial, about->anchor->what.build) &&
            passes(about, trial))
            passed[count++] = trial;
    }

    if (count) {
        qsort(passed, count, sizeof *passed, compare_medians);
        picked = passed[(size_t)(share * (double)count)];
    }
    free(passed);
    return picked;
}

static double volume_ratio(const inquiry *about, const run_trial *trial)
{
    return (double)shape_volume(trial->what.local) /
           (double)shape_volume(about->anchor->what.local);
}

/* By how many doublings the proportions differ from the anchor's. */
static double proportion_doublings(const inquiry *about, const run_trial *trial)
{
    double least = INFINITY;
    double most = 0;

    for (unsigned dim = 0; dim < about->anchor->what.local.dims; dim++) {
        double scale = (double)shape_side(trial->what.local, dim) /
                       (double)shape_side(about->anchor->what.local, dim);

        least = fmin(least, scale);
        most = fmax(most, scale);
    }
    return log2(most / least);
}

static bool differs_in_shape(const inquiry *about, const run_trial *trial)
{
    return fabs(log2(volume_ratio(about, trial))) <= 0.5 && proportion_doublings(about, trial) > 1;
}

static bool differs_in_volume(const inquiry *about, const run_trial *trial)
{
    double doublings = fabs(log2(volume_ratio(about, trial)));

    return doublings >= 1 && doublings <= 2 && proportion_doublings(about, trial) <= 1;
}

/* Whether `worse` loses clearly, and more than twice what `lesser` does. A sample or two can be far
 * off, so they must lose by more. */
static bool costs_far_more(const inquiry *about, const run_trial *worse, const run_trial *lesser)
{
    const time_estimate *anchor = &about->anchor->time;
    double least_cost = (double)worse->time.low_ns / (double)anchor->high_ns;
    double lesser_cost = result_cost(lesser, about->anchor);
    double clear_cost = trial_samples(worse).count < SAMPLES_TO_JUDGE ? 2 : 1.25;

    return least_cost > clear_cost && least_cost - 1 > 2 * (lesser_cost - 1);
}

static void note_shape_and_volume(const inquiry *about)
{
    /* Among thousands of sizes the very slowest would be a stray sample. */
    const double slow_share = 0.9;
    const run_trial *reshaped = pick(about, differs_in_shape, slow_share);
    const run_trial *resized = pick(about, differs_in_volume, slow_share);
    short_text anchor = shape_text(about->anchor->what.local);

    if (reshaped)
        note(about->sink, "shape", "%s, with about as many work-items as %s, %s",
             shape_text(reshaped->what.local).chars, anchor.chars,
             findings_cost_text(reshaped, about->anchor).chars);
    if (resized)
        note(about->sink, "volume", "%s, with %.2gx the work-items of %s%s, %s",
             shape_text(resized->what.local).chars, volume_ratio(about, resized), anchor.chars,
             resized->what.local.dims > 1 ? " in like proportions" : "",
             findings_cost_text(resized, about->anchor).chars);
    if (!reshaped || !resized || about->record->busy)
        return;

    if (costs_far_more(about, reshaped, resized))
        note(about->sink, "", "so here shape matters more than volume");
    else if (costs_far_more(about, resized, reshaped))
        note(about->sink, "", "so here volume matters more than shape");
}

static void note_swapped_axes(const inquiry *about)
{
    shape local = about->anchor->what.local;
    shape swapped = {local.dims, {local.side[1], local.side[0], local.side[2]}};

    if (local.dims < 2 || shape_equal(local, swapped))
        return;

    const run_trial *trial = result_find(about->record, about->anchor->what.build, swapped);
    if (result_is_timed(trial))
        note(about->sink, "axes", "%s, which is %s with x and y swapped, %s",
             shape_text(swapped).chars, shape_text(local).chars,
             findings_cost_text(trial, about->anchor).chars);
}

static size_t idle_lanes(const inquiry *about, const run_trial *trial)
{
    size_t lanes = about->record->preferred_items;

    return (lanes - shape_volume(trial->what.local) % lanes) % lanes;
}

/* Of a like volume only, or a tiny group would pass for the cost of an idle lane. */
static bool differs_in_filling(const inquiry *about, const run_trial *trial)
{
    return fabs(log2(volume_ratio(about, trial))) <= 1 &&
           (idle_lanes(about, trial) == 0) != (idle_lanes(about, about->anchor) == 0);
}

static void note_warps(const inquiry *about)
{
    size_t lanes = about->record->preferred_items;

    if (about->record->device.kind != DEVICE_GPU || lanes < 2)
        return;

    const run_trial *other = pick(about, differs_in_filling, 0);
    short_text anchor = shape_text(about->anchor->what.local);
    size_t idle = idle_lanes(about, about->anchor);

    if (other && idle)
        note(
            about->sink, "warps",
            "%s leaves %zu of the %zu lanes of its last warp idle; the fastest like size with full "
            "warps, %s, %s",
            anchor.chars, idle, lanes, shape_text(other->what.local).chars,
            findings_cost_text(other, about->anchor).chars);
    else if (other)
        note(about->sink, "warps",
             "%s fills whole warps of %zu; the fastest like size that does not, %s, %s",
             anchor.chars, lanes, shape_text(other->what.local).chars,
             findings_cost_text(other, about->anchor).chars);
}

static void note_padding(const note_sink *sink, const result *found)
{
    const run_trial *best = found->best;

    if (best->what.mode != MODE_PADDED)
        return;

    size_t launched = shape_volume(shape_round_up(best->range, best->what.local));
    double idle_percent = 100 * (1 - (double)shape_volume(best->range) / (double)launched);

    if (result_is_timed(found->unpadded))
        note(sink, "padding", "%.2g%% of the work-items are padding; the best without, %s, %s",
             idle_percent, shape_text(found->unpadded->what.local).chars,
             findings_cost_text(found->unpadded, best).chars);
    else
        note(sink, "padding", "%.2g%% of the work-items are padding", idle_percent);
}

static void note_copy_bandwidth(const note_sink *sink, const result *found)
{
    double copy_bytes_per_s = (double)found->record->copy_bytes_per_s;
    double bytes_per_s = result_bytes_per_s(found);

    if (bytes_per_s > 0 && copy_bytes_per_s > 0)
        note(sink, "memory", "the best reaches %.0f%% of the %s that a buffer copy does here",
             100 * bytes_per_s / copy_bytes_per_s, result_rate_text(copy_bytes_per_s).chars);
}

/* The best launch, or where that is the driver's unknown choice, the fastest size beside it. */
static const run_trial *find_anchor(const result *found)
{
    const run_trial *anchor = NULL;

    for (size_t at = 0; at < found->record->trial_count; at++) {
        const run_trial *trial = &found->record->trials[at];

        if (is_comparable(trial, found->best->what.build) && result_outranks(found, trial, anchor))
            anchor = trial;
    }
    return anchor;
}

void findings_notes(const note_sink *sink, const result *found)
{
    if (!found->best)
        return;

    inquiry about = {sink, found->record, find_anchor(found)};
    if (about.anchor && about.anchor != found->best)
        note(sink, "sizes", "%s, the fastest explicit size, %s",
             shape_text(about.anchor->what.local).chars,
             findings_cost_text(about.anchor, found->best).chars);
    if (about.anchor) {
        note_swapped_axes(&about);
        note_shape_and_volume(&about);
        note_warps(&about);
    }
    note_padding(sink, found);
    note_copy_bandwidth(sink, found);
}
