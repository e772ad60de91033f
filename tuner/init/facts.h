/* What the driver says about a kernel. */
#ifndef INIT_FACTS_H
#define INIT_FACTS_H

#include "measure/program.h"
#include "measure/signature.h"

typedef struct {
    signature_arg declared;
    element_type element; /* with typedefs resolved */
    bool is_constant;     /* in the constant address space, which is small */
} arg_facts;

/* Plain data. */
typedef struct {
    char kernel_names[KERNEL_NAMES_BYTES]; /* all of the program's, separated by ';' */
    char function[SIGNATURE_TEXT_BYTES];
    shape required; /* with three dimensions, or none */
    size_t arg_count;
    arg_facts args[PROFILE_MAX_ARGS];
} kernel_facts;

/* Asks in a child process. Without `program->function` it takes the first kernel. */
int facts_find(kernel_facts *out, const profile_program *program, size_t device, error_text *error);

/* For a child process: opens the device with this index. */
int facts_open_device(device_context *out, size_t device, error_text *error);

#endif
