/* Why the best size is the best, as far as one run's measurements show. Each finding compares
 * launches that were timed, and is left out if there are none to compare. */
#ifndef REPORT_FINDINGS_H
#define REPORT_FINDINGS_H

#include "report/note.h"
#include "report/result.h"

void findings_notes(const note_sink *sink, const result *found);

/* "takes 3.90x as long", "takes the same time", or how unsure that is. */
short_text findings_cost_text(const run_trial *trial, const run_trial *other);

#endif
