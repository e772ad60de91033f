/* The database as the tool uses it: runs go in, and runs come out. Errors name the path. */
#ifndef DB_STORE_H
#define DB_STORE_H

#include "core/run.h"

typedef struct store store;

typedef enum {
    STORE_READ, /* changes nothing; a missing file reads as an empty database */
    STORE_WRITE /* creates the file and its folder, migrates, and fails at once if unwritable */
} store_access;

/* A NULL `path` is the default database. A newer or foreign one is refused and left untouched. */
int store_open(store **out, const char *path, store_access access, error_text *error);

/* Rolls back an open transaction. */
void store_close(store *db);

const char *store_path(const store *db);

/* Makes the writes between them one atomic change. Writers wait their turn. A write that fails
 * rolls the whole transaction back. */
int store_begin(store *db, error_text *error);
int store_commit(store *db, error_text *error);

/* Adds the run and derives the answers of its workload again, atomically. Of two versions of one
 * id, a complete one stays for good, and otherwise the later. `changed` may be NULL. */
int store_save_run(bool *changed, store *db, const run *record, error_text *error);

/* Removes a run if it is unfinished. */
int store_discard_run(store *db, identity id, error_text *error);

/* A zeroed filter selects every run. */
typedef struct {
    const char *name;
    const char *device; /* as `device_matches` */
    const shape *sizes;
    size_t size_count;
    identity model;
    identity kernel;
    identity fingerprint;
    bool current_only; /* of each workload the latest complete run, unless that failed */
} run_filter;

/* May take the run over, by copying the struct and zeroing it. A result other than 0 ends the walk
 * and is returned. */
typedef int run_visitor(run *record, void *context, error_text *error);

/* Visits one run at a time, from one snapshot, ordered by name, constants, size, device name,
 * model, kernel, time and id. */
int store_each_run(store *db, const run_filter *filter, run_visitor *visit, void *context,
                   error_text *error);

/* Deletes the runs that the filter selects, and their answers. */
int store_forget(size_t *deleted, store *db, const run_filter *filter, error_text *error);

#endif
