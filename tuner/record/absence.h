/* Why a program never loaded the layer. ICD loaders fail to load one without a word. */
#ifndef RECORD_ABSENCE_H
#define RECORD_ABSENCE_H

#include "core/error.h"

#include <limits.h>
#include <sys/types.h>

/* Starts zeroed. */
typedef struct {
    char loader[PATH_MAX]; /* the ICD loader that the program was seen to use, or "" */
} absence_clues;

/* Looks at the running program and its descendants. */
void absence_observe(absence_clues *clues, pid_t pid);

void absence_explain(error_text *out, const absence_clues *clues, const char *layer);

#endif
