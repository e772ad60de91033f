/* The files of tuner/report/assets, with their gaps filled. A gap is a comment that holds only
 * @NAME@: it becomes the asset NAME, or what the caller writes if there is none of that name. */
#ifndef REPORT_TEMPLATE_H
#define REPORT_TEMPLATE_H

#include "report/formats.h"

int template_write(FILE *out, const char *asset, report_writer *fill, report_job *job,
                   error_text *error);

#endif
