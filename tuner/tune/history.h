/* What the store already knows about a workload, and the writing of new runs to it. */
#ifndef TUNE_HISTORY_H
#define TUNE_HISTORY_H

#include "tune/tune.h"

enum { HISTORY_MAX_LEADS = 4 };

/* A winner of the same kernel at another size or on another device. */
typedef struct {
    char *params;
    shape local;
    double remoteness;
} history_lead;

typedef struct {
    identity fingerprint;     /* of the request */
    identity cut_fingerprint; /* the same with its limits, for a run that one of them ended */
    run current;              /* that gives the workload's answers now; or zeroed */
    run unfinished;           /* a later one with this fingerprint; or zeroed */
    history_lead leads[HISTORY_MAX_LEADS];
    size_t lead_count;
} history;

/* Clear it in any case. */
int history_read(history *out, const tuner *t, const tune_request *request, error_text *error);
void history_clear(history *h);

/* Whether the current run is what this request would measure again. */
bool history_answers(const history *h, const tuner *t);

/* The run to go on from, or NULL. */
const run *history_start(const history *h, const tuner *t);

/* Stamps and stores the run, in place of the unfinished one that it continues. */
int history_save(const history *h, store *db, run *record, error_text *error);

#endif
