/* OpenCL build options, taken apart into flags. */
#ifndef CORE_FLAGS_H
#define CORE_FLAGS_H

#include <stdbool.h>
#include <stddef.h>

/* "-DX=1" and "-D X=1" both have the letter 'D' and the text "X=1"; likewise -U and -I. Any other
 * flag has the letter 0, and all of it is text. The text is borrowed, and keeps its quotes. */
typedef struct {
    char letter;
    const char *text;
    size_t length;
} build_flag;

/* Reads the flag at `*cursor`, which may point to NULL, and moves on. False at the end. */
bool flags_next(build_flag *out, const char **cursor);

/* The flag's text without quotes. Free it. NULL when memory runs out. */
char *flags_unquoted(build_flag flag);

/* The one spelling of `options` (which may be NULL) that counts towards an identity: no -I, none of
 * the worker's own flags, and the macros last, sorted by name. Free it. NULL when memory runs out.
 */
char *flags_normalize(const char *options);

#endif
