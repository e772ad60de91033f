/* What the parts of the OpenCL layer share. A layer's functions are given no context, so its state
 * is global; it is never torn down, since calls may come after `exit` has begun. */
#ifndef LAYER_LAYER_H
#define LAYER_LAYER_H

#include "core/opencl.h"

#include <stdbool.h>

/* The functions beneath this layer. */
extern opencl_api layer_next;

/* Each puts its functions into the table that the program will call. */
void programs_install(opencl_api *table, bool keep_binaries);
void kernels_install(opencl_api *table);
void events_install(opencl_api *table);
void queues_install(opencl_api *table);
void apply_install(opencl_api *table);
void arguments_install(opencl_api *table);
void record_install(opencl_api *table, const char *folder);

#endif
