/* A caller's options and its fallback. */
#include "lookup/caller.h"

int caller_options(wgtune_bind_options *out, identity *id, const wgtune_bind_options *options)
{
    *out = (wgtune_bind_options)WGTUNE_BIND_OPTIONS_INIT;
    *id = (identity){""};
    if (!options)
        return 0;

    /* A zeroed struct is of the first version. */
    if (options->version > WGTUNE_BIND_OPTIONS_VERSION)
        return WGTUNE_ERROR_INPUT;

    *out = *options;
    if (out->identity && *out->identity && !identity_parse(id, out->identity))
        return WGTUNE_ERROR_INPUT;
    return 0;
}

/* Auto if the sides need more dimensions or break a limit. */
static shape legal_local(const size_t sides[SHAPE_MAX_DIMS], unsigned dims,
                         const launch_limits *limits)
{
    shape local = {.dims = dims};

    for (unsigned d = 0; d < SHAPE_MAX_DIMS; d++) {
        if (d >= dims && sides[d] > 1)
            return SHAPE_AUTO;
        if (d < dims)
            local.side[d] = sides[d] ? sides[d] : 1;
    }
    return sides[0] && launch_broken_rule(limits, local, local) == RULE_NONE ? local : SHAPE_AUTO;
}

fallback_sizes fallback_make(const size_t own[SHAPE_MAX_DIMS], launch_limits limits)
{
    fallback_sizes fallback;

    /* These are the sizes that the program would have launched, and its kernel may rely on them.
     * NVIDIA runs them above the kernel's limit, and the local arguments may yet change. */
    limits.beyond_kernel_limit = true;
    limits.local_bytes = 0;

    for (unsigned dims = 1; dims <= SHAPE_MAX_DIMS; dims++) {
        fallback.own[dims - 1] = legal_local(own, dims, &limits);
        fallback.required[dims - 1] = legal_local(limits.required.side, dims, &limits);
    }
    return fallback;
}

void fallback_pick(pick *out, const fallback_sizes *fallback, const shape *size, unsigned allowance)
{
    const shape *local = &fallback->own[size->dims - 1];
    bool may_pad = allowance & ALLOW_PADDING;

    if (shape_is_auto(*local) || (!may_pad && !shape_divides(*local, *size)))
        local = &fallback->required[size->dims - 1];

    out->local = *local;
    out->mode = shape_is_auto(*local) ? MODE_AUTO : may_pad ? MODE_PADDED : MODE_EXACT;
    out->global = out->mode == MODE_PADDED ? shape_round_up(*size, *local) : *size;
    out->match = WGTUNE_MATCH_NONE;
    out->stale = false;
    out->lookup_only = false;
}
