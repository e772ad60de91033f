/* A result beside others: the naive kernel, the best sizes of other devices, and its own other
 * parameter values. */
#ifndef REPORT_RELATIONS_H
#define REPORT_RELATIONS_H

#include "report/note.h"
#include "report/selection.h"

/* Only so many devices lend their best size, so that a fleet's report grows linearly. */
enum { RELATIONS_MAX_LENDERS = 8 };

/* One device's best launch, as another device measured it. */
typedef struct {
    const entry *lender;
    const run_trial *trial; /* the borrower's; NULL unless it was timed */
    const char *why_not;    /* then "not measured", or the status that rejected it */
} loan;

/* One loan for each peer with the same kernel, `borrower` among them. Returns their number. */
size_t relations_loans(loan out[RELATIONS_MAX_LENDERS], const entry *borrower);

void relations_note_naive(const note_sink *sink, const entry *item);

/* The summary, the findings and the relations: all that a report in words says of a result. */
int relations_all_notes(const note_sink *sink, const entry *item, error_text *error);

#endif
