/* Keeps other threads' commands from coming between the pieces of a split launch, where they would
 * find its output half written. */
#ifndef LAYER_QUEUES_H
#define LAYER_QUEUES_H

#include "core/opencl.h"

#include <stdbool.h>

/* Before a single command; any number of threads may share a queue. */
bool queues_share(cl_command_queue queue);

/* Before the pieces. It fails at once if another thread is inside a command, since a blocking one
 * may be waiting for what this thread does next. */
bool queues_try_to_own(cl_command_queue queue);

/* After either has succeeded. */
void queues_leave(cl_command_queue queue);

#endif
