/* Between a workload's candidates and the runs that the store keeps. */
#ifndef TUNE_RECORD_H
#define TUNE_RECORD_H

#include "search/search.h"
#include "tune/workload.h"

/* Starts a run with what the workload itself says, and no trials. Clear it in any case. */
int record_begin(run *out, const workload *load, error_text *error);

/* Adds what was found about `c`. `reason` may be NULL, and `kernel_items` 0. */
int record_add(run *record, const workload *load, candidate c, const search_trial *found,
               const char *reason, size_t kernel_items, error_text *error);

#define RECORD_NO_BUILD UINT32_MAX

/* The profile's build that has these params, as a stored run spells them, or RECORD_NO_BUILD. */
uint32_t record_find_build(const profile *p, const char *params_json);

#endif
