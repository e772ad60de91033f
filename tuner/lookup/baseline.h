/* The build and the launch that a profile's name gets at a size without an answer. */
#ifndef LOOKUP_BASELINE_H
#define LOOKUP_BASELINE_H

#include "lookup/caller.h"

/* A launch that was checked at some tuned size. Both pointers are NULL if there is none. */
typedef struct {
    const stored_result *result;
    const stored_answer *answer;
    size_t defines_length; /* of the start of its defines that holds at the size sought */
} baseline;

/* The profile's baseline; or the best single launch, where that failed or the rules exclude it.
 * `table_make` must have marked the results. */
baseline baseline_find(const result_list *results, const pick_rules *rules, shape size);

/* As `fallback_pick`. The global size is all 0 if the range is not the problem size. */
void baseline_pick(pick *out, const baseline *base, const wgtune_bind_options *options,
                   const pick_rules *rules, shape size);

#endif
