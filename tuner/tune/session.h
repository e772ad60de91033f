/* One live search over a workload's candidates. */
#ifndef TUNE_SESSION_H
#define TUNE_SESSION_H

#include "tune/evidence.h"
#include "tune/history.h"

/* What outlasts a session, since a kernel that cannot be padded gets a second one. */
typedef struct {
    const tuner *tuner;
    const tune_request *request;
    history past;
    workload load;
    evidence evidence;
    identity run_id;
    char *title;
    size_t evaluated;
} tuning;

/* Searches the workload's space, going on from `start` unless that is NULL, and saves the run now
 * and then. It ends early, with the run unfinished, if padding proves unsafe. Clear `out` in any
 * case. */
int session_run(run *out, tuning *job, const run *start, error_text *error);

#endif
