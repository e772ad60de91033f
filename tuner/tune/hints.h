/* The candidates that a search should try early, and why each is worth it. */
#ifndef TUNE_HINTS_H
#define TUNE_HINTS_H

#include "tune/history.h"
#include "tune/workload.h"

typedef struct {
    size_t *positions; /* in the workload's space; free them */
    size_t count;
} hint_list;

int hints_choose(hint_list *out, const workload *load, const tune_request *request,
                 const history *past, error_text *error);

#endif
