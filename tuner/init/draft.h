/* The guesses from which a first profile is written. */
#ifndef INIT_DRAFT_H
#define INIT_DRAFT_H

#include "init/hints.h"
#include "init/init.h"

typedef struct {
    const init_request *request;
    kernel_facts facts;
    source_hints hints;

    unsigned size_dims;
    bool flat; /* the range is one-dimensional, though the problem is not */
    shape size;
    shape default_local;
    bool padding;
    short_text counts[PROFILE_MAX_ARGS]; /* of the buffers */
} draft;

/* Makes the guesses that need only `facts` and `hints`. */
int draft_guess(draft *d, error_text *error);

/* "width * height" */
const char *draft_volume(const draft *d);

/* The profile as it stands. Delete it. */
cJSON *draft_json(const draft *d);

#endif
