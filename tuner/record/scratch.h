/* A private folder that is removed however the tool ends, even by SIGKILL. */
#ifndef RECORD_SCRATCH_H
#define RECORD_SCRATCH_H

#include "core/error.h"
#include "record/companion.h"

typedef struct {
    char *path; /* absolute; NULL when there is no folder */
    companion sweeper;
} scratch_folder;

/* Creates it in `parent`, or for NULL in $TMPDIR or /tmp. */
int scratch_create(scratch_folder *out, const char *parent, error_text *error);
void scratch_remove(scratch_folder *scratch);

#endif
