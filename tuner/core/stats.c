/* Medians, ratios and their intervals, all from order statistics. */
#include "core/stats.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const double TAIL_95 = 0.025;
static const double DEVIATIONS_95 = 1.96;

const char *const speed_verdict_names[VERDICT_COUNT] = {"faster", "slower", "same", "unsure"};

typedef struct {
    uint64_t ns[STATS_MAX_SAMPLES];
    size_t count;
} sorted_samples;

static int compare_times(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;

    return (a > b) - (a < b);
}

/* There is at least one sample. */
static void sort_latest(sorted_samples *out, sample_view samples)
{
    out->count = samples.count < STATS_MAX_SAMPLES ? samples.count : STATS_MAX_SAMPLES;
    memcpy(out->ns, samples.ns + samples.count - out->count, out->count * sizeof *out->ns);
    qsort(out->ns, out->count, sizeof *out->ns, compare_times);
}

static uint64_t median_ns(const sorted_samples *sorted)
{
    uint64_t below = sorted->ns[(sorted->count - 1) / 2];
    uint64_t above = sorted->ns[sorted->count / 2];

    return below + (above - below) / 2;
}

/* How many samples at each end lie outside the median's interval, by the sign test. */
static size_t samples_outside(size_t count)
{
    double chance = ldexp(1, -(int)count);
    double tail = chance;
    size_t outside = 0;

    for (;; outside++) {
        chance *= (double)(count - outside) / (double)(outside + 1);
        tail += chance;
        if (tail > TAIL_95)
            return outside;
    }
}

time_estimate stats_estimate(sample_view samples)
{
    sorted_samples sorted;

    if (samples.count == 0)
        return (time_estimate){0};

    sort_latest(&sorted, samples);
    size_t outside = samples_outside(sorted.count);

    return (time_estimate){median_ns(&sorted), sorted.ns[outside],
                           sorted.ns[sorted.count - 1 - outside]};
}

/* A coarse timer can give 0, which must not divide. */
static double time_ratio(uint64_t top_ns, uint64_t bottom_ns)
{
    return fmax((double)top_ns, 1) / fmax((double)bottom_ns, 1);
}

/* The `rank`th smallest, from 1, of the ratios of every pair. Merging the rows needs no table. */
static double ranked_ratio(const sorted_samples *top, const sorted_samples *bottom, size_t rank)
{
    size_t used[STATS_MAX_SAMPLES] = {0};
    double smallest = 0;

    for (size_t taken = 0; taken < rank; taken++) {
        size_t smallest_row = 0;

        smallest = INFINITY;
        for (size_t row = 0; row < bottom->count; row++) {
            double ratio =
                used[row] < top->count ? time_ratio(top->ns[used[row]], bottom->ns[row]) : INFINITY;

            if (ratio < smallest) {
                smallest = ratio;
                smallest_row = row;
            }
        }
        used[smallest_row]++;
    }
    return smallest;
}

/* The rank of the pair that bounds the Mann-Whitney interval; 0 if there are too few samples. */
static size_t bounding_rank(size_t count, size_t other_count)
{
    double pairs = (double)(count * other_count);
    double deviation = sqrt(pairs * (double)(count + other_count + 1) / 12);

    return (size_t)fmax(0, pairs / 2 - DEVIATIONS_95 * deviation + 0.5);
}

static speed_verdict judge(const speedup *result, double margin)
{
    if (result->low >= 1 / (1 + margin) && result->high <= 1 + margin)
        return VERDICT_SAME;
    if (result->low > 1 && result->ratio > 1 + margin)
        return VERDICT_FASTER;
    if (result->high < 1 && result->ratio < 1 / (1 + margin))
        return VERDICT_SLOWER;
    return VERDICT_UNSURE;
}

speedup stats_speedup(sample_view subject, sample_view other, double margin)
{
    speedup result = {.ratio = 1, .low = 1, .high = 1, .verdict = VERDICT_UNSURE};
    sorted_samples ours;
    sorted_samples theirs;

    if (subject.count == 0 || other.count == 0)
        return result;

    sort_latest(&ours, subject);
    sort_latest(&theirs, other);
    size_t rank = bounding_rank(ours.count, theirs.count);
    bool has_interval = rank > 0;

    if (!has_interval)
        rank = 1;

    /* The ratio is that of the medians shown beside it, so the interval is made to hold it. */
    result.ratio = time_ratio(median_ns(&theirs), median_ns(&ours));
    result.low = fmin(result.ratio, ranked_ratio(&theirs, &ours, rank));
    result.high = fmax(result.ratio, 1 / ranked_ratio(&ours, &theirs, rank));

    if (has_interval)
        result.verdict = judge(&result, margin);
    return result;
}
