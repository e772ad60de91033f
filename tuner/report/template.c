/* The files of tuner/report/assets, with their gaps filled. */
#include "report/template.h"

#include "core/file.h"

#include <string.h>

extern const embedded_file embedded_report[];

static const char GAP_START[] = "/*@";
static const char GAP_END[] = "@*/";

static const embedded_file *find_asset(const char *name, size_t length)
{
    short_text path;

    snprintf(path.chars, sizeof path.chars, "tuner/report/assets/%.*s", (int)length, name);
    return embedded_find(embedded_report, path.chars);
}

int template_write(FILE *out, const char *asset, report_writer *fill, report_job *job,
                   error_text *error)
{
    const char *text = find_asset(asset, strlen(asset))->data;
    int code = 0;

    for (const char *gap; code == 0 && (gap = strstr(text, GAP_START));) {
        const char *name = gap + strlen(GAP_START);
        const char *end = strstr(name, GAP_END);
        const embedded_file *part = find_asset(name, (size_t)(end - name));

        fwrite(text, 1, (size_t)(gap - text), out);
        if (part)
            fputs(part->data, out);
        else
            code = fill(out, job, error);
        text = end + strlen(GAP_END);
    }

    fputs(text, out);
    return code;
}
