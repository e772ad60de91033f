/* OpenCL build options, taken apart into flags. */
#include "core/flags.h"

#include "core/array.h"

#include <stdlib.h>
#include <string.h>

static const char blanks[] = " \t\r\n\v\f";

/* Flags that count as another, or as none. PoCL reports some options in its compiler's spelling,
 * and leaves -cl-uniform-work-group-size out. */
static const struct {
    const char *flag;
    const char *counts_as; /* never longer */
} respellings[] = {
    {"-cl-kernel-arg-info", ""},
    {"-cl-uniform-work-group-size", ""},
    {"-fdenormal-fp-math=positive-zero", "-cl-denorms-are-zero"},
    {"-debug-info-kind=limited", "-g"},
    {"-dwarf-version=4", ""},
    {"-debugger-tuning=gdb", ""},
};

static size_t word_length(const char *word)
{
    bool quoted = false;
    size_t length = 0;

    for (; word[length] && (quoted || !strchr(blanks, word[length])); length++) {
        if (word[length] == '"')
            quoted = !quoted;
    }
    return length;
}

bool flags_next(build_flag *out, const char **cursor)
{
    const char *at = *cursor ? *cursor + strspn(*cursor, blanks) : "";

    if (!*at)
        return false;

    *out = (build_flag){0};
    if (at[0] == '-' && at[1] && strchr("DUI", at[1])) {
        out->letter = at[1];
        at += 2 + strspn(at + 2, blanks);
    }

    out->text = at;
    out->length = word_length(at);
    *cursor = at + out->length;
    return true;
}

char *flags_unquoted(build_flag flag)
{
    char *text = calloc(flag.length + 1, 1);

    for (size_t from = 0, to = 0; text && from < flag.length; from++) {
        if (flag.text[from] != '"')
            text[to++] = flag.text[from];
    }
    return text;
}

static bool is_macro(const build_flag *flag)
{
    return flag->letter == 'D' || flag->letter == 'U';
}

static size_t name_length(const build_flag *flag)
{
    size_t length = 0;

    while (length < flag->length && flag->text[length] != '=' && flag->text[length] != '(')
        length++;
    return length;
}

static bool spells(const char *text, size_t length, const char *word)
{
    return length == strlen(word) && memcmp(text, word, length) == 0;
}

static const char *respelling(const build_flag *flag)
{
    for (size_t i = 0; !flag->letter && i < COUNT_OF(respellings); i++) {
        if (spells(flag->text, flag->length, respellings[i].flag))
            return respellings[i].counts_as;
    }
    return NULL;
}

static bool counts(const build_flag *flag)
{
    const char *other = respelling(flag);

    if (is_macro(flag))
        return !spells(flag->text, name_length(flag), "WGTUNE_NO_IMAGES");
    return flag->letter != 'I' && (!other || *other);
}

static int name_order(const build_flag *a, const build_flag *b)
{
    size_t a_length = name_length(a);
    size_t b_length = name_length(b);
    int order = memcmp(a->text, b->text, a_length < b_length ? a_length : b_length);

    return order ? order : (a_length > b_length) - (a_length < b_length);
}

/* Flags that are not told apart by name keep their places, since a later one may undo an earlier.
 */
static int flag_order(const void *left, const void *right)
{
    const build_flag *a = left;
    const build_flag *b = right;
    int order = is_macro(a) - is_macro(b);

    if (order == 0 && is_macro(a))
        order = name_order(a, b);
    return order ? order : (a->text > b->text) - (a->text < b->text);
}

static char *write_flag(char *to, const build_flag *flag)
{
    const char *other = respelling(flag);
    const char *text = other ? other : flag->text;
    size_t length = other ? strlen(other) : flag->length;

    if (flag->letter) {
        *to++ = '-';
        *to++ = flag->letter;
    }

    memcpy(to, text, length);
    to += length;

    if (flag->letter == 'D' && !memchr(flag->text, '=', flag->length)) {
        *to++ = '=';
        *to++ = '1';
    }
    return to;
}

char *flags_normalize(const char *options)
{
    size_t length = options ? strlen(options) : 0;
    size_t most_flags = length / 2 + 1;
    build_flag *flags = malloc(most_flags * sizeof *flags);
    char *text = flags ? calloc(length + 2 * most_flags + 1, 1) : NULL;
    size_t count = 0;

    if (!text) {
        free(flags);
        return NULL;
    }

    for (build_flag flag; flags_next(&flag, &options);) {
        if (counts(&flag))
            flags[count++] = flag;
    }
    qsort(flags, count, sizeof *flags, flag_order);

    char *end = text;
    for (size_t i = 0; i < count; i++) {
        bool overridden =
            is_macro(&flags[i]) && i + 1 < count && name_order(&flags[i], &flags[i + 1]) == 0;

        if (overridden)
            continue;
        if (end != text)
            *end++ = ' ';
        end = write_flag(end, &flags[i]);
    }

    free(flags);
    return text;
}
