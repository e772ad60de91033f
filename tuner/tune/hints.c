/* Chooses the hints for a search. */
#include "tune/hints.h"

#include "core/array.h"
#include "tune/record.h"

static bool add(hint_list *list, size_t position)
{
    if (position == SPACE_NONE)
        return true;
    for (size_t i = 0; i < list->count; i++)
        if (list->positions[i] == position)
            return true;

    size_t *slot = array_append(list->positions, list->count);
    if (slot)
        *slot = position;
    return slot != NULL;
}

static bool add_in_modes(hint_list *list, const space *s, uint32_t build, shape local,
                         unsigned modes)
{
    bool added = true;

    for (launch_mode mode = MODE_EXACT; mode < MODE_COUNT; mode++)
        if (modes & 1U << mode)
            added &= add(list, space_find(s, (candidate){build, mode, local}));
    return added;
}

/* A request's hints are about the best build so far. */
static bool add_requested(hint_list *list, const workload *load, const tune_request *request,
                          const run *current)
{
    const run_trial *winner = run_winner(current, MODES_ALL);
    uint32_t build =
        winner ? record_find_build(request->profile, current->builds[winner->what.build].params)
               : load->baseline.build;
    bool added = true;

    for (size_t i = 0; i < request->hint_count; i++)
        added &= add_in_modes(list, &load->space, build, request->hints[i], MODES_ALL);
    return added;
}

int hints_choose(hint_list *out, const workload *load, const tune_request *request,
                 const history *past, error_text *error)
{
    const space *s = &load->space;
    uint32_t build = load->baseline.build;
    unsigned dims = profile_range_dims(s->profile, s->size);

    *out = (hint_list){0};
    if (request->hint_count > 0)
        return add_requested(out, load, request, &past->current) ? 0 : error_no_memory(error);

    /* Reports compare with the customary size. */
    bool added = add_in_modes(out, s, build, space_customary(dims, 0), MODES_SINGLE);

    /* A kernel that is right only at the size that its author had in mind shows it at these. */
    for (size_t i = 0; i < CUSTOMARY_COUNT && !workload_has_reference(load); i++)
        added &= add(out, space_nearest(s, build, space_customary(dims, i), MODES_UNPADDED));

    added &= add(out, space_padding_probe(s, build));

    for (const history_lead *lead = past->leads; lead < past->leads + past->lead_count; lead++)
        added &= add_in_modes(out, s, record_find_build(s->profile, lead->params), lead->local,
                              s->modes & 1U << MODE_PADDED ? MODES_SINGLE : MODES_ALL);
    return added ? 0 : error_no_memory(error);
}
