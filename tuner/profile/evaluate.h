/* What evaluate.c and arg_data.c share; private to this folder. */
#ifndef PROFILE_EVALUATE_H
#define PROFILE_EVALUATE_H

#include "profile/recipe.h"

typedef struct {
    int64_t values[MAX_VARIABLES];
} variables;

void bind_variables(variables *out, const profile *p, profile_point at);

/* Passes `result` on. A failure names the file and the point, since the same expression may be fine
 * at another. */
int fail_at(int result, const profile *p, profile_point at, error_text *error);

/* Leaves `out` alone if there is no expression. */
int evaluate_size(size_t *out, const expression *e, const variables *v, int64_t least,
                  error_text *error);
int evaluate_shape(shape *out, expression_list sides, const variables *v, error_text *error);

#endif
