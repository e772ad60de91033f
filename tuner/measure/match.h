/* Decides on the host whether an argument's contents are right. docs/verification.md has the rules.
 */
#ifndef MEASURE_MATCH_H
#define MEASURE_MATCH_H

#include "measure/job_data.h"

typedef enum {
    MATCH_CLOSELY, /* within the argument's tolerance */
    MATCH_ROUGHLY  /* as far as two devices that round differently must */
} match_strictness;

/* Whether `actual` matches by the argument's rule; if not, `reason` shows the first difference. */
bool match_contents(error_text *reason, const profile_arg *arg, host_array actual,
                    host_array expected, match_strictness strictness);

#endif
