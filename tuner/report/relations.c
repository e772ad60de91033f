/* A result beside others: the naive kernel, the best sizes of other devices, and its own other
 * parameter values. */
#include "report/relations.h"

#include "report/findings.h"
#include "report/summary.h"
#include "report/worth.h"

#include <stdlib.h>
#include <string.h>

/* Builds are numbered within a run, so they are matched by their parameters. */
static const run_trial *find_same_launch(const run *record, const entry *lender)
{
    const candidate *wanted = &lender->found.best->what;
    const char *params = lender->record.builds[wanted->build].params;

    for (size_t at = 0; at < record->trial_count; at++) {
        const candidate *tried = &record->trials[at].what;

        if (tried->mode != MODE_SPLIT && shape_equal(tried->local, wanted->local) &&
            strcmp(record->builds[tried->build].params, params) == 0)
            return &record->trials[at];
    }
    return NULL;
}

static loan borrow(const entry *borrower, const entry *lender)
{
    const run_trial *trial = find_same_launch(&borrower->record, lender);
    launch_limits limits = device_limits(&borrower->record.device);
    shape local = lender->found.best->what.local;

    if (result_is_timed(trial))
        return (loan){lender, trial, NULL};
    if (trial && trial->status != TRIAL_OK)
        return (loan){lender, NULL, trial_status_names[trial->status]};
    if (!shape_is_auto(local) && launch_broken_rule(&limits, local, local) != RULE_NONE)
        return (loan){lender, NULL, trial_status_names[TRIAL_ILLEGAL]};
    return (loan){lender, NULL, "not measured"};
}

size_t relations_loans(loan out[RELATIONS_MAX_LENDERS], const entry *borrower)
{
    size_t count = 0;

    if (!borrower->found.best)
        return 0;

    for (size_t at = 0; at < borrower->peer_count && count < RELATIONS_MAX_LENDERS; at++) {
        const entry *peer = &borrower->peers[at];

        if (peer->found.best && identity_equal(peer->record.kernel, borrower->record.kernel))
            out[count++] = borrow(borrower, peer);
    }
    return count;
}

static void note_loan(const note_sink *sink, const char *label, const result *found, loan lent)
{
    const char *device = lent.lender->record.device.name;
    char *launch = result_launch_text(&lent.lender->record, lent.lender->found.best);

    if (lent.trial == found->best)
        note(sink, label, "%s is also the best on %s", note_or_blank(launch), device);
    else if (lent.trial)
        note(sink, label, "here %s, the best on %s, %s", note_or_blank(launch), device,
             findings_cost_text(lent.trial, found->best).chars);
    else
        note(sink, label, "%s, the best on %s: %s here", note_or_blank(launch), device,
             lent.why_not);
    free(launch);
}

static void note_loans(const note_sink *sink, const entry *item)
{
    loan loans[RELATIONS_MAX_LENDERS];
    size_t count = relations_loans(loans, item);
    size_t noted = 0;

    for (size_t at = 0; at < count; at++) {
        if (loans[at].lender != item)
            note_loan(sink, noted++ ? "" : "devices", &item->found, loans[at]);
    }
}

void relations_note_naive(const note_sink *sink, const entry *item)
{
    if (!item->naive || !item->found.best)
        return;

    const run_trial *naive = item->naive->found.best;
    speedup gain = result_speedup(item->found.best, naive);

    note(sink, "beside", "%s (%s to %s) over %s at its best, %s in %s",
         result_ratio_text(gain.ratio).chars, result_ratio_text(gain.low).chars,
         result_ratio_text(gain.high).chars, item->naive->record.name,
         shape_text(naive->what.local).chars, result_time_text(naive).chars);
}

static void note_param(const note_sink *sink, const result *found, const param_worth *param)
{
    char *list = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&list, &length);

    for (size_t at = 0; out && at < param->value_count; at++) {
        const value_worth *value = &param->values[at];
        short_text cost = result_ratio_text(result_cost(value->fastest, found->best));

        fprintf(out, "%s%.16g (%s)", at ? ", " : "", value->value,
                value->fastest == found->best ? "best" : cost.chars);
    }
    if (out)
        fclose(out);

    note(sink, "", "%s = %s", param->name, note_or_blank(list));
    free(list);
}

int relations_all_notes(const note_sink *sink, const entry *item, error_text *error)
{
    worth_table worth;
    int code = worth_of(&worth, &item->found, error);

    summary_notes(sink, &item->found);
    summary_note_origin(sink, &item->record);
    relations_note_naive(sink, item);
    findings_notes(sink, &item->found);

    if (worth.count)
        note(sink, "params", "the lowest time measured with each value, against the best:");
    for (size_t at = 0; at < worth.count; at++)
        note_param(sink, &item->found, &worth.params[at]);
    worth_clear(&worth);

    note_loans(sink, item);
    return code;
}
