/* The few lines that say what one run found, for `wgtune tune` and for every report. */
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "report/note.h"
#include "report/result.h"

#include <stdio.h>

/* The title and the notes, within 80 columns and safe for a terminal. */
void summary_print(FILE *out, const run *record);

void summary_notes(const note_sink *sink, const result *found);

#endif
