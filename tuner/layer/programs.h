/* The programs that the application builds, and the identities of their kernel functions. */
#ifndef LAYER_PROGRAMS_H
#define LAYER_PROGRAMS_H

#include "capture/capture.h"
#include "layer/handles.h"

typedef struct program_build program_build;

/* A kernel function on one device. It belongs to the program, so that an application which makes a
 * new kernel object for every launch, as OpenCV does, pays for one look-up only. */
typedef struct program_function {
    struct program_function *next;
    const program_build *build;
    char *name;
    identity kernel;
    device_info device;
    atomic_bool looked_up;
    _Atomic(wgtune_kernel *) answers; /* NULL if none is stored */
} program_function;

struct program_build {
    cl_device_id device;
    captured_program code;
    _Atomic(program_function *) functions;
};

typedef struct {
    handle_entry entry;
    atomic_size_t kernel_count;
    size_t build_count;
    program_build builds[];
} program_entry;

/* A kernel object's hold on its program; NULL unless that was made from source or binaries. */
program_entry *programs_attach(cl_program handle);
void programs_detach(program_entry *program);

/* NULL if the program is unknown, or has no identified build for the device. */
const program_build *programs_build(cl_program handle, cl_device_id device);
program_function *programs_function(program_entry *program, cl_kernel kernel, cl_device_id device);

#endif
