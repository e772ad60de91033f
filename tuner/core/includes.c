/* Finds the files that a source includes, and adds them to its identity. Conditions are not
 * evaluated: a file counts if any branch names it, which errs on the safe side. */
#include "core/array.h"
#include "core/file.h"
#include "core/flags.h"
#include "core/source.h"
#include "core/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILES = 1024, MAX_DIRECTIVES = 16384, MAX_TOTAL_BYTES = 4 * SOURCE_MAX_BYTES };

typedef struct {
    const char *at;
    const char *end;
} span;

typedef struct {
    char *path;
    identity path_key;
    file_bytes text;
    identity id;
} source_file;

/* The first file is the source itself, whose text is borrowed. */
typedef struct {
    source_file *files;
    size_t file_count;
    size_t total_bytes;
    size_t directive_count;
    bool has_computed_include;
    const char *options;
    error_text *error;
} include_walk;

static bool starts_with(span text, const char *start)
{
    size_t length = strlen(start);

    return (size_t)(text.end - text.at) >= length && memcmp(text.at, start, length) == 0;
}

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static bool skip_word(span *text, const char *word)
{
    if (!starts_with(*text, word))
        return false;
    text->at += strlen(word);
    return true;
}

static bool skip_splice(span *text)
{
    return skip_word(text, "\\\r\n") || skip_word(text, "\\\n");
}

/* Passes over all that the preprocessor takes for a space within a line. */
static void skip_space(span *text)
{
    while (text->at < text->end) {
        if (*text->at == ' ' || *text->at == '\t' || *text->at == '\f') {
            text->at++;
        } else if (skip_word(text, "/*")) {
            while (text->at < text->end && !skip_word(text, "*/"))
                text->at++;
        } else if (skip_word(text, "//")) {
            while (text->at < text->end && !is_line_end(*text->at))
                text->at += skip_splice(text) ? 0 : 1;
        } else if (!skip_splice(text)) {
            return;
        }
    }
}

static void skip_line(span *text)
{
    char quote = 0;

    while (text->at < text->end) {
        if (!quote)
            skip_space(text);
        if (text->at == text->end || skip_splice(text))
            continue;

        char c = *text->at++;
        if (is_line_end(c))
            return;

        if (quote && c == '\\' && text->at < text->end)
            text->at++;
        else if (c == quote)
            quote = 0;
        else if (!quote && (c == '"' || c == '\''))
            quote = c;
    }
}

static void skip_name(span *text)
{
    while (text->at < text->end && (isalnum((unsigned char)*text->at) || *text->at == '_'))
        text->at++;
}

/* Moves to the operand of the next `directive`; false at the end of the text. */
static bool next_directive(span *text, const char *directive)
{
    while (text->at < text->end) {
        skip_space(text);
        if (skip_word(text, "#")) {
            skip_space(text);
            if (skip_word(text, directive)) {
                skip_space(text);
                return true;
            }
        }
        skip_line(text);
    }
    return false;
}

/* The name between the quotes or angle brackets that `text` starts with; empty if there is none. */
static span header_name(span text)
{
    const char *close = starts_with(text, "<") ? ">" : "\"";

    if (!skip_word(&text, "<") && !skip_word(&text, "\""))
        return (span){0};

    for (span rest = text; rest.at < rest.end && !is_line_end(*rest.at); rest.at++) {
        if (starts_with(rest, close))
            return (span){text.at, rest.at};
    }
    return (span){0};
}

/* A hash of the path without its "." and "folder/.." steps, so that a cycle of includes ends. */
static identity path_key(const char *path)
{
    identity steps[64] = {identity_of_bytes(path, *path == '/')};
    size_t depth = 0;

    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");

        if (length == 0 || (length == 1 && *path == '.'))
            continue;
        if (length == 2 && strncmp(path, "..", 2) == 0 && depth > 0) {
            depth--;
            continue;
        }

        identity next = identity_extend(steps[depth], path, length);
        if (strncmp(path, "../", 3) != 0 && depth + 1 < COUNT_OF(steps))
            depth++;
        steps[depth] = next;
    }
    return steps[depth];
}

/* Takes over `path`. Returns 1 if the file exists, 0 if not, or an error. */
static int add_file(include_walk *walk, char *path)
{
    if (!path)
        return error_no_memory(walk->error);

    identity key = path_key(path);
    bool known = false;
    for (size_t i = 0; i < walk->file_count && !known; i++)
        known = identity_equal(walk->files[i].path_key, key);

    FILE *probe = known ? NULL : fopen(path, "rb");
    if (!probe) {
        free(path);
        return known;
    }
    fclose(probe);

    if (walk->file_count == MAX_FILES || walk->total_bytes > MAX_TOTAL_BYTES) {
        free(path);
        return error_set(walk->error, WGTUNE_ERROR_INPUT,
                         "the source includes more than %d files or %d MiB", MAX_FILES,
                         MAX_TOTAL_BYTES >> 20);
    }

    source_file *file = &walk->files[walk->file_count++];
    file->path = path;
    file->path_key = key;

    int result = file_read(&file->text, path, SOURCE_MAX_BYTES, walk->error);
    if (result < 0)
        return result;

    file->id = source_identity(file->text.data, file->text.size_bytes);
    walk->total_bytes += file->text.size_bytes;
    return 1;
}

