/* The identity of a source text and of a kernel. docs/identity.md specifies the rules; includes.c
 * adds the included files. */
#include "core/source.h"

#include "core/flags.h"

#include <stdlib.h>
#include <string.h>

/* Any change to the rules needs a new number here, so that old and new identities never meet. */
static const char rules_version[] = "wgtune source 1";

enum { BLOCK_BYTES = 4096 };

static size_t without_trailing_space(const char *text, size_t length)
{
    /* strchr also finds the terminator, so NULs go too. */
    while (length > 0 && strchr(" \t\r\n", text[length - 1]))
        length--;
    return length;
}

/* PyOpenCL appends "__constant int pyopencl_defeat_cache_<32 random digits> = 0;". */
static size_t without_pyopencl_line(const char *text, size_t length)
{
    static const char head[] = "__constant int pyopencl_defeat_cache_";
    static const char tail[] = " = 0;";
    const size_t head_length = sizeof head - 1;
    const size_t tail_length = sizeof tail - 1;

    if (length < tail_length || memcmp(text + length - tail_length, tail, tail_length) != 0)
        return length;

    size_t digits_at = length - tail_length;
    while (digits_at > 0 && text[digits_at - 1] && strchr("0123456789abcdef", text[digits_at - 1]))
        digits_at--;

    if (digits_at < head_length || memcmp(text + digits_at - head_length, head, head_length) != 0)
        return length;
    return without_trailing_space(text, digits_at - head_length);
}

/* Moves up to a block of text to `block` with its line ends as LF, and returns the block's size. */
static size_t next_block(char block[BLOCK_BYTES], const char **cursor, const char *end)
{
    const char *at = *cursor;
    size_t filled = 0;

    while (at < end && filled < BLOCK_BYTES) {
        size_t left = (size_t)(end - at);
        size_t room = left < BLOCK_BYTES - filled ? left : BLOCK_BYTES - filled;
        const char *carriage_return = memchr(at, '\r', room);
        size_t plain = carriage_return ? (size_t)(carriage_return - at) : room;

        memcpy(block + filled, at, plain);
        filled += plain;
        at += plain;

        if (carriage_return) {
            block[filled++] = '\n';
            at += at + 1 < end && at[1] == '\n' ? 2 : 1;
        }
    }

    *cursor = at;
    return filled;
}

size_t source_mark_bytes(const char *text, size_t size_bytes)
{
    return size_bytes >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

identity source_identity(const char *text, size_t size_bytes)
{
    size_t mark_bytes = source_mark_bytes(text, size_bytes);
    const char *at = text + mark_bytes;
    const char *end =
        at + without_pyopencl_line(at, without_trailing_space(at, size_bytes - mark_bytes));
    identity id = identity_of_bytes(rules_version, strlen(rules_version));

    while (at < end) {
        char block[BLOCK_BYTES];
        size_t filled = next_block(block, &at, end);

        id = identity_extend(id, block, filled);
    }
    return id;
}

int source_kernel_identity(identity *out, identity source, const char *function,
                           const char *options, error_text *error)
{
    char *flags = flags_normalize(options);

    if (!flags)
        return error_no_memory(error);

    *out = identity_extend(source, function, strlen(function));
    *out = identity_extend(*out, flags, strlen(flags));
    free(flags);
    return 0;
}

int source_read(file_bytes *out, const char *path, error_text *error)
{
    file_bytes text;
    int result = file_read(&text, path, SOURCE_MAX_BYTES, error);
    if (result < 0)
        return result;

    size_t length = strlen(text.data);
    for (size_t i = length; i < text.size_bytes; i++) {
        if (text.data[i]) {
            free(text.data);
            return error_set(error, WGTUNE_ERROR_INPUT, "%s is not UTF-8 text; save it as UTF-8",
                             path);
        }
    }

    size_t mark_bytes = source_mark_bytes(text.data, length);
    memmove(text.data, text.data + mark_bytes, length - mark_bytes + 1);
    *out = (file_bytes){text.data, length - mark_bytes};
    return 0;
}
