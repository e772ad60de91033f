/* wgtune report: shows the stored results. */
#include "cli/filter.h"
#include "report/formats.h"
#include "report/output.h"
#include "report/terminal.h"

#include <stdlib.h>
#include <string.h>

/* Into memory, so that a failure leaves no part of a report, and a pager holds no lock. */
static int render(file_bytes *out, const report_format *format, report_job *job, error_text *error)
{
    FILE *memory = open_memstream(&out->data, &out->size_bytes);

    if (!memory)
        return error_no_memory(error);

    int code = formats_write(memory, format, job, error);
    bool complete = !ferror(memory);

    complete &= fclose(memory) == 0;
    return code == 0 && !complete ? error_no_memory(error) : code;
}

static void explain(const report_job *job, const arguments *args)
{
    bool filtered = args->operand_count || args->kernel || args->device || args->size_count;

    if (*job->remark.message)
        say("%s", job->remark.message);
    if (job->has_runs)
        return;

    if (filtered)
        say("no result in %s matches; `wgtune report` shows all, and `wgtune tune` measures more",
            store_path(job->db));
    else
        say("no results in %s yet; run `wgtune tune` to measure some", store_path(job->db));
}

static int run_report(const arguments *args, error_text *error)
{
    const char *path = args->output && strcmp(args->output, "-") != 0 ? args->output : NULL;
    const char *format_name = args->json && !args->format ? "json" : args->format;
    const report_format *format;
    file_bytes content = {0};
    report_job job = {
        .query = {.names = args->operands, .name_count = args->operand_count},
        .colour = !path && terminal_wants_colour(stdout),
    };

    int code = formats_choose(&format, format_name, path, error);
    if (code == 0)
        code = filter_from_options(&job.query.filter, args, error);
    if (code == 0)
        code = store_open(&job.db, args->db, STORE_READ, error);
    if (code == 0 && path)
        code = output_check(path, store_path(job.db), error);
    if (code == 0)
        code = render(&content, format, &job, error);

    if (code == 0 && path)
        code = output_save(path, content, error);
    else if (code == 0)
        fwrite(content.data, 1, content.size_bytes, stdout);
    if (code == 0)
        explain(&job, args);

    free(content.data);
    store_close(job.db);
    return code;
}

const command command_report = {
    .name = "report",
    .operands = "[NAME...]",
    .max_operands = SIZE_MAX,
    .options = TAKES(FORMAT) | TAKES(OUTPUT) | TAKES(KERNEL) | TAKES(SIZE) | TAKES(DEVICE) |
               TAKES(DB) | TAKES(JSON),
    .summary = "show what is fastest, by how much, and why",
    .details = "It reads only the database. NAME, like --kernel, is a profile's name. Without\n"
               "--format, the extension of the output file decides.\n\n"
               "Formats:\n"
               "  text      summaries, findings and heat maps for a terminal\n"
               "  html      one page with charts, which works offline\n"
               "  markdown  a table and the findings, for a pull request\n"
               "  csv       a row for each size that was tried\n"
               "  json      every run in full, which `wgtune merge` reads back\n"
               "  t4        one search, for other tuners and `wgtune replay`\n"
               "  c         a header with the table, for programs that cannot link the library\n\n"
               "Examples:\n"
               "  wgtune report\n"
               "  wgtune report -o report.html\n"
               "  wgtune report transpose --device gpu --format markdown\n",
    .run = run_report,
};
