/* A small OpenCL layer defines `install_hooks`, and links small_layer.c. */
#ifndef TESTS_SMALL_LAYER_H
#define TESTS_SMALL_LAYER_H

#include <CL/cl_layer.h>

/* The functions beneath the layer. */
extern cl_icd_dispatch next;

void install_hooks(cl_icd_dispatch *table);

#endif
