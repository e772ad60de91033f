/* The results of two databases, paired and judged. */
#ifndef REPORT_DIFF_H
#define REPORT_DIFF_H

#include "report/selection.h"

#include <stdio.h>

typedef enum {
    /* The first four are those of `speed_verdict`. */
    CHANGE_FASTER = VERDICT_FASTER,
    CHANGE_SLOWER = VERDICT_SLOWER,
    CHANGE_SAME = VERDICT_SAME,
    CHANGE_UNSURE = VERDICT_UNSURE,
    CHANGE_FAILED, /* had a correct size, and the new search found none */
    CHANGE_ADDED,
    CHANGE_REMOVED,
    CHANGE_KIND_COUNT
} change_kind;

typedef struct {
    change_kind kind;
    const result *before; /* NULL if added */
    const result *after;  /* NULL if removed */
    speedup gain;         /* of the new best over the old, where both have one */
} change;

typedef struct {
    change *changes;
    size_t count;
    size_t totals[CHANGE_KIND_COUNT];
} change_list;

/* The selections hold runs of any age and outcome, and outlive the list. `margin` is the relative
 * change too small to matter. Free `out->changes` whatever the outcome. */
int diff_compare(change_list *out, const selection *before, const selection *after, double margin,
                 error_text *error);

void diff_print(FILE *out, const change_list *list);
int diff_print_json(FILE *out, const change_list *list, error_text *error);

#endif
