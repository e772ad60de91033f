/* Runs the user's program as a child, so that it cannot tell: it has the tool's streams and signal
 * settings, gets each signal once, and its end becomes the tool's. */
#ifndef RECORD_SUPERVISE_H
#define RECORD_SUPERVISE_H

#include "core/error.h"

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    const char *const *argv;
    bool tool_needs_output; /* else the tool lets go of standard output, so that a pipe can end */

    void (*prepare)(void *context);           /* in the child, before the program starts */
    void (*glance)(pid_t pid, void *context); /* now and then while it runs */
    void *context;
} supervision;

/* Gives the status of `waitpid`. Fails only if the program could not be started. */
int supervise(int *wait_status, const supervision *task, error_text *error);

/* Returns the program's exit status, or kills the tool with the signal that killed the program. */
int supervise_end_alike(int wait_status);

#endif
