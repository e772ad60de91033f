/* Notes: labelled lines of plain text, which each format lays out and escapes in its own way. */
#include "report/note.h"

#include "core/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const char *note_or_blank(const char *text)
{
    return text ? text : "(out of memory)";
}

void note(const note_sink *sink, const char *label, const char *format, ...)
{
    char *text = NULL;
    va_list values;

    va_start(values, format);
    if (vasprintf(&text, format, values) < 0)
        text = NULL;
    else
        text_make_printable(text, false);
    va_end(values);

    sink->write(sink->context, label, note_or_blank(text));
    free(text);
}
