/* Where a report goes: a file that is replaced whole or not at all, and is never a database. */
#ifndef REPORT_OUTPUT_H
#define REPORT_OUTPUT_H

#include "core/file.h"

/* A device, a pipe or the program's own standard output is written in place. */
int output_save(const char *path, file_bytes content, error_text *error);

/* Refuses a `path` that holds an SQLite database, or is where `database` is or would be. */
int output_check(const char *path, const char *database, error_text *error);

#endif
