/* The table of the formats of `wgtune report`. */
#include "report/formats.h"

#include "core/array.h"
#include "report/archive.h"

#include <string.h>

enum { FOUND_ONE = 1 };

static int stop_at_first(run *record, void *context, error_text *error)
{
    (void)record;
    (void)context;
    (void)error;
    return FOUND_ONE;
}

/* An archive has every run, also those that later ones replaced. */
static int format_json(FILE *out, report_job *job, error_text *error)
{
    run_filter filter = job->query.filter;

    if (job->query.name_count > (filter.name ? 0 : 1))
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "--format json takes one NAME, or none for all");
    if (job->query.name_count)
        filter.name = job->query.names[0];

    int code = store_each_run(job->db, &filter, stop_at_first, NULL, error);
    job->has_runs = code == FOUND_ONE;
    return code < 0 ? code : archive_write(out, job->db, &filter, error);
}

static const report_format formats[] = {
    {"text", ".txt", format_text, false},
    {"html", ".html", format_html, false},
    {"markdown", ".md", format_markdown, false},
    {"csv", ".csv", format_csv, false},
    {"json", ".json", format_json, true},
    {"t4", ".t4", format_t4, false},
    {"c", ".h", format_c, false},
};

int formats_choose(const report_format **out, const char *name, const char *path, error_text *error)
{
    const char *extension = path ? strrchr(path, '.') : NULL;

    for (*out = formats; *out < formats + COUNT_OF(formats); (*out)++) {
        if (name ? text_is(name, (*out)->name) || text_is(name, (*out)->extension + 1)
                 : extension && text_is(extension, (*out)->extension))
            return 0;
    }

    *out = formats;
    if (name)
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "--format: \"%s\" is not text, html, markdown, csv, json, t4 or c", name);
    return 0;
}

int formats_write(FILE *out, const report_format *format, report_job *job, error_text *error)
{
    if (format->reads_store)
        return format->write(out, job, error);

    selection_query query = job->query;
    query.filter.current_only = true;

    int code = selection_read(&job->chosen, job->db, &query, error);
    job->has_runs = job->chosen.count > 0;
    if (code == 0)
        code = format->write(out, job, error);

    selection_clear(&job->chosen);
    return code;
}
