/* The short list that the model is asked about, so that a step costs the same in any space: the
 * most plausible candidates of all, and the neighbours of the fastest so far. */
#ifndef SEARCH_POOL_H
#define SEARCH_POOL_H

#include "search/ledger.h"
#include "search/model.h"

enum {
    POOL_PLAUSIBLE = 640,
    POOL_UNPADDED = 128,
    POOL_NEIGHBOURS = 128,
    POOL_CENTRES = 4,
    POOL_CAPACITY = POOL_PLAUSIBLE + POOL_UNPADDED + POOL_CENTRES * POOL_NEIGHBOURS
};

typedef struct {
    float key;
    uint32_t candidate;
} keyed_candidate;

/* Enough of a candidate's traits to look through a million quickly. */
typedef struct {
    float log_side[SHAPE_MAX_DIMS];
    float penalty;
} sketch;

typedef struct {
    const trait_table *table;
    const ledger *book;
    uint64_t seed;
    unsigned modes; /* splits are left out where they follow padded sizes */
    sketch *sketches;
    float *build_distances;
    bool *listed;

    keyed_candidate plausible[POOL_PLAUSIBLE + POOL_UNPADDED];
    size_t plausible_count;
    struct {
        size_t candidate;
        keyed_candidate neighbours[POOL_NEIGHBOURS];
        size_t count;
    } centres[POOL_CENTRES];

    size_t count;
    uint32_t candidates[POOL_CAPACITY];
    trait_block blocks[POOL_CAPACITY / MODEL_LANES];
} pool;

int pool_open(pool *out, const trait_table *table, const ledger *book, uint64_t seed,
              error_text *error);
void pool_close(pool *list);

/* Lists candidates not yet tried; none if there are no more. */
void pool_refresh(pool *list);

/* Every candidate, the most plausible first, or NULL when memory runs out. Free the result. */
keyed_candidate *pool_sweep_order(const pool *list);

#endif
