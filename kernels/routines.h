/* The references and generators that host.c lists, and what they share. */
#ifndef KERNELS_ROUTINES_H
#define KERNELS_ROUTINES_H

#include "kernels/host.h"

host_reference copy_reference;
host_reference scale_reference;
host_reference transpose_reference;
host_reference convolution_reference;
host_reference separable_reference;
host_reference hough_reference;

host_generator ramp_generator;
host_generator circles_generator;
host_generator directions_generator;
host_generator pattern_generator;

/* The arguments "in" and "out" of a kernel that maps one matrix to another as large. */
typedef struct {
    const void *in;
    void *out;
    size_t width;
    size_t height;
} host_matrices;

int host_matrices_find(host_matrices *out, host_call *call, size_t item_bytes, error_text *error);

/* The profile's constant `name`, which must lie between `low` and `high`. */
int host_constant(int *out, const profile *p, const char *name, int low, int high,
                  error_text *error);

#endif
