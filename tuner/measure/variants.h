/* The kernels that a job has built, by their -D values. */
#ifndef MEASURE_VARIANTS_H
#define MEASURE_VARIANTS_H

#include "measure/context.h"
#include "profile/profile.h"

typedef enum { SPLIT_UNKNOWN, SPLIT_SAFE, SPLIT_UNSAFE } split_verdict;

typedef struct {
    const profile_program *source;
    char *defines;
    cl_kernel kernel;     /* NULL if it did not build */
    error_text failure;   /* then why */
    launch_limits limits; /* with the static local memory alone */
    split_verdict split;
} variant;

enum { VARIANTS_KEPT = 256 };

typedef struct {
    variant kept[VARIANTS_KEPT]; /* the latest */
    size_t made;
} variants;

/* Finds or builds the kernel for this point; it is borrowed until the next call. A source that does
 * not build is no error, but arguments that do not match the profile's are. */
int variants_get(variant **out, variants *all, const device_context *context, const profile *p,
                 const profile_program *source, profile_point at, error_text *error);

/* Whether the kernel cannot tell a split launch from a whole one. */
bool variant_can_split(variant *built, const device_context *context);

/* Whether it cannot see its work-group, though perhaps its range and offset. */
bool variant_is_group_blind(const variant *built, const device_context *context);

void variants_clear(variants *all);

#endif
