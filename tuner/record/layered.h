/* Runs a program under the layer, and finds out whether it took the layer up. */
#ifndef RECORD_LAYERED_H
#define RECORD_LAYERED_H

#include "core/error.h"

#include <stdbool.h>

typedef struct {
    const char *const *argv;
    const char *scratch; /* NULL if there is none; whether the layer loads then stays unknown */
    bool capture;        /* into the scratch folder, which has a tally */
    const char *db;      /* or NULL for the default */
    bool tool_needs_output;
} layered_task;

typedef struct {
    int wait_status;
    bool missed; /* the layer was never loaded */
    error_text why_missed;
} layered_outcome;

/* Fails only if the program could not be started. Without a layer, it runs as it is. */
int layered_run(layered_outcome *out, const layered_task *task, error_text *error);

#endif
