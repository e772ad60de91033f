/* Companions: small processes beside the tool that no signal but SIGKILL ends. They hold none of
 * its files, and do not bear its name, so that `pkill wgtune` passes them by. */
#ifndef RECORD_COMPANION_H
#define RECORD_COMPANION_H

#include <sys/types.h>

/* Zeroed when not running. */
typedef struct {
    pid_t pid;
    int socket;
} companion;

/* `serve` must return once its socket ends, as it does when the tool dies. */
companion companion_start(const char *name, void (*serve)(int socket, const char *text),
                          const char *text);

/* Ends the socket, and waits for the companion. */
void companion_stop(companion *helper);

#endif
