/* Chooses the short list from the whole space. */
#include "search/pool.h"

#include "core/random.h"

#include <math.h>
#include <stdlib.h>

/* Chance mixes builds, and a few unlikely sizes, into the plausible ones. */
static const double PENALTY_JITTER = 0.3;

/* In a neighbour's distance, a doubled side counts 1. */
static const double BUILD_DISTANCE = 1.5;
static const double PENALTY_DISTANCE = 2;

/* Keeps the entries with the smallest keys, as a heap with the largest on top. */
typedef struct {
    keyed_candidate *entries;
    size_t capacity;
    size_t count;
} selection;

static void selection_offer(selection *kept, float key, size_t candidate_at)
{
    keyed_candidate *heap = kept->entries;
    size_t at = 0;

    if (kept->count < kept->capacity) {
        for (at = kept->count++; at > 0 && heap[(at - 1) / 2].key < key; at = (at - 1) / 2)
            heap[at] = heap[(at - 1) / 2];
    } else if (key < heap[0].key) {
        for (size_t child = 1; child < kept->count; at = child, child = 2 * at + 1) {
            child += child + 1 < kept->count && heap[child + 1].key > heap[child].key;
            if (heap[child].key <= key)
                break;
            heap[at] = heap[child];
        }
    } else {
        return;
    }
    heap[at] = (keyed_candidate){key, (uint32_t)candidate_at};
}

int pool_open(pool *out, const trait_table *table, const ledger *book, uint64_t seed,
              error_text *error)
{
    const search_space *space = table->space;

    out->table = table;
    out->book = book;
    out->seed = seed;
    out->modes = MODES_ALL;
    out->sketches = calloc(space->candidate_count + 1, sizeof *out->sketches);
    out->listed = calloc(space->candidate_count + 1, sizeof *out->listed);
    out->build_distances = calloc(space->build_count, sizeof *out->build_distances);
    if (!out->sketches || !out->listed || !out->build_distances)
        return error_no_memory(error);

    for (size_t i = 0; i < space->candidate_count; i++) {
        traits of;

        traits_of(&of, table, i);
        out->sketches[i] =
            (sketch){{of.axis[AXIS_X], of.axis[AXIS_Y], of.axis[AXIS_Z]}, of.penalty};
        if (space->candidates[i].mode == MODE_PADDED)
            out->modes = MODES_SINGLE;
    }

    for (size_t i = 0; i < POOL_CENTRES; i++)
        out->centres[i].candidate = SEARCH_NONE;
    return 0;
}

void pool_close(pool *list)
{
    free(list->sketches);
    free(list->listed);
    free(list->build_distances);
}

static bool is_open(const pool *list, size_t candidate_at)
{
    const candidate *what = &list->table->space->candidates[candidate_at];

    return list->book->trial_numbers[candidate_at] == 0 && (list->modes & 1U << what->mode) &&
           !list->book->builds[what->build].broken;
}

/* Exact sizes have places of their own, since padded ones can outnumber them a hundredfold. */
static void choose_plausible(pool *list)
{
    const search_space *space = list->table->space;
    selection any = {list->plausible, POOL_PLAUSIBLE, 0};
    selection unpadded = {list->plausible + POOL_PLAUSIBLE, POOL_UNPADDED, 0};

    for (size_t i = 0; i < space->candidate_count; i++) {
        random_stream chance = {list->seed, i};

        if (!is_open(list, i))
            continue;

        float key = list->sketches[i].penalty +
                    (float)PENALTY_JITTER * logf((float)random_unit(&chance) + 1e-9F);

        selection_offer(&any, key, i);
        if (space->candidates[i].mode == MODE_EXACT)
            selection_offer(&unpadded, key, i);
    }
    list->plausible_count = any.count < POOL_PLAUSIBLE ? any.count : any.count + unpadded.count;
}

