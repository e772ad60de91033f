/* Profiles and files for unit tests, in the working folder. */
#include "tests/support/profiles.h"

#include "tests/support/unit.h"

#include <stdio.h>
#include <stdlib.h>

static error_text last_error;

void write_bytes(const char *path, const void *data, size_t size_bytes)
{
    FILE *file = fopen(path, "wb");

    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size_bytes, file), size_bytes);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

static int parse_keys(profile **out, const char *keys)
{
    char *text = text_format("{'name': 'p', 'source': 'k.cl', 'kernel': 'k', %s}", keys);

    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    write_text("k.cl", "kernel void k() {}");

    int code = profile_parse(out, text, strlen(text), "p.json", NULL, 0, &last_error);
    free(text);
    return code;
}

profile *profile_with(const char *keys)
{
    profile *p = NULL;

    if (parse_keys(&p, keys) != 0)
        fail_msg("%s", last_error.message);
    return p;
}

const char *refusal_of(const char *keys)
{
    profile *p = NULL;

    if (parse_keys(&p, keys) != WGTUNE_ERROR_INPUT)
        fail_msg("%s was accepted", keys);
    return last_error.message;
}
