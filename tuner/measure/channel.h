/* The parent's end of one worker process: requests out, replies in, and a time-out for each step.
 */
#ifndef MEASURE_CHANNEL_H
#define MEASURE_CHANNEL_H

#include "measure/process.h"
#include "measure/protocol.h"

/* Zeroed when the process is not running. */
typedef struct {
    process child;
    size_t pending; /* requests that are not yet answered */
} channel;

typedef struct {
    double step_s[STEP_DONE];
} step_timeouts;

/* How a process was lost. */
typedef struct {
    worker_step step;
    bool timed_out;
    error_text cause;
} channel_loss;

static inline bool channel_is_open(const channel *c)
{
    return c->child.pid != 0;
}

int channel_open(channel *c, error_text *error);
void channel_close(channel *c);

/* A process that has died is found out by `channel_receive`. */
void channel_send(channel *c, const request *ask);

/* Waits for the oldest pending reply. If the process dies or overruns a step's time-out instead, it
 * closes the channel, describes the loss and returns false. */
bool channel_receive(reply *out, channel_loss *loss, channel *c, const step_timeouts *timeouts);

#endif
