/* Reads from each database of a `wgtune_db` in turn. */
#ifndef LOOKUP_DATABASES_H
#define LOOKUP_DATABASES_H

#include "db/answers.h"

typedef struct {
    result_list results;
    /* Why results may be missing: a database's fault, else that there is none, else NOT_TUNED. */
    wgtune_reason reason;
    error_text fault; /* the message of that fault, or "" */
} gathering;

/* How long a read waits for a writer before it gives up. */
void databases_set_wait(wgtune_db *db, int wait_ms);

/* May append to `results`. */
typedef int database_visitor(result_list *results, answer_reader *reader, void *context,
                             error_text *error);

/* A database that cannot be read gives no results and is no error, so only a lack of memory is.
 * Truncate `out->results` after a failure too. */
int databases_gather(gathering *out, const wgtune_db *db, database_visitor *visit, void *context);

#endif
