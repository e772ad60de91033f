/* Weighs what was measured at some tuned sizes, to find the launches that are safe between them. */
#ifndef LOOKUP_EVIDENCE_H
#define LOOKUP_EVIDENCE_H

#include "lookup/estimate.h"

/* One tuned size: the builds of one run. */
typedef struct {
    const keyed_result *builds;
    size_t build_count;
    size_t volume;
    const stored_answer *reference; /* what the caller would do without wgtune */
    uint64_t best_ns;
} witness;

/* False if the run cannot serve as evidence. */
bool witness_make(witness *out, const keyed_result *builds, size_t build_count);

/* The work of a launch. A work-item that only finds itself out of bounds counts half.
 * A signed integer converts in one instruction. */
static inline double evidence_work(size_t volume, size_t padded_volume)
{
    return (double)(int64_t)(volume + padded_volume) / 2;
}

typedef struct {
    shape local;
    size_t steps[SHAPE_MAX_DIMS]; /* its sides, with 1 beyond its dimensions */
    double regret;    /* its mean time, less the padding, over that of each witness's best */
    double room;      /* the most that padding may multiply its work by */
    size_t result;    /* as `pick.result` */
    launch_mode mode; /* how it covers a range that it does not divide */
    bool stale;
} proposal;

/* The best few, and the best padded and the best split one if they are not among them. */
enum { PROPOSALS_BEST = 4, PROPOSALS_MAX = PROPOSALS_BEST + 2 };

typedef struct {
    proposal items[PROPOSALS_MAX]; /* by regret */
    size_t count;
} proposal_list;

/* Adds the launches that were checked at every witness, lost to the reference at none, and beat it
 * at some. A list that is not empty gains only padded or split ones, if it has none of that mode.
 */
void evidence_weigh(proposal_list *out, const witness *const *witnesses, size_t count,
                    const pick_rules *rules);

#endif
