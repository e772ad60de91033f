/* What can be read off a run. */
#include "core/run.h"

#include <stdlib.h>

const char *const trial_status_names[TRIAL_STATUS_COUNT] = {
    "ok",           "illegal",       "refused", "build-failed",
    "wrong-output", "out-of-bounds", "crashed", "timed-out"};
const char *const run_effort_names[EFFORT_COUNT] = {"quick", "normal", "exhaustive"};
const char *const run_check_names[CHECK_COUNT] = {"consistent", "verified"};
const char *const run_stop_names[STOP_COUNT] = {
    "unfinished", "converged", "flat", "exhausted", "time-limit", "evaluation-limit", "failed"};

void run_clear(run *record)
{
    for (size_t i = 0; i < record->build_count; i++) {
        free(record->builds[i].params);
        free(record->builds[i].defines);
    }
    for (size_t i = 0; i < record->trial_count; i++) {
        free(record->trials[i].reason);
        free(record->trials[i].samples_ns);
    }

    free(record->builds);
    free(record->trials);
    free(record->aliases);
    free(record->name);
    free(record->constants);
    free(record->function);
    free(record->options);
    *record = (run){0};
}

sample_view trial_samples(const run_trial *trial)
{
    if (trial->fresh_count == 0)
        return (sample_view){trial->samples_ns, trial->sample_count};
    return (sample_view){trial->samples_ns + trial->sample_count - trial->fresh_count,
                         trial->fresh_count};
}

const run_trial *run_winner(const run *record, unsigned modes)
{
    const run_trial *winner = NULL;

    for (size_t i = 0; i < record->trial_count; i++) {
        const run_trial *trial = &record->trials[i];

        if (trial->rank && (modes & 1U << trial->what.mode) &&
            (!winner || trial->rank < winner->rank))
            winner = trial;
    }
    return winner;
}

const run_trial *run_baseline(const run *record)
{
    for (size_t i = 0; i < record->trial_count; i++)
        if (record->trials[i].baseline)
            return &record->trials[i];
    return NULL;
}
