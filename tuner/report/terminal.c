/* Lines for a terminal: within 80 columns, and with nothing that it would obey. */
#include "report/terminal.h"

#include "core/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LABEL_COLUMNS = 10, NOTE_INDENT = 2 + LABEL_COLUMNS + 1, HEADING_INDENT = 4 };

/* At most what a character takes, from one byte of it: every wide one has three bytes or more. */
static int columns_of_byte(unsigned char byte)
{
    if (byte >= 0xE0)
        return 2;
    return (byte & 0xC0) != 0x80;
}

/* The bytes of `text` that fit `columns`, ending between words unless one word fills the line. */
static size_t fitting_bytes(const char *text, int columns)
{
    size_t last_space = 0;
    size_t at = 0;

    for (; text[at]; at++) {
        if (text[at] == ' ')
            last_space = at;
        columns -= columns_of_byte((unsigned char)text[at]);
        if (columns < 0)
            return last_space ? last_space : at;
    }
    return at;
}

static void write_note(void *context, const char *label, const char *text)
{
    FILE *out = context;
    int indent = label ? NOTE_INDENT : HEADING_INDENT;
    int column = label ? NOTE_INDENT : 0;

    if (label)
        fprintf(out, "  %-*s ", LABEL_COLUMNS, label);
    for (;;) {
        size_t length = fitting_bytes(text, TERMINAL_COLUMNS - column);

        fwrite(text, 1, length, out);
        fputc('\n', out);
        text += length + strspn(text + length, " ");
        if (!*text)
            return;
        fprintf(out, "%*s", indent, "");
        column = indent;
    }
}

note_sink terminal_sink(FILE *out)
{
    return (note_sink){write_note, out};
}

int terminal_columns(const char *text)
{
    int columns = 0;

    for (; *text; text++)
        columns += columns_of_byte((unsigned char)*text);
    return columns;
}

void terminal_cell(FILE *out, const char *text, int columns)
{
    char shown[4 * TERMINAL_COLUMNS];

    snprintf(shown, sizeof shown, "%s", text);
    text_make_printable(shown, false);

    bool cut = terminal_columns(shown) > columns;
    int room = columns - cut;
    const char *end = shown;

    while (*end && columns_of_byte((unsigned char)*end) <= room)
        room -= columns_of_byte((unsigned char)*end++);
    fprintf(out, "%.*s%s%*s", (int)(end - shown), shown, cut ? "…" : "", room, "");
}

bool terminal_wants_colour(FILE *out)
{
    const char *declined = getenv("NO_COLOR");
    const char *kind = getenv("TERM");

    return isatty(fileno(out)) && !(declined && *declined) && !(kind && strcmp(kind, "dumb") == 0);
}
