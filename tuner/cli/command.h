/* A command of the wgtune program, and the arguments that it is given. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "core/run.h"

typedef enum {
    OPTION_SIZE,
    OPTION_SIZE_RANGE, /* --size may also be FROM..TO */
    OPTION_DEVICE,
    OPTION_DB,
    OPTION_JSON,
    OPTION_SET,
    OPTION_EFFORT,
    OPTION_TIME_LIMIT,
    OPTION_LAUNCH_TIMEOUT,
    OPTION_MAX_EVALUATIONS,
    OPTION_SEED,
    OPTION_FORCE,
    OPTION_REFERENCE_DEVICE,
    OPTION_PADDED,
    OPTION_FORMAT,
    OPTION_OUTPUT,
    OPTION_KERNEL,
    OPTION_THRESHOLD,
    OPTION_KEEP,
    OPTION_DISK_LIMIT,
    OPTION_COUNT
} option_id;

#define TAKES(option) (1U << OPTION_##option)

typedef struct {
    shape from;
    shape to;
} size_range;

/* What was not given is 0 or NULL, except for `effort`. */
typedef struct {
    const char *const *operands; /* ends with NULL */
    size_t operand_count;
    unsigned given; /* a set of TAKES() */

    shape *sizes;
    size_t size_count;
    size_range *size_ranges;
    size_t size_range_count;
    const char **settings;
    size_t setting_count;

    const char *device;
    const char *db;
    const char *reference_device;
    const char *format;
    const char *output;
    const char *kernel;
    const char *keep;
    run_effort effort;
    double time_limit_s;
    double launch_timeout_s;
    double threshold_percent;
    uint64_t max_evaluations;
    uint64_t seed;
    uint64_t disk_limit_mib;
    bool json;
    bool force;
    bool padded;
} arguments;

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_NO_RECORD = 3 };

typedef struct {
    const char *name;
    const char *operands; /* as the usage line shows them: "PROFILE SHAPE..." */
    size_t min_operands;
    size_t max_operands;
    bool runs_program; /* options end at the first operand */
    unsigned options;  /* a set of TAKES() */
    const char *summary;
    const char *details; /* paragraphs and examples for --help, within 80 columns */

    /* Returns an exit status, or a negative code whose message `main` prints: WGTUNE_ERROR_INPUT
     * then exits with 2, and any other with 1. */
    int (*run)(const arguments *args, error_text *error);
} command;

/* Each is defined in the file of its name. */
extern const command command_devices, command_candidates, command_compare, command_tune,
    command_query, command_report, command_diff, command_init, command_id, command_merge,
    command_forget, command_replay, command_record, command_run;

/* Prints "wgtune: <message>" as a line on standard error, made safe for a terminal. */
void say(const char *format, ...) PRINTF_LIKE(1);
void say_text(const char *text);

#endif