static char *path_in_folder(build_flag flag, const char *name)
{
    char *folder = flags_unquoted(flag);
    char *path = folder ? text_format("%s/%s", *folder ? folder : ".", name) : NULL;

    free(folder);
    return path;
}

/* A file that is not found is the compiler's own, or in a branch not taken, or fails the build. */
static int seek_file(include_walk *walk, const char *includer, span header, bool quoted)
{
    if (++walk->directive_count > MAX_DIRECTIVES)
        return error_set(walk->error, WGTUNE_ERROR_INPUT, "the source has more than %d includes",
                         MAX_DIRECTIVES);

    char *name = text_format("%.*s", (int)(header.end - header.at), header.at);
    if (!name)
        return error_no_memory(walk->error);

    int found = quoted ? add_file(walk, file_beside(includer, name)) : 0;

    const char *options = walk->options;
    for (build_flag flag; found == 0 && flags_next(&flag, &options);) {
        if (flag.letter == 'I')
            found = add_file(walk, path_in_folder(flag, name));
    }

    if (found == 0)
        found = add_file(walk, file_beside(walk->files[0].path, name));

    free(name);
    return found < 0 ? found : 0;
}

/* Adds the files that one file names in its #include lines, or else in its #define lines. */
static int scan_file(include_walk *walk, size_t position, bool in_macros)
{
    const source_file *file = &walk->files[position];
    span text = {file->text.data, file->text.data + file->text.size_bytes};
    int result = 0;

    text.at += source_mark_bytes(file->text.data, file->text.size_bytes);

    while (result == 0 && next_directive(&text, in_macros ? "define" : "include")) {
        if (in_macros) {
            skip_name(&text);
            skip_space(&text);
        }

        span header = header_name(text);
        if (header.at != header.end)
            result = seek_file(walk, file->path, header, *text.at == '"');
        else if (!in_macros)
            walk->has_computed_include = true;

        skip_line(&text);
    }
    return result;
}

static int scan_options(include_walk *walk)
{
    const char *options = walk->options;
    int result = 0;

    for (build_flag flag; result == 0 && flags_next(&flag, &options);) {
        span value = {memchr(flag.text, '=', flag.length), flag.text + flag.length};

        if (flag.letter != 'D' || !value.at)
            continue;

        while (value.at < value.end && strchr("=\\\"<", *value.at))
            value.at++;
        while (value.at < value.end && strchr("\\\">", value.end[-1]))
            value.end--;

        if (memchr(value.at, '.', (size_t)(value.end - value.at)))
            result = seek_file(walk, walk->files[0].path, value, true);
    }
    return result;
}

/* After "#include MACRO", every file that any macro names counts. */
static int scan_files(include_walk *walk)
{
    size_t includes_done = 0;
    size_t macros_done = 0;
    int result = 0;

    while (result == 0) {
        if (includes_done < walk->file_count) {
            result = scan_file(walk, includes_done++, false);
        } else if (walk->has_computed_include && macros_done < walk->file_count) {
            if (macros_done == 0)
                result = scan_options(walk);
            if (result == 0)
                result = scan_file(walk, macros_done++, true);
        } else {
            break;
        }
    }
    return result;
}

/* Each distinct text counts once, so it does not matter by how many paths it was reached. */
static identity combined_identity(const include_walk *walk)
{
    identity id = walk->files[0].id;

    for (size_t i = 1; i < walk->file_count; i++) {
        size_t first = 0;

        while (!identity_equal(walk->files[first].id, walk->files[i].id))
            first++;
        if (first == i)
            id = identity_extend(id, walk->files[i].id.hex, IDENTITY_DIGITS);
    }
    return id;
}

/* Close the walk even if this fails. */
static int walk_open(include_walk *walk, const char *text, size_t size_bytes, const char *path,
                     const char *options, error_text *error)
{
    *walk = (include_walk){.file_count = 1, .options = options, .error = error};

    walk->files = calloc(MAX_FILES, sizeof *walk->files);
    if (!walk->files)
        return error_no_memory(error);

    walk->files[0] = (source_file){.path = (char *)(path ? path : ""),
                                   .text = {(char *)text, size_bytes},
                                   .id = source_identity(text, size_bytes)};
    return scan_files(walk);
}

static void walk_close(include_walk *walk)
{
    for (size_t i = 1; i < walk->file_count; i++) {
        free(walk->files[i].path);
        free(walk->files[i].text.data);
    }
    free(walk->files);
}

int source_identity_with_includes(identity *out, const char *text, size_t size_bytes,
                                  const char *path, const char *options, error_text *error)
{
    include_walk walk;
    int result = walk_open(&walk, text, size_bytes, path, options, error);

    if (result == 0)
        *out = combined_identity(&walk);
    walk_close(&walk);
    return result;
}

int source_with_includes(char **out, const char *text, size_t size_bytes, const char *path,
                         const char *options, error_text *error)
{
    include_walk walk;
    int result = walk_open(&walk, text, size_bytes, path, options, error);

    *out = result == 0 ? calloc(size_bytes + walk.total_bytes + walk.file_count + 1, 1) : NULL;
    if (result == 0 && !*out)
        result = error_no_memory(error);

    for (size_t i = 0, used = 0; result == 0 && i < walk.file_count; i++) {
        memcpy(*out + used, walk.files[i].text.data, walk.files[i].text.size_bytes);
        used += walk.files[i].text.size_bytes;
        (*out)[used++] = '\n';
    }

    walk_close(&walk);
    return result;
}
