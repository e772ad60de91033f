/* The arguments of kernels, as the application sets them. */
#ifndef LAYER_ARGUMENTS_H
#define LAYER_ARGUMENTS_H

#include "layer/kernels.h"

/* A hash of all in the arguments but the contents of memory. */
identity arguments_identity(const kernel_entry *kernel);

/* Whether every object among the arguments still exists. */
bool arguments_alive(const kernel_entry *kernel);

#endif
