/* NVIDIA's container images often hold the OpenCL library but not the file that registers it. */
#include "measure/devices.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LIBRARY "libnvidia-opencl.so.1"
#define USUAL_FOLDERS                                                                              \
    "/usr/lib/x86_64-linux-gnu:/usr/lib/aarch64-linux-gnu:/usr/lib64:/usr/lib:/usr/local/nvidia/"  \
    "lib64"

/* Looks for the file rather than loading it, so that the parent can ask too. Free the result. */
static char *find_library(void)
{
    const char *search_path = getenv("LD_LIBRARY_PATH");
    char *folders = text_format("%s:" USUAL_FOLDERS, search_path ? search_path : "");
    char *path = NULL;

    for (char *rest = folders; rest && !path;) {
        path = text_format("%s/" LIBRARY, strsep(&rest, ":"));
        if (path && access(path, R_OK) != 0) {
            free(path);
            path = NULL;
        }
    }
    free(folders);
    return path;
}

bool devices_miss_nvidia(error_text *advice, const device_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (text_contains(list->items[i].platform, "NVIDIA"))
            return false;

    char *path = find_library();
    if (!path)
        return false;

    error_write(
        advice,
        "NVIDIA's OpenCL library is installed but shows no device, which usually means that it is "
        "not "
        "registered. To register it: sudo mkdir -p /etc/OpenCL/vendors && echo %s | sudo tee "
        "/etc/OpenCL/vendors/nvidia.icd (without root, put that file in any folder and name "
        "the folder in OCL_ICD_VENDORS)",
        path);
    free(path);
    return true;
}
