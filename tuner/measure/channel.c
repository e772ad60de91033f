/* Talks to one worker process. */
#include "measure/channel.h"

int channel_open(channel *c, error_text *error)
{
    c->pending = 0;
    return process_start(&c->child, worker_serve, NULL, error);
}

void channel_close(channel *c)
{
    process_stop(&c->child, NULL);
    c->pending = 0;
}

void channel_send(channel *c, const request *ask)
{
    process_send(c->child.socket, ask, sizeof *ask);
    c->pending++;
}

bool channel_receive(reply *out, channel_loss *loss, channel *c, const step_timeouts *timeouts)
{
    message_result got = MESSAGE_RECEIVED;
    worker_step next = STEP_PREPARE;

    while (got == MESSAGE_RECEIVED && next < STEP_DONE) {
        loss->step = next;
        got = process_receive(&next, c->child.socket, sizeof next, timeouts->step_s[loss->step]);
    }
    if (got == MESSAGE_RECEIVED)
        got = process_receive(out, c->child.socket, sizeof *out, timeouts->step_s[STEP_PREPARE]);
    if (got == MESSAGE_RECEIVED) {
        c->pending--;
        return true;
    }

    loss->timed_out = got == MESSAGE_TIMED_OUT;
    process_stop(&c->child, &loss->cause);
    c->pending = 0;
    if (loss->timed_out)
        error_write(&loss->cause, "it did not finish in %.3g s", timeouts->step_s[loss->step]);
    return false;
}
