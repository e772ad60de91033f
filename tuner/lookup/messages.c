/* Error codes and reasons in words. */
#include "core/array.h"
#include "wgtune.h"

const char *wgtune_strerror(int code)
{
    static const char *const messages[] = {
        [WGTUNE_OK] = "no error",
        [-WGTUNE_ERROR_INPUT] = "an argument is not valid",
        [-WGTUNE_ERROR_MEMORY] = "out of memory",
        [-WGTUNE_ERROR_OPENCL] = "the OpenCL driver rejected the kernel or the device",
        [-WGTUNE_ERROR_STORE] = "the database cannot be read or written",
        [-WGTUNE_ERROR_SYSTEM] = "the operating system refused",
        [-WGTUNE_ERROR_RESULT] = "no size gave a correct result",
    };

    return code <= 0 && code > -(int)COUNT_OF(messages) ? messages[-code] : "unknown error";
}

const char *wgtune_strreason(wgtune_reason reason)
{
    static const char *const messages[] = {
        [WGTUNE_REASON_NONE] = "the answer is not a fallback",
        [WGTUNE_REASON_NO_DATABASE] = "there is no database",
        [WGTUNE_REASON_LOCKED] = "the database is locked",
        [WGTUNE_REASON_UNREADABLE] = "the database is unreadable, corrupt or not wgtune's",
        [WGTUNE_REASON_TOO_NEW] = "the database needs a newer libwgtune",
        [WGTUNE_REASON_NO_IDENTITY] = "the program has no source, and no identity was passed",
        [WGTUNE_REASON_NOT_TUNED] = "this kernel was not tuned on this device",
        [WGTUNE_REASON_OTHER_SIZE] = "this kernel was tuned only at other sizes",
        [WGTUNE_REASON_AMBIGUOUS] = "the workload or the build cannot be told from others",
        [WGTUNE_REASON_NOT_ALLOWED] = "every stored size breaks a limit or needs padding",
    };

    return (size_t)reason < COUNT_OF(messages) ? messages[reason] : "unknown reason";
}
