/* Tables from OpenCL handles to what the layer knows about them, for any thread.
 *
 * Drivers reuse handles, so an entry counts the program's references and goes with the last one,
 * before the driver hears of that release. An entry that was found stays valid for as long as the
 * calling thread holds its object, as OpenCL demands of every call. */
#ifndef LAYER_HANDLES_H
#define LAYER_HANDLES_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* The first member of an entry. */
typedef struct {
    const void *handle;
    atomic_size_t references;
} handle_entry;

typedef struct {
    void (*destroy)(void *entry);
    void *tree;
    atomic_size_t count;
} handle_table;

/* Takes the entry over with one reference; if it cannot, it destroys the entry. */
bool handles_add(handle_table *table, const void *handle, handle_entry *entry);

/* All three pass over an unknown handle, and the first two then return NULL. */
void *handles_find(handle_table *table, const void *handle);
void *handles_retain(handle_table *table, const void *handle);
void handles_release(handle_table *table, const void *handle);

#endif
