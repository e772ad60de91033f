/* The report for a terminal: each result with its heat map, then an overview, which is what stays
 * on the screen. */
#include "report/formats.h"
#include "report/heat.h"
#include "report/relations.h"
#include "report/summary.h"
#include "report/terminal.h"

#include <stdlib.h>

typedef enum { KERNEL, SIZE, DEVICE, BEST, TIME, SPEEDUP, COLUMN_COUNT } overview_column;

enum { COLUMN_GAP = 2 };

typedef struct {
    FILE *out; /* NULL while the rows are only measured */
    int widths[COLUMN_COUNT];
} overview;

static void add_row(overview *table, const char *const cells[COLUMN_COUNT])
{
    for (overview_column column = 0; column < COLUMN_COUNT; column++) {
        int columns = terminal_columns(cells[column]);
        int *width = &table->widths[column];

        if (!table->out) {
            *width = columns > *width ? columns : *width;
            continue;
        }

        /* Numbers stand to the right. */
        int indent = column >= TIME && columns < *width ? *width - columns : 0;
        fprintf(table->out, "%*s", (column ? COLUMN_GAP : 0) + indent, "");
        terminal_cell(table->out, cells[column], *width - indent);
    }
    if (table->out)
        fputc('\n', table->out);
}

static void add_rows(overview *table, const selection *chosen)
{
    add_row(table, (const char *[]){"kernel", "size", "device", "best", "time", "speed-up"});

    for (const entry *item = chosen->entries; item < chosen->entries + chosen->count; item++) {
        summary_row row = summary_row_of(&item->found);
        short_text size = shape_text(item->record.size);
        char *workload = result_workload_text(&item->record);

        add_row(table,
                (const char *[]){note_or_blank(workload), size.chars, item->record.device.name,
                                 row.local.chars, row.time.chars, row.over_baseline.chars});
        free(workload);
    }
}

static void narrow_to_terminal(overview *table)
{
    int excess = (COLUMN_COUNT - 1) * COLUMN_GAP - TERMINAL_COLUMNS;

    for (overview_column column = 0; column < COLUMN_COUNT; column++)
        excess += table->widths[column];

    for (; excess > 0; excess--) {
        overview_column widest = DEVICE;

        for (overview_column column = 0; column < COLUMN_COUNT; column++) {
            if (table->widths[column] > table->widths[widest])
                widest = column;
        }
        table->widths[widest]--;
    }
}

static void print_overview(FILE *out, const selection *chosen)
{
    overview table = {0};

    add_rows(&table, chosen);
    narrow_to_terminal(&table);
    table.out = out;
    add_rows(&table, chosen);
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
