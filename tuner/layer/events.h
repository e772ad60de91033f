/* What the layer must know about the application's events. */
#ifndef LAYER_EVENTS_H
#define LAYER_EVENTS_H

#include "core/launch.h"
#include "core/opencl.h"

/* Makes the times of `event`, the last piece of a split launch, span the earlier pieces too. It
 * takes their events over. */
void events_span(cl_event event, const cl_event *pieces, size_t piece_count);

/* Whether this thread can wait for a queue with no risk of waiting for ever. It cannot inside a
 * callback, nor while a user event is open, which perhaps only this thread will complete. */
bool events_allow_waiting(void);

/* How long such a wait may take: briefly while a callback is due, which may need a lock that this
 * thread holds. */
unsigned events_patience_s(void);

#endif
