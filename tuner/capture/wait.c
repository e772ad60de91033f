/* Polls events, ever more slowly. */
#include "capture/wait.h"

#include "measure/clock.h"

#include <unistd.h>

enum { FIRST_PAUSE_US = 20, LONGEST_PAUSE_US = 5000 };

int wait_for_event(const opencl_api *cl, cl_event event, unsigned limit_s, error_text *error)
{
    double deadline_s = clock_now_s() + limit_s;
    cl_command_queue queue = NULL;

    cl->clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL);
    if (queue)
        cl->clFlush(queue);

    for (useconds_t pause_us = FIRST_PAUSE_US; clock_now_s() < deadline_s;) {
        cl_int state = CL_COMPLETE;
        cl_int status = cl->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state,
                                           &state, NULL);

        /* The state of a command that failed is its error. */
        if (status != CL_SUCCESS || state <= CL_COMPLETE)
            return opencl_check(status != CL_SUCCESS ? status : state, "wait for its data", error);

        usleep(pause_us);
        if (pause_us < LONGEST_PAUSE_US)
            pause_us += pause_us / 4;
    }
    return error_set(error, WGTUNE_ERROR_SYSTEM,
                     "its data was not ready within %u s, and waiting on could hang the program",
                     limit_s);
}

int wait_for_queue(const opencl_api *cl, cl_command_queue queue, unsigned limit_s,
                   error_text *error)
{
    cl_event marker;
    int code = opencl_check(cl->clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker),
                            "wait for its queue", error);
    if (code != 0)
        return code;

    code = wait_for_event(cl, marker, limit_s, error);
    cl->clReleaseEvent(marker);
    return code;
}