static void choose_neighbours(pool *list, size_t slot, size_t centre)
{
    const search_space *space = list->table->space;
    const sketch *middle = &list->sketches[centre];
    selection near = {list->centres[slot].neighbours, POOL_NEIGHBOURS, 0};

    for (uint32_t build = 0; build < space->build_count; build++) {
        list->build_distances[build] =
            traits_build_distance(list->table, build, space->candidates[centre].build);
    }

    for (size_t i = 0; i < space->candidate_count; i++) {
        const sketch *other = &list->sketches[i];
        float key = (float)PENALTY_DISTANCE * fmaxf(other->penalty, middle->penalty) +
                    (float)BUILD_DISTANCE * list->build_distances[space->candidates[i].build];

        for (unsigned dim = 0; dim < SHAPE_MAX_DIMS; dim++)
            key += fabsf(other->log_side[dim] - middle->log_side[dim]);
        if (is_open(list, i))
            selection_offer(&near, key, i);
    }

    list->centres[slot].candidate = centre;
    list->centres[slot].count = near.count;
}

static bool is_among(size_t candidate_at, trial *const *trials, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (trials[i]->candidate == candidate_at)
            return true;
    }
    return false;
}

static bool is_centre(const pool *list, size_t candidate_at)
{
    for (size_t slot = 0; slot < POOL_CENTRES; slot++) {
        if (list->centres[slot].candidate == candidate_at)
            return true;
    }
    return false;
}

/* Finding neighbours is a pass over the space, so a centre keeps its own while it stays fast. */
static void follow_fastest(pool *list)
{
    trial *fastest[POOL_CENTRES];
    /* The driver's choice has no neighbours in size, but its build has. */
    unsigned left_out = list->table->param_axes > 0 ? 0 : 1U << MODE_AUTO;
    size_t count = ledger_fastest(fastest, POOL_CENTRES, list->book, list->modes & ~left_out);

    for (size_t i = 0; i < count; i++) {
        size_t slot = 0;

        if (is_centre(list, fastest[i]->candidate))
            continue;
        while (slot + 1 < POOL_CENTRES && is_among(list->centres[slot].candidate, fastest, count))
            slot++;
        choose_neighbours(list, slot, fastest[i]->candidate);
    }
}

static void list_open_ones(pool *list, const keyed_candidate *entries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t at = entries[i].candidate;
        traits of;

        if (list->listed[at] || !is_open(list, at))
            continue;

        traits_of(&of, list->table, at);
        trait_block_set(&list->blocks[list->count / MODEL_LANES], list->count % MODEL_LANES, &of);
        list->candidates[list->count++] = at;
        list->listed[at] = true;
    }
}

void pool_refresh(pool *list)
{
    size_t open = 0;

    for (; list->count > 0; list->count--)
        list->listed[list->candidates[list->count - 1]] = false;

    for (size_t i = 0; i < list->plausible_count; i++)
        open += is_open(list, list->plausible[i].candidate);
    if (2 * open <= list->plausible_count)
        choose_plausible(list);
    list_open_ones(list, list->plausible, list->plausible_count);

    follow_fastest(list);
    for (size_t slot = 0; slot < POOL_CENTRES; slot++)
        list_open_ones(list, list->centres[slot].neighbours, list->centres[slot].count);
}

static int compare_keys(const void *left, const void *right)
{
    const keyed_candidate *a = left;
    const keyed_candidate *b = right;

    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->candidate > b->candidate) - (a->candidate < b->candidate);
}

keyed_candidate *pool_sweep_order(const pool *list)
{
    const float after_all_others = 1000;
    size_t count = list->table->space->candidate_count;
    keyed_candidate *order = calloc(count + 1, sizeof *order);

    if (!order)
        return NULL;

    for (size_t i = 0; i < count; i++) {
        bool doubtful = traits_doubtful(&list->table->space->candidates[i]);

        order[i].key = list->sketches[i].penalty + (doubtful ? after_all_others : 0);
        order[i].candidate = (uint32_t)i;
    }
    qsort(order, count, sizeof *order, compare_keys);
    return order;
}
