/* The types behind a kernel's typedefs, and the sizes of its structs. For a child process. */
#ifndef MEASURE_TYPES_H
#define MEASURE_TYPES_H

#include "measure/context.h"
#include "profile/profile.h"

/* The element of each argument of `kernel`, which was built from `source` with `defines`. It has no
 * lanes for an image, a sampler, or where the driver does not tell. Only a kernel with a typedef or
 * a struct costs a build. */
int types_resolve(element_type out[PROFILE_MAX_ARGS], cl_kernel kernel,
                  const device_context *context, const profile_program *source, const char *defines,
                  error_text *error);

#endif
