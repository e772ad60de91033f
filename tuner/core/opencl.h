/* The OpenCL function table through which core and lookup call the driver, so that the layer can
 * pass the table beneath it and never calls back into itself. */
#ifndef CORE_OPENCL_H
#define CORE_OPENCL_H

#include "core/error.h"

#include <CL/cl_icd.h>

typedef cl_icd_dispatch opencl_api;

/* The ICD loader's functions, as far as core and lookup use them. The layer does not link this. */
extern const opencl_api opencl_loader;

/* "CL_OUT_OF_RESOURCES" */
const char *opencl_status_name(cl_int status);

/* 0 for CL_SUCCESS; else WGTUNE_ERROR_OPENCL with the message "cannot <action>: <status>". */
static inline int opencl_check(cl_int status, const char *action, error_text *error)
{
    if (status == CL_SUCCESS)
        return 0;
    return error_set(error, WGTUNE_ERROR_OPENCL, "cannot %s: %s", action,
                     opencl_status_name(status));
}

#endif
