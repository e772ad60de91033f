/* Divides the tuned sizes of each workload into spans of volume, and finds a size's span. */
#include "lookup/estimate.h"

#include "core/array.h"
#include "lookup/evidence.h"

#include <float.h>
#include <stdlib.h>

/* A size with both round and plain sides takes evidence from sizes of every kind. */
typedef enum { KIND_PLAIN, KIND_ROUND, KIND_MIXED, KIND_COUNT } size_kind;

/* The most witnesses on either side of a span. */
enum { REACH = 3 };

typedef struct {
    size_t from_volume;
    size_t to_volume;
    proposal_list *proposals; /* apart, so that the search for a span stays in the cache */
} span;

/* One workload at all its sizes of one number of dimensions. */
struct estimate_family {
    size_t database;
    shape least; /* side by side, over its tuned sizes */
    shape most;
    span *spans[KIND_COUNT]; /* by volume */
    size_t span_count[KIND_COUNT];
};

static size_kind kind_of(const shape *size)
{
    unsigned round = 0;

    for (unsigned d = 0; d < size->dims; d++)
        round += size->side[d] % ESTIMATE_ROUND_SIDE == 0;
    return round == 0 ? KIND_PLAIN : round == size->dims ? KIND_ROUND : KIND_MIXED;
}

static int family_order(const keyed_result *a, const keyed_result *b)
{
    int order = results_workload_order(a->result, b->result);

    return order ? order : (int)a->key.dims - (int)b->key.dims;
}

static int by_family_then_volume(const void *first, const void *second)
{
    const keyed_result *a = first;
    const keyed_result *b = second;
    int order = family_order(a, b);

    if (order != 0)
        return order;

    size_t volume_a = shape_volume(a->key);
    size_t volume_b = shape_volume(b->key);

    if (volume_a != volume_b)
        return volume_a < volume_b ? -1 : 1;
    return results_age_order(a->result, b->result);
}

static bool are_near(const witness *smaller, const witness *larger)
{
    return larger->volume / ESTIMATE_MAX_GAP <= smaller->volume;
}

/* Weighs up to `reach` witnesses on each side of the span between `witnesses[at]` and the next. */
static void weigh_around(proposal_list *out, size_kind kind, const witness *const *witnesses,
                         size_t count, size_t at, size_t reach, const pick_rules *rules)
{
    size_t first = at;
    size_t last = at + 1;
    unsigned kinds = 0;

    while (first > 0 && at - first + 1 < reach && are_near(witnesses[first - 1], witnesses[at + 1]))
        first--;
    while (last + 1 < count && last - at < reach && are_near(witnesses[at], witnesses[last + 1]))
        last++;

    for (size_t i = first; i <= last; i++)
        kinds |= 1U << kind_of(&witnesses[i]->builds->key);
    if (kind != KIND_MIXED || (kinds != 1U << KIND_PLAIN && kinds != 1U << KIND_ROUND))
        evidence_weigh(out, witnesses + first, last - first + 1, rules);
}

static int add_span(estimate_family *family, size_kind kind, const witness *const *witnesses,
                    size_t count, size_t at, const pick_rules *rules)
{
    proposal_list proposals = {.count = 0};

    /* More witnesses average out more noise, but the far ones may lie beyond a change of regime,
     * as where the data stops fitting in a cache. */
    for (size_t reach = REACH; reach > 0; reach--)
        weigh_around(&proposals, kind, witnesses, count, at, reach, rules);
    if (proposals.count == 0)
        return 0;

    span *added = array_append(family->spans[kind], family->span_count[kind]);

    if (!added || !(added->proposals = malloc(sizeof proposals)))
        return WGTUNE_ERROR_MEMORY;

    added->from_volume = witnesses[at]->volume;
    added->to_volume = witnesses[at + 1]->volume;
    *added->proposals = proposals;
    return 0;
}

static int add_spans(estimate_family *family, size_kind kind, const witness *all, size_t all_count,
                     const pick_rules *rules)
{
    const witness **witnesses = calloc(all_count + 1, sizeof *witnesses);
    size_t count = 0;
    int code = 0;

    if (!witnesses)
        return WGTUNE_ERROR_MEMORY;

    for (size_t i = 0; i < all_count; i++) {
        if (kind == KIND_MIXED || kind_of(&all[i].builds->key) == kind)
            witnesses[count++] = &all[i];
    }
    for (size_t at = 0; code == 0 && at + 1 < count; at++) {
        if (are_near(witnesses[at], witnesses[at + 1]))
            code = add_span(family, kind, witnesses, count, at, rules);
    }

    free(witnesses);
    return code;
}

static void widen(estimate_family *family, shape size)
{
    for (unsigned d = 0; d < size.dims; d++) {
        if (size.side[d] < family->least.side[d])
            family->least.side[d] = size.side[d];
        if (size.side[d] > family->most.side[d])
            family->most.side[d] = size.side[d];
    }
}

static int add_family(estimate_set *set, const keyed_result *first, const keyed_result *end,
                      const pick_rules *rules)
{
    witness *witnesses = calloc((size_t)(end - first), sizeof *witnesses);
    estimate_family *family = witnesses ? array_append(set->families, set->count) : NULL;
    size_t count = 0;
    int code = family ? 0 : WGTUNE_ERROR_MEMORY;

    if (family)
        *family = (estimate_family){
            .database = first->result->database, .least = first->key, .most = first->key};

    for (const keyed_result *builds = first, *next = first; family && builds < end; builds = next) {
        while (next < end && identity_equal(next->result->run, builds->result->run))
            next++;
        widen(family, builds->key);
        count += witness_make(&witnesses[count], builds, (size_t)(next - builds));
    }
    for (size_kind kind = 0; code == 0 && kind < KIND_COUNT; kind++)
        code = add_spans(family, kind, witnesses, count, rules);

    free(witnesses);
    return code;
}

