/* Lines for a terminal: within 80 columns, and with nothing that it would obey. */
#ifndef REPORT_TERMINAL_H
#define REPORT_TERMINAL_H

#include "report/note.h"

#include <stdbool.h>
#include <stdio.h>

enum { TERMINAL_COLUMNS = 80 };

/* Writes each note to `out` as an indented label and its wrapped text. A note without a label is a
 * heading, and starts at the margin. */
note_sink terminal_sink(FILE *out);

/* At most the columns that `text` takes. */
int terminal_columns(const char *text);

/* Writes `text` in `columns`, padded with spaces or cut short with an ellipsis. */
void terminal_cell(FILE *out, const char *text, int columns);

/* Whether `out` is a terminal whose user has not declined colour. */
bool terminal_wants_colour(FILE *out);

#endif
