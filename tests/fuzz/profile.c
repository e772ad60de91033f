/* Fuzzes the profile reader, and evaluates whatever it accepts. */
#include "profile/profile.h"
#include "tests/fuzz/fuzz.h"

enum { MAX_DATA_BYTES = 1 << 14 };

static void evaluate_arg(const profile *p, size_t position, profile_point at)
{
    const profile_arg *arg = &p->args[position];
    arg_layout layout;
    error_text error;

    if (profile_arg_layout(&layout, p, position, at, &error) != 0 ||
        layout.size_bytes > MAX_DATA_BYTES)
        return;

    void *contents = malloc(layout.size_bytes + !layout.size_bytes);
    if (arg->kind == ARG_VALUE || arg->kind == ARG_BUFFER || arg->kind == ARG_IMAGE)
        profile_arg_data(contents, p, position, at, &error);
    if (arg->has_expected)
        profile_arg_expected(contents, p, position, at, &error);
    free(contents);
}

static void evaluate(const profile *p)
{
    profile_point at = {{2, {4, 3}}, (uint32_t)p->build_count - 1, {2, {2, 1}}};
    char *defines = NULL;
    error_text error;
    bool allowed;
    shape range;
    uint64_t bytes;
    identity build;

    profile_allows(&allowed, p, at, &error);
    profile_range(&range, p, at, &error);
    profile_bytes_moved(&bytes, p, at, &error);
    if (profile_defines(&defines, p, at, &error) == 0)
        profile_build_identity(&build, p, defines, &error);
    free(defines);

    for (size_t i = 0; i < p->arg_count; i++)
        evaluate_arg(p, i, at);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    /* Without a slash, a profile can name only the files in the fuzzer's own folder. */
    if (memchr(data, '/', size_bytes) || memmem(data, size_bytes, "u002", 4))
        return -1;

    profile *p = NULL;
    error_text error = {""};

    if (profile_parse(&p, (const char *)data, size_bytes, "fuzz.json", NULL, 0, &error) == 0)
        evaluate(p);
    else
        require(strstr(error.message, "fuzz.json: "));

    profile_free(p);
    return 0;
}
