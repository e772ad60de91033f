/* Medians, ratios and how sure they are. Intervals are at 95% and assume no distribution. */
#ifndef CORE_STATS_H
#define CORE_STATS_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t median_ns;
    uint64_t low_ns;
    uint64_t high_ns;
} time_estimate;

typedef struct {
    const uint64_t *ns;
    size_t count;
} sample_view;

/* No more samples than this, the latest, enter a statistic, so that none needs to allocate. */
enum { STATS_MAX_SAMPLES = 128 };

/* Zeroed for no samples. With too few for an interval, the interval is their range. */
time_estimate stats_estimate(sample_view samples);

typedef enum {
    VERDICT_FASTER,
    VERDICT_SLOWER,
    VERDICT_SAME, /* the whole interval lies within the margin of 1 */
    VERDICT_UNSURE,
    VERDICT_COUNT
} speed_verdict;

extern const char *const speed_verdict_names[VERDICT_COUNT];

/* How many times faster the subject is than the other; below 1 it is slower. */
typedef struct {
    double ratio;
    double low;
    double high;
    speed_verdict verdict;
} speedup;

/* `margin` is the relative difference too small to matter, such as 0.01. With too few samples for
 * an interval (it takes 4 and 4, or 3 and 5), it spans every pair and the verdict is unsure. */
speedup stats_speedup(sample_view subject, sample_view other, double margin);

#endif
