/* libwgtune: launch OpenCL kernels with the work-group size that wgtune measured as fastest. */
#ifndef WGTUNE_H
#define WGTUNE_H

#include <CL/cl.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WGTUNE_VERSION "0.1.0"

/* What the functions that return `int` give on failure. */
enum {
    WGTUNE_OK = 0,
    WGTUNE_ERROR_INPUT = -1,  /* an argument or a file is not valid */
    WGTUNE_ERROR_MEMORY = -2, /* the host is out of memory */
    WGTUNE_ERROR_OPENCL = -3, /* the driver failed, or there is no device */
    WGTUNE_ERROR_STORE = -4,  /* the database cannot be read or written */
    WGTUNE_ERROR_SYSTEM = -5, /* the operating system refused */
    WGTUNE_ERROR_RESULT = -6  /* no size gave a correct result */
};

#ifdef __cplusplus
}
#endif

#endif
