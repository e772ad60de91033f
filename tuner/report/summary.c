/* The few lines that say what one run found, for `wgtune tune` and for every report. */
#include "report/summary.h"

#include "report/terminal.h"

#include <inttypes.h>
#include <stdlib.h>

enum { TIES_NAMED = 6 };

static void note_winner(const note_sink *sink, const char *label, const result *found,
                        const run_trial *trial)
{
    short_text how = {""};

    if (trial->what.mode == MODE_PADDED)
        snprintf(how.chars, sizeof how.chars, ", padded to %.56s",
                 shape_text(shape_round_up(trial->range, trial->what.local)).chars);

    note(sink, label, "%s%s: %s (%s)", shape_text(trial->what.local).chars, how.chars,
         result_time_text(trial).chars, result_interval_text(trial).chars);
    if (found->best && trial->what.build != found->best->what.build)
        note(sink, "", "with %s", found->record->builds[trial->what.build].defines);
}

static void note_gain(const note_sink *sink, const char *label, const result *found,
                      const run_trial *other)
{
    speedup gain = result_speedup(found->best, other);
    bool same_build = other->what.build == found->best->what.build;
    char *launch = same_build ? NULL : result_launch_text(found->record, other);

    note(sink, label, "%s (%s to %s) over %s", result_ratio_text(gain.ratio).chars,
         result_ratio_text(gain.low).chars, result_ratio_text(gain.high).chars,
         launch ? launch : shape_text(other->what.local).chars);
    free(launch);
}

static void note_speedups(const note_sink *sink, const result *found)
{
    const run_trial *baseline = found->baseline;

    if (!baseline)
        note(sink, "speed-up", "unknown: no baseline was measured");
    else if (baseline == found->best)
        note(sink, "speed-up", "none: the baseline stays, as no size was shown to beat it");
    else if (result_is_timed(baseline))
        note_gain(sink, "speed-up", found, baseline);
    else
        note(sink, "speed-up", "unknown: the baseline, %s, was rejected (%s)",
             shape_text(baseline->what.local).chars, trial_status_names[baseline->status]);

    if (found->square && found->square != baseline && found->square != found->best)
        note_gain(sink, "", found, found->square);
}

/* Ties of other builds are only counted: their sizes mean nothing without their parameters. */
static void note_ties(const note_sink *sink, const result *found)
{
    char list[TIES_NAMED * (sizeof(short_text) + sizeof ", split")] = "";
    size_t length = 0;
    size_t named = 0;
    size_t same_build = 0;

    for (size_t at = 0; at < found->record->trial_count; at++) {
        const run_trial *trial = &found->record->trials[at];

        if (!trial->tied || trial->what.build != found->best->what.build)
            continue;
        if (same_build++ < TIES_NAMED)
            length += (size_t)snprintf(list + length, sizeof list - length, "%s%s%s",
                                       named++ ? ", " : "", shape_text(trial->what.local).chars,
                                       trial->what.mode == MODE_SPLIT ? " split" : "");
    }

    if (same_build > named)
        note(sink, "ties", "%s and %zu more", list, same_build - named);
    else if (named)
        note(sink, "ties", "%s", list);
    if (found->tie_count > same_build)
        note(sink, named ? "" : "ties", "%zu with other parameters", found->tie_count - same_build);
}

static void note_best(const note_sink *sink, const result *found)
{
    const char *defines = found->record->builds[found->best->what.build].defines;

    note_winner(sink, "best", found, found->best);
    if (*defines)
        note(sink, "options", "%s", defines);
    note_speedups(sink, found);
    note_ties(sink, found);

    if (found->record->bytes_moved)
        note(sink, "bandwidth", "%s", result_rate_text(result_bytes_per_s(found)).chars);

    if (!found->unpadded)
        note(sink, "unpadded", "none: only padded launches were found correct");
    else if (found->unpadded != found->best)
        note_winner(sink, "unpadded", found, found->unpadded);
}

static void note_search(const note_sink *sink, const result *found)
{
    static const char *const endings[STOP_COUNT] = {
        [STOP_FLAT] = "the landscape is flat: the sizes tried hardly differ",
        [STOP_TIME_LIMIT] = "the time limit cut the search short; a better size may exist",
        [STOP_EVALUATION_LIMIT] =
            "the evaluation limit cut the search short; a better size may exist",
    };
    const run *record = found->record;
    short_text rejected = {""};

    if (found->rejected_count)
        snprintf(rejected.chars, sizeof rejected.chars, ", %zu rejected", found->rejected_count);
    note(sink, "measured", "%zu of %" PRIu64 " legal %s%s", found->measured_count,
         record->legal_count, record->build_count > 1 ? "configurations" : "sizes", rejected.chars);

    if (endings[record->stop])
        note(sink, "note", "%s", endings[record->stop]);
    if (record->drifted)
        note(sink, "warning", "the device's speed drifted during the search");
    if (record->busy)
        note(sink, "warning", "the device seemed busy with other work; tune again when idle");
}

void summary_notes(const note_sink *sink, const result *found)
{
    static const char *const checks[CHECK_COUNT] = {
        [CHECK_CONSISTENT] = "consistent with the baseline (no independent reference)",
        [CHECK_VERIFIED] = "verified against an independent reference",
    };
    const run *record = found->record;

    if (found->best)
        note_best(sink, found);
    else if (record->stop == STOP_UNFINISHED)
        note(sink, "best", "none yet: the search did not finish");
    else
        note(sink, "best", "none: no single launch was found correct");

    if (found->split)
        note_winner(sink, "split", found, found->split);
    if (found->best || found->split)
        note(sink, "output", "%s", checks[record->check]);
    note_search(sink, found);
}

void summary_note_title(const note_sink *sink, const run *record)
{
    char *title = result_title(record);

    note(sink, NULL, "%s", note_or_blank(title));
    free(title);
}

void summary_print(FILE *out, const run *record)
{
    note_sink sink = terminal_sink(out);
    result found = result_of(record);

    summary_note_title(&sink, record);
    summary_notes(&sink, &found);
}

void summary_note_origin(const note_sink *sink, const run *record)
{
    note(sink, "tuned", "%s, driver %s, kernel %s (%.8s)", result_date_text(record).chars,
         record->device.driver, record->function, record->kernel.hex);
}

static short_text gain_text(const result *found, const run_trial *other)
{
    if (!result_is_timed(other))
        return (short_text){"-"};
    return result_ratio_text(result_cost(other, found->best));
}

summary_row summary_row_of(const result *found)
{
    const short_text blank = {"-"};
    const run_trial *best = found->best;
    double bytes_per_s = result_bytes_per_s(found);

    if (!best)
        return (summary_row){{"none"}, blank, blank, blank, blank, blank, blank};

    return (summary_row){
        .local = shape_text(best->what.local),
        .time = result_time_text(best),
        .interval = result_interval_text(best),
        .baseline = found->baseline ? shape_text(found->baseline->what.local) : blank,
        .over_baseline = gain_text(found, found->baseline),
        .over_square = gain_text(found, found->square),
        .bandwidth = bytes_per_s > 0 ? result_rate_text(bytes_per_s) : blank,
    };
}
