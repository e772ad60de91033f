/* wgtune diff: compares the results of two databases. */
#include "report/diff.h"
#include "cli/filter.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Separate runs differ by more than the samples of one do. */
static const double DEFAULT_THRESHOLD_PERCENT = 5;

static int read_runs(selection *out, const char *path, const selection_query *query,
                     error_text *error)
{
    store *db = NULL;

    /* The store reads a missing file as empty, which would hide a misspelt path. */
    if (access(path, F_OK) != 0)
        return error_set(error, WGTUNE_ERROR_INPUT, "%s: %s", path, strerror(errno));

    int code = store_open(&db, path, STORE_READ, error);
    if (code == 0)
        code = selection_read(out, db, query, error);
    store_close(db);

    /* The exit status of a failed store would read as a regression. */
    return code == WGTUNE_ERROR_STORE ? WGTUNE_ERROR_INPUT : code;
}

static int show_changes(const change_list *list, const arguments *args, error_text *error)
{
    const size_t *totals = list->totals;
    int code = 0;

    if (args->json)
        code = diff_print_json(stdout, list, error);
    else if (list->count)
        diff_print(stdout, list);

    if (code != 0)
        return code;
    if (list->count == totals[CHANGE_ADDED] + totals[CHANGE_REMOVED])
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "%s and %s share no result of one name, size and device to compare",
                         args->operands[0], args->operands[1]);
    return totals[CHANGE_SLOWER] || totals[CHANGE_FAILED] ? EXIT_FAILED : EXIT_DONE;
}

static int run_diff(const arguments *args, error_text *error)
{
    double percent = args->threshold_percent ? args->threshold_percent : DEFAULT_THRESHOLD_PERCENT;
    selection_query query = {0};
    selection before = {0};
    selection after = {0};
    change_list list = {0};

    int code = filter_from_options(&query.filter, args, error);
    if (code == 0)
        code = read_runs(&before, args->operands[0], &query, error);
    if (code == 0)
        code = read_runs(&after, args->operands[1], &query, error);
    if (code == 0)
        code = diff_compare(&list, &before, &after, percent / 100, error);
    if (code == 0)
        code = show_changes(&list, args, error);

    free(list.changes);
    selection_clear(&before);
    selection_clear(&after);
    return code;
}

const command command_diff = {
    .name = "diff",
    .operands = "OLD.db NEW.db",
    .min_operands = 2,
    .max_operands = 2,
    .options = TAKES(THRESHOLD) | TAKES(KERNEL) | TAKES(SIZE) | TAKES(DEVICE) | TAKES(JSON),
    .summary = "call each result faster, slower, the same or unsure",
    .details = "It compares the best times of each name, size and device. A change counts if it\n"
               "is beyond the noise and above --threshold, which is 5 by default.\n\n"
               "It exits with 1 if a result is slower or has no correct size any more, with 2\n"
               "if there is nothing to compare, and else with 0.\n\n"
               "Examples:\n"
               "  wgtune tune --db new.db && wgtune diff old.db new.db\n"
               "  wgtune diff old.db new.db --threshold 10 --json\n",
    .run = run_diff,
};
