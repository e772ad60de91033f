/* libwgtune: launch OpenCL kernels with the work-group size that wgtune measured as fastest.
 *
 *     wgtune_open(&db, NULL);
 *     wgtune_bind(&tuned, db, kernel, device, NULL);
 *     wgtune_close(db);
 *     ...
 *     wgtune_enqueue(tuned, queue, 2, NULL, size, 0, NULL, NULL);
 *     ...
 *     wgtune_unbind(tuned);
 *
 * A missing, locked or corrupt database, or no record, is no error: the answer is then the
 * fallback. Any thread may call any function, and share any handle until it is closed. */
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

/* The databases to consult, in order. */
typedef struct wgtune_db wgtune_db;

/* A kernel on a device, with an immutable snapshot of its results. */
typedef struct wgtune_kernel wgtune_kernel;

typedef enum {
    WGTUNE_MATCH_NONE = 0,     /* the fallback */
    WGTUNE_MATCH_EXACT = 1,    /* measured and checked at this very size */
    WGTUNE_MATCH_ESTIMATED = 2 /* measured and checked at sizes on both sides of it */
} wgtune_match;

/* Why the answer is the fallback. */
typedef enum {
    WGTUNE_REASON_NONE = 0, /* it is not */
    WGTUNE_REASON_NO_DATABASE = 1,
    WGTUNE_REASON_LOCKED = 2,
    WGTUNE_REASON_UNREADABLE = 3,  /* no permission, corrupt, or not wgtune's */
    WGTUNE_REASON_TOO_NEW = 4,     /* the database needs a newer library */
    WGTUNE_REASON_NO_IDENTITY = 5, /* the program has no source, and no identity was passed */
    WGTUNE_REASON_NOT_TUNED = 6,   /* this source, with these options, on this device model */
    WGTUNE_REASON_OTHER_SIZE = 7,  /* tuned, but nothing stored speaks for this size */
    WGTUNE_REASON_AMBIGUOUS = 8,   /* workloads disagree, or the options do not tell the build */
    WGTUNE_REASON_NOT_ALLOWED = 9  /* every stored size breaks a live limit or needs padding */
} wgtune_reason;

/* One launch that is valid on its own. Sides beyond `dims` are 1. */
typedef struct {
    size_t local[3]; /* all 0 for the driver's choice: pass NULL */
    size_t global[3];
    cl_uint dims;
    wgtune_match match;
    wgtune_reason reason;
    cl_bool stale; /* measured with another version of the driver */
    size_t reserved[8];
} wgtune_launch;

/* Start from WGTUNE_BIND_OPTIONS_INIT. Whatever is 0 or NULL has its default. */
typedef struct {
    cl_uint version;
    /* The kernel's arguments bound it to the size, so the range may be rounded up. */
    cl_bool allow_padding;
    /* The local size to use where there is no answer, if it is legal for the launch. */
    size_t fallback[3];
    /* What `wgtune id` prints, for a program that uses #include or is built from a binary. */
    const char *identity;
    /* A profile's name, and its constants, such as "radius=8,taps=3". They choose among workloads
     * that share the kernel and the size. */
    const char *workload;
    const char *constants;
    /* `wgtune_enqueue` queues a single command. Set it if threads share an in-order queue. */
    cl_bool forbid_split;
} wgtune_bind_options;

#define WGTUNE_BIND_OPTIONS_VERSION 1
/* clang-format off */
#define WGTUNE_BIND_OPTIONS_INIT \
    {WGTUNE_BIND_OPTIONS_VERSION, CL_FALSE, {0, 0, 0}, NULL, NULL, NULL, CL_FALSE}
/* clang-format on */

/* A NULL `path` means the user's database, and behind it the system's. */
int wgtune_open(wgtune_db **out, const char *path);

/* Puts a database behind the others, such as one that an application ships. No other thread may
 * use `db` meanwhile. */
int wgtune_add_database(wgtune_db *db, const char *path);

/* Closing NULL is harmless. Bound kernels stay usable. */
void wgtune_close(wgtune_db *db);

/* Retains `kernel` and reads its results for `device`. `options` may be NULL. */
int wgtune_bind(wgtune_kernel **out, wgtune_db *db, cl_kernel kernel, cl_device_id device,
                const wgtune_bind_options *options);

/* Releases the kernel. Unbinding NULL is harmless. */
void wgtune_unbind(wgtune_kernel *kernel);

/* The best single launch for `size`, the unpadded range. It takes no lock, allocates nothing and
 * calls no driver. */
int wgtune_lookup(wgtune_launch *out, const wgtune_kernel *kernel, cl_uint dims,
                  const size_t *size);

/* Replaces clEnqueueNDRangeKernel. It may cover the range with several launches, for which the
 * wait list and the event then stand. What the driver refuses is retried with the fallback, and no
 * work-item runs twice. Another thread's command on the same queue can land between the launches,
 * and see or change a half-done range, unless the kernel was bound with `forbid_split`. */
cl_int wgtune_enqueue(const wgtune_kernel *kernel, cl_command_queue queue, cl_uint dims,
                      const size_t *offset, const size_t *size, cl_uint wait_count,
                      const cl_event *wait_list, cl_event *event);

/* How to build and launch a kernel. At a size without an answer it is the baseline's build, and
 * `launch.global` is 0 if the profile's range is not the problem size. For an unknown name the
 * strings are "", "{}" and "". */
typedef struct {
    wgtune_launch launch;
    const char *options;  /* for clBuildProgram, without -I folders */
    const char *params;   /* the tuned values, as a JSON object */
    const char *identity; /* of this build, for `wgtune_bind_options` */
} wgtune_build;

/* The best build of the profile `name` at the problem size `size`, for a program that has not built
 * its kernel yet. Of several kernels with that name, `options->identity` chooses one, or one
 * of its builds; the default is the one tuned last. */
int wgtune_best_build(wgtune_build **out, wgtune_db *db, const char *name, cl_device_id device,
                      cl_uint dims, const size_t *size, const wgtune_bind_options *options);

/* Freeing NULL is harmless. */
void wgtune_free_build(wgtune_build *build);

/* Static text in English, never NULL. */
const char *wgtune_strerror(int code);
const char *wgtune_strreason(wgtune_reason reason);

#ifdef __cplusplus
}
#endif

#endif
