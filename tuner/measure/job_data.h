/* The host's copy of a job's buffers and images: their first contents, and the right final ones. */
#ifndef MEASURE_JOB_DATA_H
#define MEASURE_JOB_DATA_H

#include "profile/profile.h"

/* Page-aligned, so that a CPU device can use it in place. */
typedef struct {
    void *data;
    size_t size_bytes;
} host_array;

typedef enum {
    EXPECT_UNKNOWN,
    EXPECT_ADOPTED,  /* what the first correct launch gave */
    EXPECT_REFERENCE /* what the reference gave */
} expectation;

typedef struct {
    host_array initial;
    shape extent;     /* of an image */
    unsigned version; /* rises whenever `initial` is made anew */

    expectation basis;
    host_array expected; /* empty if the launch must leave the contents as they are */
} arg_data;

typedef struct {
    const profile *profile;
    shape size;
    arg_data args[PROFILE_MAX_ARGS];
} job_data;

static inline bool arg_has_storage(const profile_arg *arg)
{
    return arg->kind == ARG_BUFFER || arg->kind == ARG_IMAGE;
}

/* Makes the first contents of each argument whose size differs at this point. */
int job_data_fit(job_data *data, profile_point at, error_text *error);

/* Fills in what a C reference or expected-output files say. */
int job_data_expect_from_host(job_data *data, profile_point at, error_text *error);

/* Keeps a copy of `contents` as what the argument must hold. */
int job_data_expect(arg_data *arg, const void *contents, expectation basis, error_text *error);

void job_data_clear(job_data *data);

#endif
