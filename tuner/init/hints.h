/* What a kernel's source suggests about how it is launched. It is not preprocessed, so these are
 * guesses, except where a function says otherwise. */
#ifndef INIT_HINTS_H
#define INIT_HINTS_H

#include "init/facts.h"

/* Tokens without comments or strings, each between single spaces: " x < w ". */
typedef struct {
    char *all;  /* with the includes and options, but without the bodies of unrelated kernels */
    char *body; /* of the kernel; the same as `all` if that was not found */
} source_hints;

/* Free them even if this fails. */
int hints_read(source_hints *out, const profile_program *program, const kernel_facts *facts,
               error_text *error);
void hints_free(source_hints *hints);

unsigned hints_dims(const source_hints *hints);

/* The dimension whose global id is compared with `name`, or -1. */
int hints_bounded_dim(const source_hints *hints, const char *name);

/* Whether a one-dimensional kernel treats its range as `width` times `height` items. */
bool hints_flat_image(const source_hints *hints, const char *width, const char *height);

bool hints_indexed_by_group(const source_hints *hints, const char *name);

/* The "data_type" that suits the way the image is read or written. */
const char *hints_image_type(const source_hints *hints, const char *name);

/* The first side of the first local array, or 0. */
size_t hints_tile_side(const source_hints *hints);

/* The first thing through which a work-item could learn of the range or of its group, or NULL if
 * there is certainly none. */
const char *hints_group_dependence(const source_hints *hints);

#endif
