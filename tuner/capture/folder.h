/* Folders of captured data, which only their owner may read. */
#ifndef CAPTURE_FOLDER_H
#define CAPTURE_FOLDER_H

#include "core/error.h"

/* Adds the bytes to the end of a file, which it creates if need be. */
int folder_append(const char *folder, const char *name, const void *data, size_t size_bytes,
                  error_text *error);

/* Removes a folder and all within it, following no links. */
void folder_remove(const char *folder);

#endif
