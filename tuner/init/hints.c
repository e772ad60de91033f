/* Looks for telling patterns in a kernel's tokens. */
#include "init/hints.h"

#include "core/array.h"
#include "core/flags.h"
#include "core/source.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATTERN_BYTES = 3 * SIGNATURE_TEXT_BYTES, MAX_MATCHES = 16 };

static const char *const id_functions[] = {"get_global_id", "get_group_id", "get_local_id"};

static bool is_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* The end of the comment or string at `at`, or `at` if none starts there. */
static const char *skip_inert(const char *at)
{
    if (strncmp(at, "//", 2) == 0)
        return at + strcspn(at, "\r\n");

    if (strncmp(at, "/*", 2) == 0) {
        const char *end = strstr(at + 2, "*/");

        return end ? end + 2 : at + strlen(at);
    }

    if (*at != '"' && *at != '\'')
        return at;

    char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at == quote);
}

static void write_tokens(FILE *out, const char *at)
{
    while (*at) {
        const char *end = skip_inert(at);

        if (end == at && !isspace((unsigned char)*end++) && *at != '\\') {
            while (is_word(*at) && is_word(*end))
                end++;
            fprintf(out, "%.*s ", (int)(end - at), at);
        }
        at = end;
    }
}

static char *tokenize(const char *text, const char *options)
{
    char *tokens = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&tokens, &length);

    if (!out)
        return NULL;

    fputc(' ', out);
    write_tokens(out, text);

    for (build_flag flag; flags_next(&flag, &options);) {
        char *macro = flag.letter == 'D' ? flags_unquoted(flag) : NULL;

        if (macro) {
            char *equals = strchr(macro, '=');

            if (equals)
                *equals = ' ';
            fputs("# define ", out);
            write_tokens(out, macro);
        }
        free(macro);
    }

    fclose(out);
    return tokens;
}

/* The first match of the formatted pattern, or NULL. */
static char *PRINTF_LIKE(2) find(const char *tokens, const char *format, ...)
{
    char pattern[PATTERN_BYTES];
    va_list values;

    va_start(values, format);
    vsnprintf(pattern, sizeof pattern, format, values);
    va_end(values);
    return strstr(tokens, pattern);
}

/* The length of the function's body, from the space before its brace at `*start`; or 0. */
static size_t find_body(char **start, const char *tokens, const char *function)
{
    for (char *at = find(tokens, " %s ( ", function); at; at = find(at, " %s ( ", function)) {
        at += strcspn(at, "{;");

        int depth = 0;
        for (char *end = at; *at == '{' && *end; end++) {
            depth += (*end == '{') - (*end == '}');
            if (depth == 0) {
                *start = at - 1;
                return (size_t)(end - at) + 3;
            }
        }
    }
    return 0;
}

/* A kernel stays if anything could call it, or if directives could upset its braces. */
static void blank_other_kernels(char *tokens, const kernel_facts *facts)
{
    for (const char *names = facts->kernel_names; *names; names += *names == ';') {
        char name[SIGNATURE_TEXT_BYTES];
        size_t name_length = strcspn(names, ";");

        snprintf(name, sizeof name, "%.*s", (int)name_length, names);
        names += name_length;

        const char *mention = find(tokens, " %s ", name);
        if (strcmp(name, facts->function) == 0 || !mention || find(mention + 1, " %s ", name))
            continue;

        char *body;
        size_t length = find_body(&body, mention, name);
        if (length > 0 && !memchr(body, '#', length))
            memset(body, ' ', length);
    }
}

int hints_read(source_hints *out, const profile_program *program, const kernel_facts *facts,
               error_text *error)
{
    char *text;

    *out = (source_hints){0};
    int code = source_with_includes(&text, program->code.data, program->code.size_bytes,
                                    program->path, program->options, error);
    if (code != 0)
        return code;

    out->all = tokenize(text, program->options);
    free(text);
    if (!out->all)
        return error_no_memory(error);
    blank_other_kernels(out->all, facts);

    char *body;
    size_t length = find_body(&body, out->all, facts->function);
    out->body = length > 0 ? strndup(body, length) : text_copy(out->all);
    return out->body ? 0 : error_no_memory(error);
}

void hints_free(source_hints *hints)
{
    free(hints->all);
    free(hints->body);
}

static unsigned dims_in(const char *tokens)
{
    for (unsigned dims = SHAPE_MAX_DIMS; dims > 0; dims--) {
        for (size_t i = 0; i < COUNT_OF(id_functions); i++) {
            if (find(tokens, " %s ( %u", id_functions[i], dims - 1))
                return dims;
        }
    }
    return 0;
}

unsigned hints_dims(const source_hints *hints)
{
    unsigned dims = dims_in(hints->body);

    if (dims == 0)
        dims = dims_in(hints->all);
    return dims ? dims : 1;
}

