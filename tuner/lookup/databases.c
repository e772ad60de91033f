/* A `wgtune_db` is only a list of paths. Each reading has a connection of its own, so threads share
 * nothing, no descriptor crosses a fork, and a bind sees what was tuned since the open. */
#include "lookup/databases.h"

#include "core/array.h"
#include "db/location.h"

#include <stdlib.h>

/* Long enough for a tuner's commit, and short enough for a program's start. */
enum { DEFAULT_WAIT_MS = 250 };

struct wgtune_db {
    char **paths;
    size_t count;
    int wait_ms;
};

void databases_set_wait(wgtune_db *db, int wait_ms)
{
    db->wait_ms = wait_ms;
}

int wgtune_add_database(wgtune_db *db, const char *path)
{
    if (!db || !path)
        return WGTUNE_ERROR_INPUT;

    /* A path that leads nowhere is a missing database. */
    char *absolute = NULL;
    int code = *path ? location_absolute(&absolute, path, NULL) : WGTUNE_ERROR_STORE;

    if (code < 0)
        return code == WGTUNE_ERROR_MEMORY ? code : 0;

    char **slot = array_append(db->paths, db->count);

    if (!slot) {
        free(absolute);
        return WGTUNE_ERROR_MEMORY;
    }
    *slot = absolute;
    return 0;
}

static int add_default(wgtune_db *db, int (*locate)(char **out, error_text *error))
{
    char *path = NULL;
    int code = locate(&path, NULL);

    if (code == 0)
        code = wgtune_add_database(db, path);

    free(path);
    return code == WGTUNE_ERROR_MEMORY ? code : 0;
}

int wgtune_open(wgtune_db **out, const char *path)
{
    if (!out)
        return WGTUNE_ERROR_INPUT;

    *out = calloc(1, sizeof **out);
    if (!*out)
        return WGTUNE_ERROR_MEMORY;

    (*out)->wait_ms = DEFAULT_WAIT_MS;

    int code = path ? wgtune_add_database(*out, path) : add_default(*out, location_of_user);

    if (code == 0 && !path)
        code = add_default(*out, location_of_system);
    if (code < 0) {
        wgtune_close(*out);
        *out = NULL;
    }
    return code;
}

void wgtune_close(wgtune_db *db)
{
    if (!db)
        return;

    for (size_t i = 0; i < db->count; i++)
        free(db->paths[i]);
    free(db->paths);
    free(db);
}

static void note_outcome(gathering *out, wgtune_reason reason, const error_text *error)
{
    if (reason == WGTUNE_REASON_NO_DATABASE || out->fault.message[0])
        return;

    out->reason = reason;
    if (reason != WGTUNE_REASON_NOT_TUNED)
        out->fault = *error;
}

int databases_gather(gathering *out, const wgtune_db *db, database_visitor *visit, void *context)
{
    *out = (gathering){.reason = WGTUNE_REASON_NO_DATABASE};

    for (size_t i = 0; i < db->count; i++) {
        size_t first = out->results.count;
        answer_reader *reader = NULL;
        error_text error;
        int code = answers_open(&reader, db->paths[i], db->wait_ms, &error);

        if (code == 0)
            code = visit(&out->results, reader, context, &error);
        if (code != WGTUNE_ERROR_MEMORY)
            note_outcome(out, code < 0 ? answers_fault(reader) : WGTUNE_REASON_NOT_TUNED, &error);
        answers_close(reader);

        if (code == WGTUNE_ERROR_MEMORY)
            return code;
        if (code < 0)
            results_truncate(&out->results, first);
        for (size_t at = first; at < out->results.count; at++)
            out->results.items[at].database = i;
    }
    return 0;
}
