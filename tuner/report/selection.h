/* The stored results that a report is about, and how they relate. They are read at once, so that a
 * slow reader of the report never holds up a tuner that writes. */
#ifndef REPORT_SELECTION_H
#define REPORT_SELECTION_H

#include "db/store.h"
#include "report/result.h"

typedef struct entry entry;

struct entry {
    run record;
    result found;
    /* For a profile NAME-suffix: NAME on the same device, size and constants, or NULL. */
    const entry *naive;
    /* The entries with this name, constants and size, itself among them. */
    const entry *peers;
    size_t peer_count;
};

typedef struct {
    entry *entries; /* in the order of `store_each_run` */
    size_t count;
    entry *unlisted; /* not selected, but read in case they are some entry's `naive` */
    size_t unlisted_count;
} selection;

typedef struct {
    run_filter filter;
    const char *const *names; /* selected beside the filter's own, if that has one */
    size_t name_count;
} selection_query;

/* Call `selection_clear` whatever the outcome. */
int selection_read(selection *out, store *db, const selection_query *query, error_text *error);
void selection_clear(selection *chosen);

/* By name, constants and size: negative, 0 or positive. */
int selection_problem_order(const run *a, const run *b);

#endif
