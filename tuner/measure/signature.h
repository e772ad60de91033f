/* What a kernel's arguments are, and whether a profile's match them. For a child process. */
#ifndef MEASURE_SIGNATURE_H
#define MEASURE_SIGNATURE_H

#include "measure/context.h"
#include "profile/profile.h"

enum { SIGNATURE_TEXT_BYTES = 256 };

/* Plain data. */
typedef struct {
    char name[SIGNATURE_TEXT_BYTES];
    char type[SIGNATURE_TEXT_BYTES]; /* without qualifiers or '*'; a typedef keeps its own name */
    arg_kind kind;                   /* a value, buffer, local, image or sampler */
    bool read_only;                  /* const or constant memory, or a read_only image */
} signature_arg;

/* False where the driver does not tell, as for some binaries. */
bool signature_read_arg(signature_arg *out, cl_kernel kernel, cl_uint index);

/* Fails with WGTUNE_ERROR_INPUT, naming the argument, if the profile does not fit the kernel.
 * `elements` are as `types_resolve` gives them; one without lanes fits any type. */
int signature_check(const profile *p, cl_kernel kernel, const element_type *elements,
                    const device_entry *device, error_text *error);

#endif
