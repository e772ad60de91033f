/* The database as the library uses it: read-only, and only the derived answers. */
#ifndef DB_ANSWERS_H
#define DB_ANSWERS_H

#include "core/run.h"

typedef struct answer_reader answer_reader;

/* Begins a snapshot of the file at the absolute `path`, which it borrows. A newer database is read
 * if it says that this version can. Close `*out` after a failure too. */
int answers_open(answer_reader **out, const char *path, int wait_ms, error_text *error);
void answers_close(answer_reader *reader);

/* Why the last call gave WGTUNE_ERROR_STORE. */
wgtune_reason answers_fault(const answer_reader *reader);

/* A trial that was launched and checked. One without a rank is only evidence for estimates. */
typedef struct {
    launch_mode mode;
    shape local;
    shape range;
    time_estimate time;
    unsigned rank;
    bool baseline;
    bool permitted; /* for the caller to fill in */
} stored_answer;

/* What the current run of a workload says of one build. It has at least one answer. */
typedef struct {
    size_t database; /* for the caller to fill in */
    identity run;
    int64_t time_us;
    char *name;
    char *constants;
    shape size;
    char *driver;
    char *function;
    char *options;
    bool lookup_only;
    bool range_varies;
    bool fragile; /* a launch of the run was incorrect, or a workload of its name failed */
    run_build build;
    stored_answer *answers;
    size_t answer_count;
} stored_result;

typedef struct {
    stored_result *items;
    size_t count;
} result_list;

/* Frees the results from the position `count` on. */
void results_truncate(result_list *list, size_t count);

/* Both append to `list`, after a failure too. The second gives all results of the builds that the
 * name has, so also those of other names that share one. */
int answers_by_build(result_list *list, answer_reader *reader, identity model, identity build,
                     error_text *error);
int answers_by_name(result_list *list, answer_reader *reader, identity model, identity kernel,
                    const char *name, error_text *error);

/* As `answers_by_build`, but `id` may also be the alias of a build. */
int answers_by_identity(result_list *list, answer_reader *reader, identity model, identity id,
                        error_text *error);

typedef struct {
    identity id;
    char *options; /* the base options and the defines */
} stored_build;

typedef struct {
    stored_build *items;
    size_t count;
} build_list;

void builds_clear(build_list *list);

/* Appends to `list`, after a failure too. */
int answers_builds_of_kernel(build_list *list, answer_reader *reader, identity model,
                             identity kernel, error_text *error);

typedef struct {
    identity latest;
    size_t count;
} named_kernels;

/* The kernels that were tuned under `name`. */
int answers_kernels(named_kernels *out, answer_reader *reader, identity model, const char *name,
                    error_text *error);

/* Whether any workload of the kernel stands as failed. */
int answers_kernel_failed(bool *out, answer_reader *reader, identity model, identity kernel,
                          error_text *error);

/* Appends each device model, with the driver of its latest run, as `array_grow` does. */
int answers_devices(device_info **devices, size_t *count, answer_reader *reader, error_text *error);

#endif
