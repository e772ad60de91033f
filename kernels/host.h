/* The C side of the bundled kernels: references that compute the right output, and generators of
 * input that is not just random. Profiles name them. */
#ifndef KERNELS_HOST_H
#define KERNELS_HOST_H

#include "profile/profile.h"

/* One call of a reference. The worker implements the two accessors. Each finds a buffer or image by
 * its name in the profile, and gives NULL, with a message, unless it has exactly `size_bytes`. */
typedef struct host_call host_call;
struct host_call {
    const profile *profile;
    shape size;
    const void *(*input)(host_call *call, const char *name, size_t size_bytes, error_text *error);
    /* Holds the argument's first contents; the reference turns them into the expected ones. */
    void *(*output)(host_call *call, const char *name, size_t size_bytes, error_text *error);
};

typedef int host_reference(host_call *call, error_text *error);
typedef int host_generator(void *out, size_t size_bytes, const profile *p, shape size,
                           error_text *error);

/* NULL for an unknown name. */
host_reference *host_reference_find(const char *name);
host_generator *host_generator_find(const char *name);

#endif
