/* Decides the exact answers once, and finds them by hashing. */
#include "lookup/table.h"

#include "core/array.h"

#include <stdlib.h>

struct table_entry {
    shape key;
    pick picks[ALLOWANCE_COUNT];
};

static int by_key_then_workload(const void *first, const void *second)
{
    const keyed_result *a = first;
    const keyed_result *b = second;
    int order = shape_order(a->key, b->key);

    if (order == 0)
        order = results_workload_order(a->result, b->result);
    return order ? order : results_age_order(a->result, b->result);
}

/* The first rank that the caller may have, over the builds of the run that `group` starts with. */
static pick pick_of_run(const keyed_result *group, const keyed_result *end, const pick_rules *rules,
                        unsigned allowance)
{
    const keyed_result *owner = NULL;
    const stored_answer *best = NULL;

    for (const keyed_result *at = group;
         at < end && identity_equal(at->result->run, group->result->run); at++) {
        for (size_t i = 0; i < at->result->answer_count; i++) {
            const stored_answer *answer = &at->result->answers[i];

            if (answer->rank > 0 && (!best || answer->rank < best->rank) && answer->permitted &&
                mode_is_allowed(answer->mode, allowance)) {
                owner = at;
                best = answer;
            }
        }
    }

    if (!best)
        return (pick){.reason = WGTUNE_REASON_NOT_ALLOWED};
    return (pick){
        .local = best->local,
        .global =
            best->mode == MODE_PADDED ? shape_round_up(best->range, best->local) : best->range,
        .mode = best->mode,
        .match = WGTUNE_MATCH_EXACT,
        .stale = rules_stale(rules, owner->result),
        .lookup_only = owner->result->lookup_only,
        .result = owner->position,
    };
}

static bool picks_agree(const pick *a, const pick *b, const result_list *results)
{
    if (a->match == WGTUNE_MATCH_NONE || b->match == WGTUNE_MATCH_NONE)
        return a->match == b->match;

    return a->mode == b->mode && shape_equal(a->local, b->local) &&
           shape_equal(a->global, b->global) &&
           identity_equal(results->items[a->result].build.id, results->items[b->result].build.id);
}

/* The first database that knows the size answers, if its workloads agree. */
static pick pick_of_group(const keyed_result *group, const keyed_result *end,
                          const result_list *results, const pick_rules *rules, unsigned allowance)
{
    pick chosen = pick_of_run(group, end, rules, allowance);

    for (const keyed_result *at = group + 1;
         at < end && at->result->database == group->result->database; at++) {
        if (results_workload_order(at->result, at[-1].result) == 0)
            continue;

        pick other = pick_of_run(at, end, rules, allowance);

        if (!picks_agree(&chosen, &other, results))
            return (pick){.reason = WGTUNE_REASON_AMBIGUOUS};
        chosen.stale |= other.stale;
        chosen.lookup_only |= other.lookup_only;
    }
    return chosen;
}

static size_t hash_of(const shape *key)
{
    uint64_t bits = 0;

    for (unsigned d = 0; d < key->dims; d++) {
        bits = (bits + key->side[d]) * 0x9e3779b97f4a7c15U;
        bits ^= bits >> 32;
    }
    return (size_t)bits;
}

static int make_entries(answer_table *table, const keyed_result *keyed, size_t count,
                        const result_list *results, const pick_rules *rules)
{
    size_t slot_count = 4;

    /* The table is sparse, since a collision costs a mispredicted branch. */
    while (slot_count < 32 * count)
        slot_count *= 2;

    table->slot_mask = slot_count - 1;
    table->slots = calloc(slot_count, sizeof *table->slots);
    table->entries = calloc(count + 1, sizeof *table->entries);
    if (!table->slots || !table->entries)
        return WGTUNE_ERROR_MEMORY;

    for (const keyed_result *group = keyed, *end = keyed; group < keyed + count; group = end) {
        table_entry *entry = &table->entries[table->entry_count++];
        size_t slot = hash_of(&group->key) & table->slot_mask;

        while (end < keyed + count && shape_equal(end->key, group->key))
            end++;

        entry->key = group->key;
        for (unsigned allowance = 0; allowance < ALLOWANCE_COUNT; allowance++)
            entry->picks[allowance] = pick_of_group(group, end, results, rules, allowance);

        while (table->slots[slot])
            slot = (slot + 1) & table->slot_mask;
        table->slots[slot] = (uint32_t)table->entry_count;
    }
    return 0;
}

int table_make(answer_table *out, result_list *results, const pick_rules *rules, wgtune_reason miss)
{
    keyed_result *keyed = calloc(results->count + 1, sizeof *keyed);
    size_t count = 0;

    *out = (answer_table){.miss = miss};
    if (!keyed)
        return WGTUNE_ERROR_MEMORY;

    for (size_t i = 0; i < results->count; i++) {
        const stored_result *result = &results->items[i];

        if (!rules_admit(rules, result))
            continue;

        keyed[count++] = (keyed_result){rules_key(rules, result), result, i};
        for (size_t at = 0; at < result->answer_count; at++)
            result->answers[at].permitted = rules_permit(rules, result, &result->answers[at]);
    }
    if (count > 0 && miss == WGTUNE_REASON_NOT_TUNED)
        out->miss = WGTUNE_REASON_OTHER_SIZE;

    qsort(keyed, count, sizeof *keyed, by_key_then_workload);
    int code = make_entries(out, keyed, count, results, rules);

    if (code == 0)
        code = estimates_make(&out->estimates, keyed, count, rules);

    free(keyed);
    return code;
}

void table_clear(answer_table *table)
{
    free(table->entries);
    free(table->slots);
    estimates_clear(&table->estimates);
    *table = (answer_table){0};
}

/* `shape_equal` copies its arguments, which shows in a lookup's time. */
static bool is_entry_for(const table_entry *entry, const shape *size)
{
    bool same = entry->key.dims == size->dims;

    for (unsigned d = 0; d < size->dims; d++)
        same &= entry->key.side[d] == size->side[d];
    return same;
}

void table_find(pick *out, const answer_table *table, const shape *size, unsigned allowance)
{
    size_t slot = hash_of(size) & table->slot_mask;

    for (; table->slots[slot]; slot = (slot + 1) & table->slot_mask) {
        const table_entry *entry = &table->entries[table->slots[slot] - 1];

        if (is_entry_for(entry, size)) {
            *out = entry->picks[allowance];
            return;
        }
    }

    out->match = WGTUNE_MATCH_NONE;
    out->reason = table->miss;
    estimates_find(out, &table->estimates, size, allowance);
}
