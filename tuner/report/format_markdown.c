/* The report for a pull request: an overview table, then each result's notes. */
#include "report/formats.h"
#include "report/relations.h"
#include "report/summary.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Whether the character is the one by which forges recognise a bare link. */
static bool starts_link(const char *text, const char *at)
{
    if (*at == ':')
        return at[1] == '/';
    return *at == '.' && at - text >= 3 && strncasecmp(at - 3, "www", 3) == 0;
}

/* `text` is printable. */
static void write_escaped(FILE *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        if (*at == '<' || *at == '>' || *at == '&')
            fputs(*at == '&' ? "&amp;" : *at == '<' ? "&lt;" : "&gt;", out);
        else if (*at == '@' || *at == '#')
            /* Forges find mentions and references after escapes are undone. */
            fprintf(out, "\\%c&#8203;", *at);
        else if (strchr("\\`*_[]|~$!", *at) || starts_link(text, at))
            fprintf(out, "\\%c", *at);
        else
            fputc(*at, out);
    }
}

static void write_cell(void *out, const char *label, const char *text)
{
    (void)label;
    fputs("| ", out);
    write_escaped(out, text);
    fputc(' ', out);
}

static void write_note(void *out, const char *label, const char *text)
{
    if (!label)
        fputs("\n## ", out);
    else if (*label)
        fprintf(out, "- **%s**: ", label);
    else
        fputs("  - ", out);

    write_escaped(out, text);
    fputs(label ? "\n" : "\n\n", out);
}

static void write_row(FILE *out, const entry *item)
{
    const note_sink cell = {write_cell, out};
    const run_trial *best = item->found.best;
    summary_row row = summary_row_of(&item->found);
    char *workload = result_workload_text(&item->record);
    char *launch = best ? result_launch_text(&item->record, best) : NULL;

    note(&cell, NULL, "%s", note_or_blank(workload));
    note(&cell, NULL, "%s", shape_text(item->record.size).chars);
    note(&cell, NULL, "%s", item->record.device.name);
    note(&cell, NULL, "%s", launch ? launch : row.local.chars);
    fprintf(out, "| %s | %s | %s over %s | %s | %s |\n", row.time.chars, row.interval.chars,
            row.over_baseline.chars, row.baseline.chars, row.over_square.chars,
            row.bandwidth.chars);

    free(launch);
    free(workload);
}

int format_markdown(FILE *out, report_job *job, error_text *error)
{
    const note_sink sink = {write_note, out};
    const selection *chosen = &job->chosen;
    int code = 0;

    fputs("# Work-group sizes\n\n", out);
    if (chosen->count == 0) {
        fputs("No results yet. Run `wgtune tune` to measure some.\n", out);
        return 0;
    }

    fputs("| kernel | size | device | best | time | 95% interval | speed-up | over 16x16 "
          "| bandwidth |\n"
          "| --- | --- | --- | --- | ---: | ---: | ---: | ---: | ---: |\n",
          out);
    for (size_t at = 0; at < chosen->count; at++)
        write_row(out, &chosen->entries[at]);

    for (size_t at = 0; code == 0 && at < chosen->count; at++) {
        summary_note_title(&sink, &chosen->entries[at].record);
        code = relations_all_notes(&sink, &chosen->entries[at], error);
    }
    return code;
}
