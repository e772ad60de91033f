/* The identity of a kernel: its function's name, its source and its build options, normalised so
 * that only what can change the compiled code counts. docs/identity.md specifies the rules. */
#ifndef CORE_SOURCE_H
#define CORE_SOURCE_H

#include "core/file.h"
#include "core/identity.h"

enum { SOURCE_MAX_BYTES = 16 << 20 };

/* The length of the UTF-8 byte-order mark that `text` starts with, or 0. */
size_t source_mark_bytes(const char *text, size_t size_bytes);

/* Reads a source file, less its byte-order mark. Free `out->data`. */
int source_read(file_bytes *out, const char *path, error_text *error);

/* Of one text alone, as CL_PROGRAM_SOURCE gives it. A binary's is its `identity_of_bytes`. */
identity source_identity(const char *text, size_t size_bytes);

/* Of a text and the files that it includes; equal to `source_identity` if it includes none. They
 * are sought beside the including file (`path` for the text itself; NULL for the working folder)
 * and then in the -I folders of `options`. */
int source_identity_with_includes(identity *out, const char *text, size_t size_bytes,
                                  const char *path, const char *options, error_text *error);

/* The text followed by those same files, for reading rather than compiling. Free it. */
int source_with_includes(char **out, const char *text, size_t size_bytes, const char *path,
                         const char *options, error_text *error);

/* With a profile's base options this is the kernel's identity; with its -D values added, a build's.
 * `options` may be NULL. */
int source_kernel_identity(identity *out, identity source, const char *function,
                           const char *options, error_text *error);

#endif
