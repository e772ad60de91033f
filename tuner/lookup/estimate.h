/* Answers for sizes that were not tuned, where the tuned sizes on both sides support one.
 * docs/library.md states the policy. */
#ifndef LOOKUP_ESTIMATE_H
#define LOOKUP_ESTIMATE_H

#include "lookup/pick.h"

/* A size whose sides are all multiples of this is round. Rows of such a length meet in a cache's
 * sets, so what is fast at a round size says little of the size next to it. */
enum { ESTIMATE_ROUND_SIDE = 128 };

/* Tuned sizes whose volumes differ by more than this say nothing of those between them. */
enum { ESTIMATE_MAX_GAP = 16 };

typedef struct {
    shape key; /* `rules_key` */
    const stored_result *result;
    size_t position; /* as `pick.result` */
} keyed_result;

typedef struct estimate_family estimate_family;

typedef struct {
    estimate_family *families;
    size_t count;
} estimate_set;

/* Reorders `results`. Clear `out` after a failure too. */
int estimates_make(estimate_set *out, keyed_result *results, size_t count, const pick_rules *rules);
void estimates_clear(estimate_set *set);

/* Changes `out`, whose match is none, only if something speaks for the size. */
void estimates_find(pick *out, const estimate_set *set, const shape *size, unsigned allowance);

#endif
