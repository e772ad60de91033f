/* Notes: labelled lines of plain text, which each format lays out and escapes in its own way. */
#ifndef REPORT_NOTE_H
#define REPORT_NOTE_H

#include "core/error.h"

typedef struct {
    /* `text` is valid UTF-8 without control characters. */
    void (*write)(void *context, const char *label, const char *text);
    void *context;
} note_sink;

void note(const note_sink *sink, const char *label, const char *format, ...) PRINTF_LIKE(3);

/* What stands in a note for a string that could not be allocated. */
const char *note_or_blank(const char *text);

#endif
