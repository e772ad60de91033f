/* An immutable table from a size to its pick, for each allowance. */
#ifndef LOOKUP_TABLE_H
#define LOOKUP_TABLE_H

#include "lookup/estimate.h"

typedef struct table_entry table_entry;

typedef struct {
    table_entry *entries;
    size_t entry_count;
    uint32_t *slots; /* open addressing; an entry's position plus 1, or 0 */
    size_t slot_mask;
    estimate_set estimates;
    wgtune_reason miss;
} answer_table;

/* `miss` is the reason to give for a size without an answer, as `gathering.reason`. The table keeps
 * nothing of its arguments. It marks their `permitted` answers. Clear it after a failure too. */
int table_make(answer_table *out, result_list *results, const pick_rules *rules,
               wgtune_reason miss);
void table_clear(answer_table *table);

/* Where the match is none, only the reason is set. */
void table_find(pick *out, const answer_table *table, const shape *size, unsigned allowance);

#endif
