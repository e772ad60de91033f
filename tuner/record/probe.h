/* Launches of a workload outside its search: to rank it, and to check its winners. */
#ifndef RECORD_PROBE_H
#define RECORD_PROBE_H

#include "measure/worker.h"
#include "record/recorded.h"

/* Finds the workload's device, and times a launch as the program made it. */
int probe_baseline(recorded_workload *work, worker *w, error_text *error);

/* Whether the kernel's source cannot see its work-group, so that any size is right with any
 * arguments. */
int probe_blindness(bool *blind, const recorded_workload *work, worker *w, error_text *error);

/* Tries a winner with the arguments that it was not tuned on. Fails with WGTUNE_ERROR_RESULT if it
 * is not right with all of them. */
int probe_other_arguments(bool *slower, const recorded_workload *work, worker *w, candidate winner,
                          error_text *error);

#endif
