/* Reads the programs that a profile names, its own and the reference, and their identities. */
#include "profile/reader.h"

#include "core/array.h"
#include "core/flags.h"
#include "core/source.h"
#include "profile/bundle.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BINARY_BYTES = 256 << 20, MAX_OPTIONS_BYTES = 64 << 10 };

char *profile_folder_of(const char *file)
{
    char *relative = file_beside(file, ".");
    char *folder = relative ? realpath(relative, NULL) : NULL;

    free(relative);
    return folder;
}

static char *folder_of(reader *r, const char *file)
{
    char *folder = profile_folder_of(file);

    if (!folder)
        reader_fail(r, "cannot find the folder of %s: %s", file, strerror(errno));
    return reader_keep(r, folder);
}

static bool write_include_flag(FILE *out, build_flag flag, const char *base)
{
    char *folder = flags_unquoted(flag);
    if (!folder)
        return false;

    bool relative = folder[0] != '/';
    const char *quote = strchr(folder, ' ') || (relative && strchr(base, ' ')) ? "\"" : "";

    fprintf(out, "-I %s%s%s%s%s", quote, relative ? base : "", relative ? "/" : "", folder, quote);
    free(folder);
    return true;
}

char *profile_absolute_includes(const char *options, const char *base)
{
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    bool written = true;

    if (!out)
        return NULL;

    for (build_flag flag; written && flags_next(&flag, &options);) {
        fputs(ftell(out) > 0 ? " " : "", out);
        if (flag.letter == 'I')
            written = write_include_flag(out, flag, base);
        else if (flag.letter)
            fprintf(out, "-%c%.*s", flag.letter, (int)flag.length, flag.text);
        else
            fprintf(out, "%.*s", (int)flag.length, flag.text);
    }

    if (fclose(out) == 0 && written)
        return text;
    free(text);
    return NULL;
}

static char *read_options(reader *r, const cJSON *item)
{
    const char *options = item ? read_string(r, item) : "";

    if (options && strlen(options) > MAX_OPTIONS_BYTES)
        reader_fail(r, "\"options\" is longer than %d KiB", MAX_OPTIONS_BYTES >> 10);

    const char *base = r->profile->bundled ? "" : folder_of(r, r->profile->path);
    return r->result ? NULL : reader_keep(r, profile_absolute_includes(options, base));
}

static void read_bundled_code(reader *r, profile_program *program, const char *name)
{
    const embedded_file *file = bundle_source(name);

    if (!file) {
        reader_fail(r, "%s is not bundled", name);
        return;
    }

    program->path = reader_keep(r, text_copy(file->path));
    program->code = (file_bytes){reader_keep(r, text_copy(file->data)), file->size_bytes};
}

static void read_code(reader *r, profile_program *program, const cJSON *item)
{
    const char *name = read_string(r, item);
    if (!name)
        return;

    program->is_binary = strcmp(item->string, "binary") == 0;
    if (r->profile->bundled) {
        read_bundled_code(r, program, name);
        return;
    }

    program->path = reader_keep(r, file_beside(r->profile->path, name));
    if (!program->path)
        return;

    r->result = program->is_binary
                    ? file_read(&program->code, program->path, MAX_BINARY_BYTES, r->error)
                    : source_read(&program->code, program->path, r->error);
    if (r->result) {
        r->result = error_wrap(r->error, WGTUNE_ERROR_INPUT, "\"%s\": ", item->string);
        return;
    }

    reader_keep(r, program->code.data);
    program->folder = folder_of(r, program->path);
}

static char *read_function(reader *r, const cJSON *item)
{
    char *function = read_string(r, item);

    if (function && !is_identifier(function))
        reader_fail(r, "\"kernel\" must name a function, not \"%.100s\"", function);
    return function;
}

/* Also adds it to the profile's fingerprint. */
static identity code_identity(reader *r, const profile_program *program)
{
    const file_bytes *code = &program->code;
    identity id = {0};

    if (r->result)
        return id;

    if (program->is_binary)
        id = identity_of_bytes(code->data, code->size_bytes);
    else if (r->profile->bundled)
        id = source_identity(code->data, code->size_bytes);
    else
        r->result = source_identity_with_includes(&id, code->data, code->size_bytes, program->path,
                                                  program->options, r->error);

    r->profile->fingerprint = identity_extend(r->profile->fingerprint, id.hex, IDENTITY_DIGITS);
    return id;
}

void read_program(reader *r, const cJSON *root)
{
    profile *p = r->profile;
    const cJSON *binary = optional_key(r, root, "binary");

    if (binary && optional_key(r, root, "source"))
        reader_fail(r, "give \"source\" or \"binary\", not both");

    p->program.function = read_function(r, required_key(r, root, "kernel"));
    p->program.options = read_options(r, optional_key(r, root, "options"));
    read_code(r, &p->program, binary ? binary : required_key(r, root, "source"));

    p->source = code_identity(r, &p->program);
    if (!r->result)
        r->result = source_kernel_identity(&p->kernel, p->source, p->program.function,
                                           p->program.options, r->error);
}

static void read_reference_kernel(reader *r, const cJSON *reference)
{
    profile *p = r->profile;
    profile_program *program = &p->reference_program;
    const cJSON *options = optional_key(r, reference, "options");
    const cJSON *local = optional_key(r, reference, "local");

    *program = p->program;
    program->function = read_function(r, required_key(r, reference, "kernel"));
    if (options)
        program->options = read_options(r, options);
    read_code(r, program, optional_key(r, reference, "source"));

    code_identity(r, program);
    p->reference_local = read_shape(r, local, local, true);
    p->reference = REFERENCE_KERNEL;
}

void read_reference(reader *r, const cJSON *reference)
{
    static const char *const keys[] = {"host", "kernel", "source", "options", "local"};
    profile *p = r->profile;

    if (!reference || r->result)
        return;

    if (p->reference == REFERENCE_FILES) {
        reader_fail(r, "give \"reference\" or \"expected\" files, not both");
        return;
    }

    check_keys(r, reference, keys, COUNT_OF(keys));
    p->reference_host = read_name(r, optional_key(r, reference, "host"));

    if (!p->reference_host)
        read_reference_kernel(r, reference);
    else if (cJSON_GetArraySize(reference) > 1)
        reader_fail(r, "\"host\" goes with no other key");
    else
        p->reference = REFERENCE_HOST;

    if (r->result)
        error_prepend(r->error, "reference: ");
}
