/* Builds programs, in a child process. */
#ifndef MEASURE_PROGRAM_H
#define MEASURE_PROGRAM_H

#include "measure/context.h"
#include "profile/profile.h"

/* Builds `source` with its options and `defines`, so that its arguments can be asked about.
 * `before` and `after`, unless NULL, are compiled with it. If the compiler refuses it, the code is
 * WGTUNE_ERROR_INPUT and the message holds the log. Release the program. */
int program_build(cl_program *out, const device_context *context, const profile_program *source,
                  const char *defines, const char *before, const char *after, error_text *error);

enum { KERNEL_NAMES_BYTES = 1 << 16 };

/* Makes a kernel of a built program. If it has no such function, the message lists those it has. */
int program_function(cl_kernel *out, cl_program program, const char *path, const char *function,
                     error_text *error);

/* Builds the program and makes a kernel of its function, which keeps the program alive. */
int program_kernel(cl_kernel *out, const device_context *context, const profile_program *source,
                   const char *defines, error_text *error);

/* One of the worker's own files, tuner/measure/NAME, with `function` as its kernel. */
profile_program program_embedded(const char *path, const char *function);

#endif
