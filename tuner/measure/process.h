/* Child processes for all that touches a driver, since drivers and kernels crash and hang.
 *
 * The parent never loads a driver, so it can fork without exec: a child sees the parent's memory as
 * it was at the start. A child dies with its parent. What it prints is kept from the user, unless
 * $WGTUNE_DEBUG is set. */
#ifndef MEASURE_PROCESS_H
#define MEASURE_PROCESS_H

#include "core/error.h"

#include <stdbool.h>
#include <sys/types.h>

/* Zeroed when not running. */
typedef struct {
    pid_t pid;
    int socket;
    int log;
} process;

typedef void process_main(int socket, void *context);

int process_start(process *out, process_main *serve, void *context, error_text *error);

/* Kills the child, if any, and waits for it. `cause`, unless NULL, is told how it had ended. */
void process_stop(process *child, error_text *cause);

typedef enum { MESSAGE_RECEIVED, MESSAGE_CLOSED, MESSAGE_TIMED_OUT } message_result;

/* Both ends use these. A `timeout_s` of 0 waits for ever. */
bool process_send(int socket, const void *message, size_t size_bytes);
message_result process_receive(void *message, int socket, size_t size_bytes, double timeout_s);

/* In a child: lets the user see what it prints on standard error from now on. */
void process_show_log(void);

/* Runs `task` in a child of its own, and brings back its code, its message and the plain data that
 * it leaves in `result`. A crash or a time-out gives WGTUNE_ERROR_OPENCL. */
typedef int process_task(void *result, void *context, error_text *error);
int process_call(void *result, size_t size_bytes, process_task *task, void *context,
                 double timeout_s, error_text *error);

#endif
