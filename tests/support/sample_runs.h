/* Made-up runs, for tests of whatever stores or reads them. Free one with `run_clear`. */
#ifndef TESTS_SAMPLE_RUNS_H
#define TESTS_SAMPLE_RUNS_H

#include "core/run.h"

/* Reads "4x64" or "auto". */
shape sample_shape(const char *text);

identity sample_identity(const char *text);

/* A GPU of 1024 work-items whose model follows from `name`, with the driver "1.0". */
device_info sample_device(const char *name);

/* A complete run on the device "Sample GPU", with one build without defines and no trials. The
 * kernel's identity follows from `name`, and the run's id from all three arguments. */
run sample_run_empty(const char *name, const char *size, int64_t time_us);

/* The same with five trials: auto (the baseline, 400 µs, rank 2), a winner (100 µs, rank 1), a tie,
 * a slow size and a wrong one. In two dimensions they are 4x64, 4x32, 64x4 and 2x2; those that do
 * not divide the size are padded. */
run sample_run(const char *name, const char *size, int64_t time_us);

/* Returns the new build's position. Its identity follows from the kernel's and `defines`. */
uint32_t sample_add_build(run *record, const char *params, const char *defines);

/* Adds a good trial of build 0 over the run's size, with nine fresh samples within 1% of
 * `median_ns`. An auto trial is the baseline. The result lasts until the next trial is added. */
run_trial *sample_add_trial(run *record, const char *local, launch_mode mode, uint64_t median_ns,
                            unsigned rank);

run_trial *sample_add_rejection(run *record, const char *local, launch_mode mode,
                                trial_status status, const char *reason);

/* Saves the run in the database at `path`, and clears it. */
void sample_save(const char *path, run *record);

#endif
