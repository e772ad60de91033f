/* The function table that leads to the ICD loader. */
#include "core/opencl.h"

#define ENTRY(function) .function = (function)

const opencl_api opencl_loader = {
    ENTRY(clGetDeviceInfo),  ENTRY(clGetKernelInfo),        ENTRY(clGetKernelWorkGroupInfo),
    ENTRY(clGetProgramInfo), ENTRY(clGetProgramBuildInfo),  ENTRY(clGetCommandQueueInfo),
    ENTRY(clRetainKernel),   ENTRY(clReleaseKernel),        ENTRY(clRetainEvent),
    ENTRY(clReleaseEvent),   ENTRY(clEnqueueNDRangeKernel), ENTRY(clEnqueueMarkerWithWaitList),
};
