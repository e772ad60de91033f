/* wgtune merge: adds the runs of other databases and of archives, in one transaction. */
#include "cli/command.h"

#include "report/archive.h"
#include "report/json.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    store *db;
    size_t read_count;
    size_t merged_count;
} merger;

static int merge_run(run *record, void *context, error_text *error)
{
    merger *state = context;
    bool changed = false;
    int code = store_save_run(&changed, state->db, record, error);

    state->read_count++;
    state->merged_count += changed;
    return code;
}

static bool is_same_file(const char *path, const char *other_path)
{
    struct stat one;
    struct stat other;

    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

static int merge_files(merger *state, const char *const *paths, error_text *error)
{
    int code = store_begin(state->db, error);

    /* `merge *.db` may name the target too, which has nothing new and would wait for itself. */
    for (; !code && *paths; paths++)
        if (!is_same_file(*paths, store_path(state->db)))
            code = archive_each_run(*paths, merge_run, state, error);

    return code ? code : store_commit(state->db, error);
}

static int print_outcome(const merger *state, bool json, error_text *error)
{
    size_t known_count = state->read_count - state->merged_count;

    if (json) {
        cJSON *outcome = cJSON_CreateObject();

        cJSON_AddNumberToObject(outcome, "merged", (double)state->merged_count);
        cJSON_AddNumberToObject(outcome, "known", (double)known_count);
        return json_print(stdout, outcome, error);
    }

    printf("Merged %zu run%s; %zu already known.\n", state->merged_count,
           state->merged_count == 1 ? "" : "s", known_count);
    return 0;
}

static int run_merge(const arguments *args, error_text *error)
{
    merger state = {0};
    struct stat status;

    /* Before the target is created: a misspelt name should leave nothing behind. */
    for (const char *const *path = args->operands; *path; path++)
        if (stat(*path, &status) != 0)
            return error_set(error, WGTUNE_ERROR_INPUT, "%s: %s", *path, strerror(errno));

    int code = store_open(&state.db, args->db, STORE_WRITE, error);
    if (code)
        return code;

    code = merge_files(&state, args->operands, error);
    store_close(state.db);

    if (code)
        return error_wrap(error, code, "nothing merged: ");
    return print_outcome(&state, args->json, error);
}

const command command_merge = {
    .name = "merge",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = TAKES(DB) | TAKES(JSON),
    .summary = "add the results of other databases or of JSON reports",
    .details = "A FILE is a database or the output of `wgtune report --format json`. Either all\n"
               "of them are merged or none is. Their order does not matter, and merging a file\n"
               "again changes nothing. The latest complete run of a workload gives its answers.\n"
               "\n"
               "Examples:\n"
               "  wgtune merge node1.db node2.db\n"
               "  wgtune merge results.json --db app/wgtune.db\n"
               "  ssh node1 wgtune report --format json | wgtune merge /dev/stdin\n",
    .run = run_merge,
};
