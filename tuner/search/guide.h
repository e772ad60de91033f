/* Says which candidate not yet tried is most likely to beat the best so far, for what it costs. */
#ifndef SEARCH_GUIDE_H
#define SEARCH_GUIDE_H

#include "search/pool.h"

typedef struct {
    const ledger *book;
    trait_table table;
    pool list;
    model speed;   /* of the trials that ran */
    model failure; /* of all trials: 1 for a failure, 0 otherwise */
    double best_level;
    double zoom;
    bool taken[POOL_CAPACITY];
    float mean[POOL_CAPACITY];
    float deviation[POOL_CAPACITY];
    float success[POOL_CAPACITY];
    bool stale; /* the models have points that the forecasts lack */
} guide;

typedef struct {
    size_t candidate; /* SEARCH_NONE if there is none */
    double gain;      /* the expected gain, as a gap between levels */
    size_t place;     /* in the pool */
} suggestion;

/* `out` starts zeroed. */
int guide_open(guide *out, const ledger *book, uint64_t seed, error_text *error);
void guide_close(guide *g);

/* Learns from the ledger. Comes before each batch of suggestions. */
void guide_update(guide *g);

/* The best bet to beat the fastest trial of these modes. */
suggestion guide_suggest(guide *g, unsigned modes, bool allow_new_build);

/* Notes that the suggestion will be measured, so that the next one lies elsewhere. */
void guide_accept(guide *g, suggestion accepted);

#endif
