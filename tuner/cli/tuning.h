/* The tuner as the commands set it up: from their options, with a progress bar. */
#ifndef CLI_TUNING_H
#define CLI_TUNING_H

#include "cli/command.h"
#include "tune/tune.h"

/* The options that `tuning_open` reads. */
#define TUNING_OPTIONS                                                                             \
    (TAKES(DB) | TAKES(EFFORT) | TAKES(TIME_LIMIT) | TAKES(LAUNCH_TIMEOUT) |                       \
     TAKES(MAX_EVALUATIONS) | TAKES(SEED) | TAKES(FORCE))

/* Opens the database for writing and starts the worker; load the profiles first. Close it even if
 * this fails. */
int tuning_open(tuner *out, const arguments *args, error_text *error);
void tuning_close(tuner *t);

#endif
