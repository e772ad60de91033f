/* The functions through which the ICD loader takes up the layer. */
#include "layer/environment.h"
#include "layer/layer.h"

#include <CL/cl_layer.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { KNOWN_ENTRIES = sizeof(opencl_api) / sizeof(void *) };

/* ocl-icd 2.3.5 rejects a layer without these, and older headers do not declare them. */
/* NOLINTBEGIN(readability-redundant-declaration) */
cl_int CL_API_CALL clInitLayerWithProperties(cl_uint num_entries,
                                             const cl_icd_dispatch *target_dispatch,
                                             cl_uint *num_entries_ret,
                                             const cl_icd_dispatch **layer_dispatch_ret,
                                             const cl_ulong *properties);
cl_int CL_API_CALL clDeinitLayer(void);
/* NOLINTEND(readability-redundant-declaration) */

opencl_api layer_next;

static cl_int answer(const void *value, size_t size_bytes, size_t room_bytes, void *out,
                     size_t *size_out)
{
    if (out && room_bytes < size_bytes)
        return CL_INVALID_VALUE;

    if (out)
        memcpy(out, value, size_bytes);
    if (size_out)
        *size_out = size_bytes;
    return CL_SUCCESS;
}

cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                  void *param_value, size_t *param_value_size_ret)
{
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    static const char name[] = "wgtune " WGTUNE_VERSION;

    if (param_name == CL_LAYER_API_VERSION)
        return answer(&version, sizeof version, param_value_size, param_value,
                      param_value_size_ret);
    if (param_name == CL_LAYER_NAME)
        return answer(name, sizeof name, param_value_size, param_value, param_value_size_ret);
    return CL_INVALID_VALUE;
}

static void leave_marker(void)
{
    const char *path = secure_getenv(LAYER_MARKER_VARIABLE);
    int marker = path ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;

    if (marker >= 0)
        close(marker);
}

static void install(opencl_api *table)
{
    const char *capture_folder = secure_getenv(LAYER_CAPTURE_VARIABLE);

    programs_install(table, capture_folder != NULL);
    kernels_install(table);
    events_install(table);
    if (capture_folder)
        record_install(table, capture_folder);
    else
        apply_install(table);
}

cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                               cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    static opencl_api table;
    static bool started;

    /* Listed twice, or taken up by a second loader, the layer would be its own next table. */
    if (started || !target_dispatch || !num_entries_ret || !layer_dispatch_ret)
        return CL_INVALID_VALUE;
    started = true;

    cl_uint entries = num_entries < KNOWN_ENTRIES ? num_entries : KNOWN_ENTRIES;
    memcpy(&layer_next, target_dispatch, entries * sizeof(void *));
    table = layer_next;

    /* The layer itself calls OpenCL 1.2, so a shorter table is passed through. */
    if (layer_next.clEnqueueBarrierWithWaitList && !getenv(LAYER_OFF_VARIABLE)) {
        install(&table);
        leave_marker();
    }

    *num_entries_ret = entries;
    *layer_dispatch_ret = &table;
    return CL_SUCCESS;
}

cl_int CL_API_CALL clInitLayerWithProperties(cl_uint num_entries,
                                             const cl_icd_dispatch *target_dispatch,
                                             cl_uint *num_entries_ret,
                                             const cl_icd_dispatch **layer_dispatch_ret,
                                             const cl_ulong *properties)
{
    (void)properties;
    return clInitLayer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

/* The layer stays in memory, since a driver's thread may still be inside one of its callbacks. */
cl_int CL_API_CALL clDeinitLayer(void)
{
    return CL_SUCCESS;
}
