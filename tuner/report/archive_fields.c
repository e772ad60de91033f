/* The tables of archive_fields.h. Their order is the order of the keys in the file. */
#include "report/archive_fields.h"

#include "core/array.h"

#define MEMBER(type, member)                                                                       \
    .offset = offsetof(type, member), .size_bytes = sizeof(((type *)0)->member)
#define NAMES(table) .names = (table), .name_count = COUNT_OF(table)
#define LIST_OF(item, type, count) .parts = &(item), .count_offset = offsetof(type, count)

static const archive_field device_fields[] = {
    {"model", FIELD_IDENTITY, MEMBER(device_info, model)},
    {"vendor", FIELD_CHARS, MEMBER(device_info, vendor)},
    {"driver", FIELD_CHARS, MEMBER(device_info, driver)},
    {"kind", FIELD_ENUM, MEMBER(device_info, kind), NAMES(device_kind_names)},
    {"compute_units", FIELD_NUMBER, MEMBER(device_info, compute_units)},
    {"max_items", FIELD_NUMBER, MEMBER(device_info, max_items)},
    {"max_sides", FIELD_SHAPE, MEMBER(device_info, max_sides)},
    {"local_bytes", FIELD_NUMBER, MEMBER(device_info, local_bytes)},
    {0},
};

static const archive_field build_fields[] = {
    {"params", FIELD_JSON_TEXT, MEMBER(run_build, params)},
    {"defines", FIELD_TEXT, MEMBER(run_build, defines)},
    {"id", FIELD_IDENTITY, MEMBER(run_build, id)},
    {"kernel_items", FIELD_NUMBER, MEMBER(run_build, kernel_items), .optional = true},
    {0},
};

static const archive_field sample_item = {.kind = FIELD_NUMBER, .size_bytes = sizeof(uint64_t)};

static const archive_field trial_fields[] = {
    {"local", FIELD_SHAPE, MEMBER(run_trial, what.local)},
    {"mode", FIELD_ENUM, MEMBER(run_trial, what.mode), NAMES(launch_mode_names)},
    {"build", FIELD_NUMBER, MEMBER(run_trial, what.build)},
    {"range", FIELD_SHAPE, MEMBER(run_trial, range)},
    {"status", FIELD_ENUM, MEMBER(run_trial, status), NAMES(trial_status_names)},
    {"reason", FIELD_TEXT, MEMBER(run_trial, reason), .optional = true},
    {"rank", FIELD_NUMBER, MEMBER(run_trial, rank), .optional = true},
    {"tied", FIELD_BOOL, MEMBER(run_trial, tied), .optional = true},
    {"baseline", FIELD_BOOL, MEMBER(run_trial, baseline), .optional = true},
    {"median_ns", FIELD_NUMBER, MEMBER(run_trial, time.median_ns), .optional = true},
    {"interval_ns", FIELD_INTERVAL, MEMBER(run_trial, time), .optional = true},
    {"fresh", FIELD_NUMBER, MEMBER(run_trial, fresh_count), .optional = true},
    {"samples_ns", FIELD_LIST, MEMBER(run_trial, samples_ns),
     LIST_OF(sample_item, run_trial, sample_count)},
    {0},
};

static const archive_field alias_item = {.kind = FIELD_IDENTITY, .size_bytes = sizeof(identity)};
static const archive_field build_item = {
    .kind = FIELD_OBJECT, .size_bytes = sizeof(run_build), .parts = build_fields};
static const archive_field trial_item = {
    .kind = FIELD_OBJECT, .size_bytes = sizeof(run_trial), .parts = trial_fields};

static const archive_field run_fields[] = {
    {.key = ARCHIVE_VERSION_KEY, .kind = FIELD_SUMMARY},
    {"name", FIELD_TEXT, MEMBER(run, name)},
    {"constants", FIELD_JSON_TEXT, MEMBER(run, constants), .sorted = true},
    {"device", FIELD_CHARS, MEMBER(run, device.name)},
    {"size", FIELD_SHAPE, MEMBER(run, size)},
    {.key = "local", .kind = FIELD_SUMMARY},
    {.key = "global", .kind = FIELD_SUMMARY},
    {.key = "params", .kind = FIELD_SUMMARY},
    {.key = "median_ns", .kind = FIELD_SUMMARY},
    {.key = "interval_ns", .kind = FIELD_SUMMARY},
    {.key = "baseline_median_ns", .kind = FIELD_SUMMARY},
    {"check", FIELD_ENUM, MEMBER(run, check), NAMES(run_check_names)},
    {"legal", FIELD_NUMBER, MEMBER(run, legal_count)},
    {"id", FIELD_IDENTITY, MEMBER(run, id)},
    {"time_us", FIELD_NUMBER, MEMBER(run, time_us)},
    {"stop", FIELD_ENUM, MEMBER(run, stop), NAMES(run_stop_names)},
    {"effort", FIELD_ENUM, MEMBER(run, effort), NAMES(run_effort_names)},
    {"device_info", FIELD_OBJECT, MEMBER(run, device), .parts = device_fields},
    {"function", FIELD_TEXT, MEMBER(run, function)},
    {"options", FIELD_TEXT, MEMBER(run, options)},
    {"kernel", FIELD_IDENTITY, MEMBER(run, kernel)},
    {"aliases", FIELD_LIST, MEMBER(run, aliases), LIST_OF(alias_item, run, alias_count)},
    {"fingerprint", FIELD_IDENTITY, MEMBER(run, fingerprint)},
    {"lookup_only", FIELD_BOOL, MEMBER(run, lookup_only)},
    {"range_varies", FIELD_BOOL, MEMBER(run, range_varies)},
    {"drifted", FIELD_BOOL, MEMBER(run, drifted)},
    {"busy", FIELD_BOOL, MEMBER(run, busy)},
    {"preferred_items", FIELD_NUMBER, MEMBER(run, preferred_items)},
    {"bytes_moved", FIELD_NUMBER, MEMBER(run, bytes_moved)},
    {"copy_bytes_per_s", FIELD_NUMBER, MEMBER(run, copy_bytes_per_s)},
    {"builds", FIELD_LIST, MEMBER(run, builds), LIST_OF(build_item, run, build_count)},
    {"trials", FIELD_LIST, MEMBER(run, trials), LIST_OF(trial_item, run, trial_count)},
    {0},
};

const archive_field archive_run = {
    .kind = FIELD_OBJECT, .size_bytes = sizeof(run), .parts = run_fields};
