/* What a bound kernel holds. It never changes after the bind. */
#ifndef LOOKUP_BINDING_H
#define LOOKUP_BINDING_H

#include "lookup/caller.h"
#include "lookup/lookup.h"
#include "lookup/table.h"

struct wgtune_kernel {
    const opencl_api *cl;
    cl_kernel kernel;
    cl_device_id device;
    unsigned allowance; /* ALLOW_PADDING or 0 */
    bool forbids_split;
    answer_table table;
    fallback_sizes fallback;
};

#endif
