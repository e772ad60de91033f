/* The report for a spreadsheet: a row for each launch that was tried, each result's best first. */
#include "report/formats.h"
#include "report/note.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char header[] = "name,constants,size,device,driver,kernel,params,local,global,mode,"
                             "best,tied,baseline,status,median_ns,low_ns,high_ns,samples,reason\n";

static bool starts_formula(const char *text)
{
    text += strspn(text, " \"");
    return *text && strchr("=+-@", *text);
}

/* `separator` follows the field. A leading apostrophe makes spreadsheets take it as text. Where
 * they split at semicolons, a cell also starts after each of those. */
static void write_field(void *out, const char *separator, const char *text)
{
    bool quoted = strpbrk(text, "\",;");

    fputs(quoted ? "\"" : "", out);
    for (const char *at = text; *at; at++) {
        if ((at == text || at[-1] == ';') && starts_formula(at))
            fputc('\'', out);
        if (*at == '"')
            fputc('"', out);
        fputc(*at, out);
    }
    fputs(quoted ? "\"" : "", out);
    fputs(separator, out);
}

static void write_values(const note_sink *field, const char *json_object)
{
    char *values = result_values_text(json_object);

    note(field, ",", "%s", note_or_blank(values));
    free(values);
}

/* The fields that all rows of a run share, to free. */
static char *shared_fields(const run *record)
{
    char *text = NULL;
    size_t length = 0;
    const note_sink field = {write_field, open_memstream(&text, &length)};

    if (!field.context)
        return NULL;

    note(&field, ",", "%s", record->name);
    write_values(&field, record->constants);
    note(&field, ",", "%s", shape_text(record->size).chars);
    note(&field, ",", "%s", record->device.name);
    note(&field, ",", "%s", record->device.driver);
    note(&field, ",", "%s", record->kernel.hex);
    fclose(field.context);
    return text;
}

static void write_row(FILE *out, const char *shared, const result *found, const run_trial *trial)
{
    const note_sink field = {write_field, out};
    const candidate *what = &trial->what;

    fputs(shared, out);
    write_values(&field, found->record->builds[what->build].params);
    fprintf(out, "%s,%s,%s,%d,%d,%d,%s,", shape_text(what->local).chars,
            shape_text(launch_global(trial->range, what->local, what->mode)).chars,
            launch_mode_names[what->mode], trial == found->best, trial->tied, trial->baseline,
            trial_status_names[trial->status]);

    if (result_is_timed(trial))
        fprintf(out, "%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%zu,", trial->time.median_ns,
                trial->time.low_ns, trial->time.high_ns, trial_samples(trial).count);
    else
        fputs(",,,0,", out);
    note(&field, "\n", "%s", trial->reason ? trial->reason : "");
}

int format_csv(FILE *out, report_job *job, error_text *error)
{
    fputs(header, out);

    for (size_t at = 0; at < job->chosen.count; at++) {
        const result *found = &job->chosen.entries[at].found;
        const run *record = found->record;
        char *shared = shared_fields(record);

        if (!shared)
            return error_no_memory(error);

        if (found->best)
            write_row(out, shared, found, found->best);
        for (size_t row = 0; row < record->trial_count; row++) {
            if (&record->trials[row] != found->best)
                write_row(out, shared, found, &record->trials[row]);
        }
        free(shared);
    }
    return 0;
}
