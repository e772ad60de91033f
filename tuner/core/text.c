/* Small operations on strings. */
#include "core/text.h"

#include "core/array.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *text_format(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    int length = vsnprintf(NULL, 0, format, values);
    va_end(values);

    char *text = length < 0 ? NULL : malloc((size_t)length + 1);
    if (!text)
        return NULL;

    va_start(values, format);
    vsnprintf(text, (size_t)length + 1, format, values);
    va_end(values);
    return text;
}

char *text_copy(const char *text)
{
    size_t size_bytes = strlen(text) + 1;
    char *copy = malloc(size_bytes);

    return copy ? memcpy(copy, text, size_bytes) : NULL;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

bool text_contains(const char *text, const char *part)
{
    do {
        size_t matched = 0;
        while (part[matched] && same_letter(text[matched], part[matched]))
            matched++;
        if (!part[matched])
            return true;
    } while (*text++);
    return false;
}

bool text_is(const char *text, const char *word)
{
    return strlen(text) == strlen(word) && text_contains(text, word);
}

int text_find(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return (int)i;
    return -1;
}

/* Whether at most `edits` insertions, deletions, changes or swaps of neighbours turn `a` to `b`. */
static bool within_edits(const char *a, const char *b, unsigned edits)
{
    while (*a && same_letter(*a, *b)) {
        a++;
        b++;
    }
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= edits;
    if (edits == 0)
        return false;

    bool swapped = same_letter(a[0], b[1]) && same_letter(a[1], b[0]);
    return within_edits(a + 1, b + 1, edits - 1) || within_edits(a + 1, b, edits - 1) ||
           within_edits(a, b + 1, edits - 1) || (swapped && within_edits(a + 2, b + 2, edits - 1));
}

const char *text_nearest(const char *name, const char *const *names, size_t count)
{
    size_t length = strlen(name);
    unsigned max_edits = length < 2 ? 0 : length < 5 ? 1 : length < 10 ? 2 : 3;

    for (unsigned edits = 0; edits <= max_edits; edits++)
        for (size_t i = 0; i < count; i++)
            if (within_edits(name, names[i], edits))
                return names[i];
    return NULL;
}

/* The length of the printable character at `at`, or 0. */
static size_t printable_bytes(const unsigned char *at)
{
    static const uint32_t lowest[] = {0, 0, 0xa0, 0x800, 0x10000};

    if (at[0] < 0x80)
        return at[0] >= ' ' && at[0] != 0x7f;
    if (at[0] < 0xc0 || at[0] > 0xf4)
        return 0;

    size_t length = at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : 4;
    uint32_t code = at[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3fU);
    }

    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    bool reorders = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code < lowest[length] || code > 0x10ffff || surrogate || reorders ? 0 : length;
}

void text_make_printable(char *text, bool keep_lines)
{
    while (*text) {
        size_t length = printable_bytes((const unsigned char *)text);

        if (length == 0 && !(keep_lines && (*text == '\n' || *text == '\t')))
            *text = '?';
        text += length ? length : 1;
    }
}

static short_text with_unit(double value, double step, const char *const *units, size_t count)
{
    size_t unit = 0;
    while (value >= 999.5 && unit + 1 < count) {
        value /= step;
        unit++;
    }

    short_text text;
    int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    snprintf(text.chars, sizeof text.chars, "%.*f %s", decimals, value, units[unit]);
    return text;
}

short_text text_duration(double ns)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};

    return with_unit(ns, 1000, units, COUNT_OF(units));
}

short_text text_bytes(double bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"};

    return with_unit(bytes, 1024, units, COUNT_OF(units));
}
