/* Writes the files of a captured launch, within the tally's disk limit. */
#include "capture/capture.h"

#include "capture/folder.h"
#include "capture/reader.h"
#include "capture/wait.h"
#include "core/array.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

struct capture {
    const opencl_api *cl;
    const live_launch *launch;
    tally *counts;
    char *folder;
    uint64_t reserved_bytes;
    char *source;
    memory_reader reader;
    description what;
    identity before[PROFILE_MAX_ARGS]; /* of each memory argument's contents */
};

static int fetch_source(capture *taken, error_text *error)
{
    const opencl_api *cl = taken->cl;
    cl_program program = taken->launch->program;
    size_t size_bytes = 0;
    cl_int status = cl->clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size_bytes);

    taken->source = calloc(size_bytes + 1, 1);
    if (!taken->source)
        return error_no_memory(error);

    if (status == CL_SUCCESS)
        status = cl->clGetProgramInfo(program, CL_PROGRAM_SOURCE, size_bytes, taken->source, NULL);
    return opencl_check(status, "read its source", error);
}

static size_t program_bytes(const capture *taken)
{
    return taken->source ? strlen(taken->source) : taken->launch->code->binary_bytes;
}

static int reserve(capture *taken, const tally_variant *variant, error_text *error)
{
    const manifest *described = &taken->what.described;
    uint64_t size_bytes = sizeof *described + program_bytes(taken);

    for (size_t i = 0; i < described->arg_count; i++)
        if (taken->what.contents[i].memory || taken->what.contents[i].value)
            size_bytes += described->args[i].size_bytes;

    int code = tally_reserve(taken->counts, variant, size_bytes, error);
    if (code == 0)
        taken->reserved_bytes = size_bytes;
    return code;
}

static int write_program(const capture *taken, error_text *error)
{
    const captured_program *code = taken->launch->code;
    const char *working_folder = code->working_folder ? code->working_folder : "";
    const struct {
        const char *name;
        const void *data;
        size_t size_bytes;
    } files[] = {
        {code->is_binary ? MANIFEST_BINARY_FILE : MANIFEST_SOURCE_FILE,
         code->is_binary ? (const char *)code->binary : taken->source, program_bytes(taken)},
        {MANIFEST_OPTIONS_FILE, code->options, strlen(code->options)},
        {MANIFEST_WORKING_FOLDER_FILE, working_folder, strlen(working_folder)},
        {MANIFEST_FILE, &taken->what.described, sizeof(manifest)},
    };
    if (!files[0].data)
        return error_no_memory(error);
    if (mkdir(taken->folder, 0700) != 0)
        return error_set(error, WGTUNE_ERROR_SYSTEM, "cannot create %s: %s", taken->folder,
                         strerror(errno));

    int result = 0;
    for (size_t i = 0; result == 0 && i < COUNT_OF(files); i++)
        result =
            folder_append(taken->folder, files[i].name, files[i].data, files[i].size_bytes, error);
    return result;
}

/* Hashes a memory argument's contents, and saves them too unless `file` is NULL. */
static int read_memory(identity *out, capture *taken, size_t index, const char *file,
                       error_text *error)
{
    const manifest_arg *arg = &taken->what.described.args[index];
    memory_reader *reader = &taken->reader;
    size_t piece_bytes;

    *out = (identity){""};
    for (size_t done_bytes = 0; done_bytes < arg->size_bytes; done_bytes += piece_bytes) {
        int code = reader_fetch(&piece_bytes, reader, arg, &taken->what.contents[index], done_bytes,
                                error);
        if (code == 0 && file)
            code = folder_append(taken->folder, file, reader->piece, piece_bytes, error);
        if (code != 0)
            return code;

        *out = identity_extend(*out, reader->piece, piece_bytes);
    }
    return 0;
}

static int write_args(capture *taken, error_text *error)
{
    const manifest *described = &taken->what.described;
    int code = reader_open(&taken->reader, taken->cl, taken->launch, error);

    for (size_t i = 0; code == 0 && i < described->arg_count; i++) {
        const arg_contents *contents = &taken->what.contents[i];
        char file[MANIFEST_NAME_BYTES];

        snprintf(file, sizeof file, MANIFEST_ARG_FILE, i);
        if (contents->memory)
            code = read_memory(&taken->before[i], taken, i, file, error);
        else if (contents->value)
            code = folder_append(taken->folder, file, contents->value,
                                 described->args[i].size_bytes, error);
    }
    return code;
}

int capture_begin(capture **out, const opencl_api *cl, const live_launch *launch, tally *counts,
                  const tally_variant *variant, const char *folder, error_text *error)
{
    capture *taken = calloc(1, sizeof *taken);
    if (!taken)
        return error_no_memory(error);

    taken->cl = cl;
    taken->launch = launch;
    taken->counts = counts;
    taken->folder = tally_variant_folder(folder, variant);

    int code = taken->folder ? 0 : error_no_memory(error);
    if (code == 0)
        code = describe_launch(&taken->what, cl, launch, error);
    if (code == 0 && !launch->code->is_binary)
        code = fetch_source(taken, error);
    if (code == 0)
        code = reserve(taken, variant, error);
    if (code == 0)
        code = write_program(taken, error);
    if (code == 0)
        code = write_args(taken, error);

    if (code != 0)
        capture_end(taken, false);
    *out = code == 0 ? taken : NULL;
    return code;
}

int capture_check_effect(capture *taken, error_text *error)
{
    int code = wait_for_queue(taken->cl, taken->launch->queue, taken->launch->patience_s, error);
    if (code != 0)
        return code;

    /* Outputs tend to come last. */
    for (size_t i = taken->what.described.arg_count; i-- > 0;) {
        const arg_contents *contents = &taken->what.contents[i];
        if (!contents->memory || contents->read_only)
            continue;

        identity after;
        code = read_memory(&after, taken, i, NULL, error);
        if (code != 0 || !identity_equal(after, taken->before[i]))
            return code;
    }
    return error_set(error, WGTUNE_ERROR_INPUT,
                     "it changed no memory, so its data cannot tell a right size from a wrong one");
}

void capture_end(capture *taken, bool keep)
{
    if (!keep && taken->reserved_bytes > 0) {
        folder_remove(taken->folder);
        tally_refund(taken->counts, taken->reserved_bytes);
    }

    reader_close(&taken->reader);
    free(taken->source);
    free(taken->folder);
    free(taken);
}
