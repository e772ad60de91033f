/* The few lines that say what one run found, for `wgtune tune` and for every report. */
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "report/note.h"
#include "report/result.h"

#include <stdio.h>

/* The title and the notes, within 80 columns and safe for a terminal. */
void summary_print(FILE *out, const run *record);

/* The title is a note without a label. */
void summary_note_title(const note_sink *sink, const run *record);
void summary_notes(const note_sink *sink, const result *found);

/* When and on what the run was made, which tells apart two results with one title. */
void summary_note_origin(const note_sink *sink, const run *record);

/* A result's cells in an overview; "-" where there is nothing to say. */
typedef struct {
    short_text local;
    short_text time;
    short_text interval;
    short_text baseline;
    short_text over_baseline;
    short_text over_square;
    short_text bandwidth;
} summary_row;

summary_row summary_row_of(const result *found);

#endif
