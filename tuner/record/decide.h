/* Tunes a recorded workload, and decides what `wgtune run` may be told of it. */
#ifndef RECORD_DECIDE_H
#define RECORD_DECIDE_H

#include "record/recorded.h"
#include "tune/tune.h"

/* Settles one of the list's workloads. The search stores into `drafts`, and only a result that may
 * be applied moves on to the tuner's own database. Fails only where a database does. */
int decide_workload(recorded_workload *work, const recorded_list *list, const tuner *t,
                    store *drafts, error_text *error);

#endif
