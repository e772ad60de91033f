/* C expressions over 64-bit integers: compiled once, then evaluated without allocating. */
#ifndef PROFILE_EXPRESSION_H
#define PROFILE_EXPRESSION_H

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { EXPRESSION_MAX_BYTES = 4096, EXPRESSION_MAX_NESTING = 64 };

/* The first `variable_count` names (at most 64) get their values at each evaluation. The others are
 * constants, with their values at the same positions in `values`. */
typedef struct {
    const char *const *names;
    const int64_t *values;
    size_t name_count;
    size_t variable_count;
} expression_scope;

typedef struct {
    bool is_real;
    int64_t integer;
    double real; /* set for an integer too */
} expression_value;

typedef struct expression expression;

/* `field` says in messages where the text stands. Floating literals need `allow_reals`. */
int expression_compile(expression **out, const char *text, const char *field,
                       const expression_scope *scope, bool allow_reals, error_text *error);
void expression_free(expression *e);

/* A bit for each variable that the expression mentions; 0 for NULL. */
uint64_t expression_variables(const expression *e);

/* The `field` that it was compiled with. */
const char *expression_field(const expression *e);

int expression_evaluate(expression_value *out, const expression *e, const int64_t *variables,
                        error_text *error);

#endif
