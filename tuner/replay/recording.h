/* A recorded search in T4, the Open Autotuning Results Schema. */
#ifndef REPLAY_RECORDING_H
#define REPLAY_RECORDING_H

#include "replay/configurations.h"

enum { RECORDING_MAX_SAMPLES = 1 << 28 };

typedef struct {
    trial_status status;
    uint32_t first_sample;
    uint32_t sample_count; /* at least 1 if the status is ok */
} recorded_outcome;

typedef struct {
    configuration_list list;
    recorded_outcome *outcomes; /* of each configuration */
    float *samples;             /* in the file's unit */
    size_t sample_count;
    double unit_ns;

    shape problem_size; /* auto if the file has none */
    /* What the search is told: no times. It borrows from the recording, which must not move. */
    search_space space;
} recording;

/* Reads a file, gzipped or not. Errors name the path. Clear `out` even after a failure. */
int recording_read(recording *out, const char *path, error_text *error);

/* The same for plain text in memory, which needs no terminator. */
int recording_parse(recording *out, const char *text, size_t size_bytes, error_text *error);

void recording_clear(recording *rec);

/* The `sample`th time of a configuration that is ok. */
uint64_t recording_sample_ns(const recording *rec, size_t at, size_t sample);

/* The median of a configuration's times; 0 if it failed. */
uint64_t recording_median_ns(const recording *rec, size_t at);

/* The least median among the configurations of these modes; 0 if all failed. */
uint64_t recording_best_ns(const recording *rec, unsigned modes);

#endif
