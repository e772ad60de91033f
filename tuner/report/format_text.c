/* The report for a terminal: each result with its heat map, then an overview, which is what stays
 * on the screen. */
#include "report/formats.h"
#include "report/heat.h"
#include "report/relations.h"
#include "report/summary.h"
#include "report/terminal.h"

#include <stdlib.h>

typedef enum { KERNEL, SIZE, DEVICE, BEST, TIME, SPEEDUP, COLUMN_COUNT } overview_column;

static const int column_widths[COLUMN_COUNT] = {23, 11, 17, 8, 7, 8};

static void print_cells(FILE *out, const char *const cells[COLUMN_COUNT])
{
    for (overview_column column = 0; column < SPEEDUP; column++) {
        terminal_cell(out, cells[column], column_widths[column]);
        fputc(' ', out);
    }
    fprintf(out, "%*.*s\n", column_widths[SPEEDUP], column_widths[SPEEDUP], cells[SPEEDUP]);
}

static void print_overview(FILE *out, const selection *chosen)
{
    print_cells(out, (const char *[]){"kernel", "size", "device", "best", "time", "speed-up"});

    for (const entry *item = chosen->entries; item < chosen->entries + chosen->count; item++) {
        summary_row row = summary_row_of(&item->found);
        short_text size = shape_text(item->record.size);
        char *workload = result_workload_text(&item->record);

        print_cells(out,
                    (const char *[]){note_or_blank(workload), size.chars, item->record.device.name,
                                     row.local.chars, row.time.chars, row.over_baseline.chars});
        free(workload);
    }
}

int format_text(FILE *out, report_job *job, error_text *error)
{
    note_sink sink = terminal_sink(out);
    bool several = job->chosen.count > 1;
    int code = 0;

    for (size_t at = 0; code == 0 && at < job->chosen.count; at++) {
        const entry *item = &job->chosen.entries[at];

        summary_note_title(&sink, &item->record);
        code = relations_all_notes(&sink, item, error);
        heat_print(out, &item->found, job->colour);
        if (several)
            fputc('\n', out);
    }

    if (several)
        print_overview(out, &job->chosen);
    return code;
}
