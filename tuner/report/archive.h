/* Archives: runs as JSON that loses nothing, so that results can live in git and be merged back.
 * docs/fleets.md describes the format. */
#ifndef REPORT_ARCHIVE_H
#define REPORT_ARCHIVE_H

#include "db/store.h"

#include <stdio.h>

/* Equal runs give equal bytes, in whatever order they were stored. */
int archive_write(FILE *out, store *db, const run_filter *filter, error_text *error);

/* Visits every run in the file, which is an archive or a database, and must exist. A fault in an
 * archive is WGTUNE_ERROR_INPUT, and may come after some runs have been visited. */
int archive_each_run(const char *path, run_visitor *visit, void *context, error_text *error);

/* Whether the file starts as an SQLite database does. */
bool archive_is_database(const char *path);

#endif
