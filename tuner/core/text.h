/* Small operations on strings. */
#ifndef CORE_TEXT_H
#define CORE_TEXT_H

#include "core/error.h"

#include <stdbool.h>
#include <stdint.h>

/* Both return a string to free, or NULL when memory runs out. */
char *text_format(const char *format, ...) PRINTF_LIKE(1);
char *text_copy(const char *text);

/* Both ignore ASCII case. */
bool text_contains(const char *text, const char *part);
bool text_is(const char *text, const char *word);

/* The position of `name` among `names`, or -1. */
int text_find(const char *name, const char *const *names, size_t count);

/* The one of `names` that `name` is probably a misspelling of, or NULL. */
const char *text_nearest(const char *name, const char *const *names, size_t count);

/* Replaces, in place, control characters and bytes that are not UTF-8 with '?', so that a terminal
 * shows the text and obeys none of it. `keep_lines` spares newlines and tabs. */
void text_make_printable(char *text, bool keep_lines);

/* A short string that is returned by value: `printf("%s", text_duration(ns).chars)`. */
typedef struct {
    char chars[72];
} short_text;

/* Three significant digits and a unit: "169 µs", "1.50 GiB". */
short_text text_duration(double ns);
short_text text_bytes(double bytes);

#endif
