/* Answers by a profile's name, for `wgtune_best_build` and `wgtune query`. */
#ifndef LOOKUP_NAMED_H
#define LOOKUP_NAMED_H

#include "db/answers.h"

typedef struct {
    const char *name;
    const device_info *device;
    shape size;
    const wgtune_bind_options *options; /* may be NULL */

    /* Where the caller has the profile: if its kernel is the one chosen, its constants apply. */
    identity profile_kernel;
    const char *profile_constants;
} named_request;

typedef struct {
    wgtune_build *build;   /* for `wgtune_free_build` */
    named_kernels kernels; /* that have the name; none where the options chose one */
    error_text fault;      /* of a database that could not be read, or "" */
} named_answer;

int named_find(named_answer *out, const wgtune_db *db, const named_request *request);

/* The stored device models that `wanted` selects, as `device_matches`: their number, and the
 * first. `fault` is as that of a `named_answer`. */
int named_devices(size_t *count, device_info *first, error_text *fault, const wgtune_db *db,
                  const char *wanted);

#endif
