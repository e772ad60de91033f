/* Which stored build a live kernel is. */
#ifndef LOOKUP_LIVE_H
#define LOOKUP_LIVE_H

#include "db/answers.h"

typedef struct {
    char *function;
    char *source; /* "" for a program that was built from a binary */
    char *options;
} live_program;

/* Clear `out` after a failure too. */
int live_read(live_program *out, const opencl_api *cl, cl_kernel kernel, cl_device_id device);
void live_clear(live_program *live);

/* The build's identity from its source; empty if there is none. */
int live_identity(identity *out, const live_program *live);

/* The one of a kernel's `builds` that the live options select; empty if they select none. */
int live_select(identity *out, const live_program *live, const build_list *builds);

#endif
