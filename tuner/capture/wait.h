/* Waits that give up. A driver's threads may all be held in the program's callbacks, by a lock that
 * the waiting thread holds, and clFinish would then never return. */
#ifndef CAPTURE_WAIT_H
#define CAPTURE_WAIT_H

#include "core/opencl.h"

/* Until all that is in the queue by now has finished. */
int wait_for_queue(const opencl_api *cl, cl_command_queue queue, unsigned limit_s,
                   error_text *error);

int wait_for_event(const opencl_api *cl, cl_event event, unsigned limit_s, error_text *error);

#endif