/* The dimension of the `function` call with which `expression` starts, after any cast; or -1. */
static int dim_of_call(const char *expression, const char *function)
{
    char statement[PATTERN_BYTES];

    snprintf(statement, sizeof statement, "%.*s", (int)strcspn(expression, ";,]<>"), expression);
    for (int dim = 0; dim < SHAPE_MAX_DIMS; dim++) {
        if (find(statement, "%s ( %d", function, dim))
            return dim;
    }
    return -1;
}

/* The same for the value that the variable at `token` is first given. */
static int dim_of_variable(const source_hints *hints, const char *token, const char *function)
{
    const char *assignment = find(hints->body, " %.*s = ", (int)strcspn(token, " "), token);

    return assignment ? dim_of_call(assignment, function) : -1;
}

/* The dimension of the global id, or of its variable, that ends at the space at `end`; or -1. */
static int dim_before(const source_hints *hints, const char *end)
{
    const size_t call_length = strlen("get_global_id ( 0 )");
    const char *token = end;

    while (token > hints->body && token[-1] != ' ')
        token--;

    if (*token == ')' && (size_t)(end - hints->body) >= call_length)
        return dim_of_call(end - call_length, "get_global_id");
    return dim_of_variable(hints, token, "get_global_id");
}

int hints_bounded_dim(const source_hints *hints, const char *name)
{
    static const char *const comparisons[] = {"> =", "<", ">"};

    for (size_t i = 0; i < COUNT_OF(comparisons); i++) {
        const char *at = hints->body;

        for (int n = 0; n < MAX_MATCHES && (at = find(at + 1, " %s %s ", comparisons[i], name));
             n++) {
            int dim = dim_before(hints, at);

            if (dim >= 0)
                return dim;
        }
    }
    return -1;
}

bool hints_flat_image(const source_hints *hints, const char *width, const char *height)
{
    return find(hints->body, " %s * %s ", width, height) ||
           find(hints->body, " %s * %s ", height, width) || find(hints->body, " %% %s ", width) ||
           find(hints->body, " / %s ", width);
}

bool hints_indexed_by_group(const source_hints *hints, const char *name)
{
    const char *at = find(hints->body, " %s [ ", name);
    if (!at)
        return false;

    char index[PATTERN_BYTES];
    at = strchr(at, '[') + 2;
    snprintf(index, sizeof index, "%.*s", (int)strcspn(at, "]"), at);

    if (strcmp(index, "get_group_id ( 0 ) ") == 0)
        return true;

    const char *space = strchr(index, ' ');
    return space && !space[1] && find(hints->body, " %s= get_group_id ( 0 ) ;", index);
}

const char *hints_image_type(const source_hints *hints, const char *name)
{
    if (find(hints->all, "_imageui ( %s ,", name))
        return "unsigned_int8";
    if (find(hints->all, "_imagei ( %s ,", name))
        return "signed_int32";
    if (find(hints->all, "_imagef ( %s ,", name) || !strstr(hints->all, "_imageui ("))
        return "float";
    return "unsigned_int8";
}

/* The value of a number, or of a macro that stands for one; else 0. */
static size_t number_at(const source_hints *hints, const char *token)
{
    for (int step = 0; step < MAX_MATCHES && token; step++) {
        token += strspn(token, "( ");
        if (isdigit((unsigned char)*token))
            return strtoul(token, NULL, 0);

        size_t length = strcspn(token, " ");
        const char *macro = find(hints->all, "# define %.*s ", (int)length, token);
        token = macro ? macro + strlen("# define ") + length : NULL;
    }
    return 0;
}

size_t hints_tile_side(const source_hints *hints)
{
    const char *at = strstr(hints->body, " local ");

    if (!at)
        at = strstr(hints->body, " __local ");
    if (!at)
        return 0;

    at += strcspn(at, "[;=*");
    return *at == '[' ? number_at(hints, at + 1) : 0;
}

const char *hints_group_dependence(const source_hints *hints)
{
    static const struct {
        const char *pattern;
        const char *meaning;
    } signs[] = {
        {" get_global_size ", "get_global_size"},
        {" get_num_groups ", "get_num_groups"},
        {" get_global_linear_id ", "get_global_linear_id"},
        {" get_global_offset ", "get_global_offset"},
        {" get_group_id ", "get_group_id"},
        {" get_local_", "local ids or sizes"},
        {" get_enqueued_", "local ids or sizes"},
        {" barrier ", "barriers"},
        {" work_group_", "work-group functions"},
        {" async_work_group_", "work-group functions"},
        {"sub_group", "sub-groups"},
        {" # # ", "## in macros, which could hide any function"},
    };

    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (strstr(hints->all, signs[i].pattern))
            return signs[i].meaning;
    }
    return NULL;
}
