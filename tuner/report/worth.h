/* What each parameter is worth: the fastest launch that was measured with each of its values. */
#ifndef REPORT_WORTH_H
#define REPORT_WORTH_H

#include "report/result.h"

typedef struct {
    double value;
    const run_trial *fastest;
} value_worth;

typedef struct {
    char *name;
    value_worth *values; /* ascending */
    size_t value_count;
} param_worth;

typedef struct {
    param_worth *params; /* in the profile's order; only those timed at two values or more */
    size_t count;
} worth_table;

/* Call `worth_clear` whatever the outcome. */
int worth_of(worth_table *out, const result *found, error_text *error);
void worth_clear(worth_table *table);

#endif
