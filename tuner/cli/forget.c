/* wgtune forget: deletes the stored runs of a profile. */
#include "cli/command.h"

#include "cli/filter.h"
#include "report/json.h"

#include <unistd.h>

/* Opens for reading first, so that a misspelt --db is not created. */
static int forget_runs(size_t *deleted, const char *path, const run_filter *filter,
                       error_text *error)
{
    store *db;
    int code = store_open(&db, path, STORE_READ, error);
    if (code)
        return code;

    bool exists = access(store_path(db), F_OK) == 0;

    store_close(db);
    if (!exists)
        return 0;

    code = store_open(&db, path, STORE_WRITE, error);
    if (code)
        return code;

    code = store_forget(deleted, db, filter, error);
    store_close(db);
    return code;
}

static int run_forget(const arguments *args, error_text *error)
{
    run_filter filter;
    size_t deleted = 0;

    int code = filter_from_options(&filter, args, error);
    if (code)
        return code;

    filter.name = args->operands[0];
    code = forget_runs(&deleted, args->db, &filter, error);
    if (code)
        return code;

    if (deleted == 0)
        say("no run of \"%s\" matches; `wgtune report` lists what is stored", filter.name);

    if (args->json) {
        cJSON *outcome = cJSON_CreateObject();

        cJSON_AddNumberToObject(outcome, "forgotten", (double)deleted);
        return json_print(stdout, outcome, error);
    }

    printf("Forgot %zu run%s.\n", deleted, deleted == 1 ? "" : "s");
    return 0;
}

const command command_forget = {
    .name = "forget",
    .operands = "NAME",
    .min_operands = 1,
    .max_operands = 1,
    .options = TAKES(SIZE) | TAKES(DEVICE) | TAKES(DB) | TAKES(JSON),
    .summary = "delete the stored results of a profile",
    .details = "NAME is a profile's name. Its runs go, with their history, at every size and on\n"
               "every device unless --size or --device narrows that. Programs then get their\n"
               "fallback. Merging an older copy of the database brings the runs back.\n"
               "\n"
               "Examples:\n"
               "  wgtune forget transpose\n"
               "  wgtune forget transpose --size 2048x2048 --device gpu\n",
    .run = run_forget,
};
