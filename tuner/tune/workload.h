/* A profile at one size on one device, set up in the worker: its limits, baseline and candidates.
 */
#ifndef TUNE_WORKLOAD_H
#define TUNE_WORKLOAD_H

#include "measure/worker.h"
#include "tune/space.h"

typedef struct {
    worker *worker;
    worker_job job;
    const device_entry *device;
    int turn;
    double started_s; /* when the turn began */
    double build_s;   /* that the first build took */

    launch_limits limits; /* of the baseline's build */
    candidate baseline;
    bool baseline_is_given; /* by the profile or the kernel, whose author knows it to be right */
    bool trusts_device;     /* as in `tuner` */
    space space;            /* empty until `workload_list` */
} workload;

/* Takes a turn on the device if the job launches, builds the kernel and settles the baseline. The
 * job's `first` is filled in here. A build error is WGTUNE_ERROR_RESULT. Close it in any case. */
int workload_open(workload *out, worker *w, worker_job job, void (*note)(const char *text),
                  error_text *error);
void workload_close(workload *load);

/* Fills the space anew with the baseline and the candidates in `modes` that the kernel allows. */
int workload_list(workload *load, unsigned modes, error_text *error);

/* A fixed local array is likely made for the profile's `default_local`, and no check can see a
 * larger group overrun it. So unless constraints say what fits, this drops those, and says if it
 * did. */
bool workload_keep_within_default(workload *load);

/* Whether anything but the baseline's own output says what is right. */
bool workload_has_reference(const workload *load);

#endif
