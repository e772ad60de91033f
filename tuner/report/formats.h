/* The formats of `wgtune report`. */
#ifndef REPORT_FORMATS_H
#define REPORT_FORMATS_H

#include "report/selection.h"

#include <stdio.h>

typedef struct {
    store *db;
    selection_query query;
    bool colour;

    selection chosen;  /* the current results */
    bool has_runs;     /* whether the report is about anything */
    error_text remark; /* what the user should know of the output, or empty */
} report_job;

typedef int report_writer(FILE *out, report_job *job, error_text *error);

typedef struct {
    const char *name;
    const char *extension;
    report_writer *write;
    bool reads_store; /* by itself, rather than from `chosen` */
} report_format;

/* The format of that `name`; without one, that of the extension of `path`; else text. */
int formats_choose(const report_format **out, const char *name, const char *path,
                   error_text *error);

/* Takes a job with its first three fields set. Errors of `out` are the caller's to check. */
int formats_write(FILE *out, const report_format *format, report_job *job, error_text *error);

/* Each is in its own file, format_*.c. */
report_writer format_text, format_html, format_markdown, format_csv, format_t4, format_c;

#endif