int estimates_make(estimate_set *out, keyed_result *results, size_t count, const pick_rules *rules)
{
    int code = 0;

    *out = (estimate_set){0};
    qsort(results, count, sizeof *results, by_family_then_volume);

    for (const keyed_result *first = results, *end = results; code == 0 && first < results + count;
         first = end) {
        /* A kernel that is right at some local sizes only is never trusted where it did not run. */
        bool trusted = true;

        for (; end < results + count && family_order(first, end) == 0; end++)
            trusted = trusted && !end->result->fragile && !end->result->lookup_only;
        if (trusted && end - first > 1)
            code = add_family(out, first, end, rules);
    }
    return code;
}

void estimates_clear(estimate_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        estimate_family *family = &set->families[i];

        for (size_kind kind = 0; kind < KIND_COUNT; kind++) {
            for (size_t at = 0; at < family->span_count[kind]; at++)
                free(family->spans[kind][at].proposals);
            free(family->spans[kind]);
        }
    }
    free(set->families);
    *set = (estimate_set){0};
}

/* A size as every step of a lookup needs it. The sides beyond its dimensions are 1, so that the
 * steps need no loops. */
typedef struct {
    unsigned dims;
    size_t x, y, z;
    size_t volume;
} extent;

static extent extent_of(unsigned dims, size_t x, size_t y, size_t z)
{
    return (extent){dims, x, y, z, x * y * z};
}

static bool is_within(const estimate_family *family, unsigned dim, size_t side)
{
    return side >= shape_side(family->least, dim) && side <= shape_side(family->most, dim);
}

static const span *find_span(const estimate_family *family, size_kind kind, extent size)
{
    const span *at = family->spans[kind];
    size_t count = family->span_count[kind];

    if (count == 0 || size.dims != family->least.dims || !is_within(family, 0, size.x) ||
        !is_within(family, 1, size.y) || !is_within(family, 2, size.z))
        return NULL;

    for (; count > 1; count -= count / 2) {
        const span *middle = at + count / 2;

        at = middle->from_volume <= size.volume ? middle : at;
    }
    return at->from_volume <= size.volume && size.volume <= at->to_volume ? at : NULL;
}

/* A division would be much of an estimate's cost, and most steps are powers of two. */
static size_t round_up(size_t side, size_t step)
{
    size_t beyond = side + step - 1;

    return step & (step - 1) ? beyond - beyond % step : beyond & ~(step - 1);
}

typedef struct {
    const proposal *proposal; /* or NULL */
    extent padded;
} choice;

/* The proposal that promises the least time at this very size, with its padding. */
static choice choose(const proposal_list *list, extent size, unsigned allowance)
{
    choice best = {NULL, size};
    double least_cost = DBL_MAX;
    double work = evidence_work(size.volume, size.volume);

    for (const proposal *p = list->items;
         p < list->items + list->count && p->regret * work < least_cost; p++) {
        extent padded = extent_of(size.dims, round_up(size.x, p->steps[0]),
                                  round_up(size.y, p->steps[1]), round_up(size.z, p->steps[2]));
        bool covers = p->mode != MODE_EXACT && mode_is_allowed(p->mode, allowance);
        double its_work = p->mode == MODE_PADDED ? evidence_work(size.volume, padded.volume) : work;

        if ((covers || padded.volume == size.volume) && its_work <= p->room * work &&
            p->regret * its_work < least_cost) {
            best = (choice){p, padded};
            least_cost = p->regret * its_work;
        }
    }
    return best;
}

static void apply(pick *out, choice chosen, extent size)
{
    const proposal *p = chosen.proposal;
    extent global = p->mode == MODE_PADDED ? chosen.padded : size;

    out->local = p->local;
    out->global = (shape){size.dims, {global.x, global.y, global.z}};
    out->mode = p->mode != MODE_AUTO && chosen.padded.volume == size.volume ? MODE_EXACT : p->mode;
    out->match = WGTUNE_MATCH_ESTIMATED;
    out->reason = WGTUNE_REASON_NONE;
    out->stale = p->stale;
    out->lookup_only = false;
    out->result = p->result;
}

static bool proposals_agree(const proposal *a, const proposal *b)
{
    return a && b ? a->mode == b->mode && shape_equal(a->local, b->local) : a == b;
}

void estimates_find(pick *out, const estimate_set *set, const shape *size, unsigned allowance)
{
    extent sought =
        extent_of(size->dims, size->side[0], shape_side(*size, 1), shape_side(*size, 2));
    size_kind kind = kind_of(size);
    const estimate_family *source = NULL;
    choice chosen = {NULL, sought};

    for (size_t i = 0; i < set->count; i++) {
        const estimate_family *family = &set->families[i];
        const span *around = find_span(family, kind, sought);

        if (!around || (source && family->database != source->database))
            continue;

        choice its = choose(around->proposals, sought, allowance);

        if (source && !proposals_agree(its.proposal, chosen.proposal)) {
            out->reason = WGTUNE_REASON_AMBIGUOUS;
            return;
        }
        source = family;
        chosen = its;
    }

    if (chosen.proposal)
        apply(out, chosen, sought);
}
