/* The results as a C header, for programs that cannot link the library. */
#include "report/template.h"

#include <stdlib.h>

/* Octal escapes end after three digits, and '?' could start a trigraph. */
static void write_string(FILE *out, const char *text)
{
    fputc('"', out);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at == '"' || *at == '\\' || *at == '?')
            fprintf(out, "\\%c", *at);
        else if (*at < ' ' || *at > '~')
            fprintf(out, "\\%03o", *at);
        else
            fputc(*at, out);
    }
    fputc('"', out);
}

static void write_sides(FILE *out, shape sides)
{
    if (shape_is_auto(sides))
        fputs("{0, 0, 0},", out);
    else
        fprintf(out, "{%zu, %zu, %zu},", shape_side(sides, 0), shape_side(sides, 1),
                shape_side(sides, 2));
}

static void write_launch(FILE *out, const run *record, const run_trial *trial)
{
    if (!trial) {
        fputs("     {0, {0, 0, 0}, {0, 0, 0}, \"\", 0}", out);
        return;
    }

    const run_build *build = &record->builds[trial->what.build];
    bool beyond_limit =
        build->kernel_items && shape_volume(trial->what.local) > build->kernel_items;

    fprintf(out, "     {%u, ", trial->range.dims);
    write_sides(out, trial->what.local);
    fputc(' ', out);
    write_sides(out, launch_global(trial->range, trial->what.local, trial->what.mode));
    fputc(' ', out);
    write_string(out, build->defines);
    fprintf(out, ", %d}", beyond_limit);
}

static int write_row(FILE *out, const result *found, error_text *error)
{
    const run *record = found->record;
    char *constants = result_values_text(record->constants);

    if (!constants)
        return error_no_memory(error);

    const char *texts[] = {record->name,          constants,
                           record->kernel.hex,    record->device.name,
                           record->device.driver, NULL};
    fputs("    {", out);
    for (const char **text = texts; *text; text++) {
        write_string(out, *text);
        fputs(", ", out);
    }
    write_sides(out, record->size);

    fputc('\n', out);
    write_launch(out, record, found->unpadded);
    fputs(",\n", out);
    write_launch(out, record, found->best);
    fputs("},\n", out);

    free(constants);
    return 0;
}

static int write_rows(FILE *out, report_job *job, error_text *error)
{
    int code = 0;

    fputs("/* name, constants, kernel, device, driver, size, unpadded, best */\n", out);
    for (size_t at = 0; code == 0 && at < job->chosen.count; at++)
        code = write_row(out, &job->chosen.entries[at].found, error);
    return code;
}

int format_c(FILE *out, report_job *job, error_text *error)
{
    return template_write(out, "table.h", write_rows, job, error);
}
