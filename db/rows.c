/* A run as rows. The tables of fields follow the order of the schema's columns. */
#include "db/rows.h"

#include "core/array.h"
#include "db/fields.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

static const field workload_fields[] = {
    FIELD(IDENTITY, run, device.model), FIELD(IDENTITY, run, kernel), FIELD(STRING, run, name),
    FIELD(STRING, run, constants),      FIELD(SHAPE, run, size),      FIELDS_END,
};

static const field run_fields[] = {
    FIELD(IDENTITY, run, id),
    FIELD(NUMBER, run, time_us),
    FIELD_NAMED(run, stop, run_stop_names),
    FIELD(CHARS, run, device.vendor),
    FIELD(CHARS, run, device.name),
    FIELD(CHARS, run, device.driver),
    FIELD_NAMED(run, device.kind, device_kind_names),
    FIELD(NUMBER, run, device.compute_units),
    FIELD(NUMBER, run, device.max_items),
    FIELD(SHAPE, run, device.max_sides),
    FIELD(NUMBER, run, device.local_bytes),
    FIELD(STRING, run, function),
    FIELD(STRING, run, options),
    FIELD(IDENTITY, run, fingerprint),
    FIELD(FLAG, run, lookup_only),
    FIELD(FLAG, run, range_varies),
    FIELD_NAMED(run, check, run_check_names),
    FIELD_NAMED(run, effort, run_effort_names),
    FIELD(FLAG, run, drifted),
    FIELD(FLAG, run, busy),
    FIELD(NUMBER, run, legal_count),
    FIELD(NUMBER, run, preferred_items),
    FIELD(NUMBER, run, bytes_moved),
    FIELD(NUMBER, run, copy_bytes_per_s),
    FIELDS_END,
};

static const field alias_fields[] = {FIELD(IDENTITY, identity, hex), FIELDS_END};

static const field build_fields[] = {
    FIELD(IDENTITY, run_build, id),
    FIELD(STRING, run_build, params),
    FIELD(STRING, run_build, defines),
    FIELD(NUMBER, run_build, kernel_items),
    FIELDS_END,
};

static const field trial_fields[] = {
    FIELD(NUMBER, run_trial, what.build),
    FIELD_NAMED(run_trial, what.mode, launch_mode_names),
    FIELD(SHAPE, run_trial, what.local),
    FIELD(SHAPE, run_trial, range),
    FIELD_NAMED(run_trial, status, trial_status_names),
    FIELD(STRING_OR_NULL, run_trial, reason),
    FIELD(NUMBER, run_trial, fresh_count),
    FIELD(NUMBER, run_trial, time.median_ns),
    FIELD(NUMBER, run_trial, time.low_ns),
    FIELD(NUMBER, run_trial, time.high_ns),
    FIELD(NUMBER, run_trial, rank),
    FIELD(FLAG, run_trial, tied),
    FIELD(FLAG, run_trial, baseline),
    FIELDS_END,
};

/* The rows that belong to a run start with its number and their position. */
enum { FIRST_PART_COLUMN = 2, FIRST_PART_PARAMETER = 3 };

void rows_bind_workload(sqlite3_stmt *statement, const run *record)
{
    fields_bind(statement, 1, workload_fields, record);
}

static int bind_samples(sqlite3_stmt *insert, int at, const run_trial *trial, error_text *error)
{
    uint64_t *portable = calloc(trial->sample_count + 1, sizeof *portable);

    if (!portable)
        return error_no_memory(error);
    for (size_t i = 0; i < trial->sample_count; i++)
        portable[i] = htole64(trial->samples_ns[i]);

    if (sqlite3_bind_blob64(insert, at, portable, trial->sample_count * sizeof *portable, free))
        return error_no_memory(error);
    return 0;
}

typedef struct {
    const char *statement;
    const field *fields;
    const void *items;
    size_t item_bytes;
    size_t count;
} run_part;

static int insert_part(sql_connection *db, sqlite3_int64 number, const run_part *part,
                       error_text *error)
{
    sqlite3_stmt *insert = NULL;
    int code = sql_statement(&insert, db, part->statement, error);

    for (size_t i = 0; code == 0 && i < part->count; i++) {
        const void *item = (const char *)part->items + i * part->item_bytes;
        int next = fields_bind(insert, FIRST_PART_PARAMETER, part->fields, item);

        sqlite3_bind_int64(insert, 1, number);
        sqlite3_bind_int64(insert, 2, (sqlite3_int64)i);
        if (part->fields == trial_fields)
            code = bind_samples(insert, next, item, error);
        if (code == 0)
            code = sql_step(db, insert, error);
    }
    return code;
}

/* Whether a reader can follow every index and count in the run. */
static bool is_sound(const run *record)
{
    for (size_t i = 0; i < record->trial_count; i++) {
        const run_trial *trial = &record->trials[i];

        if (trial->what.build >= record->build_count || trial->fresh_count > trial->sample_count)
            return false;
    }
    return true;
}

int rows_insert_run(sql_connection *db, const run *record, error_text *error)
{
    const run_part parts[] = {
        {"insert_alias", alias_fields, record->aliases, sizeof(identity), record->alias_count},
        {"insert_build", build_fields, record->builds, sizeof(run_build), record->build_count},
        {"insert_trial", trial_fields, record->trials, sizeof(run_trial), record->trial_count},
    };

    if (!is_sound(record))
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "run %s has a trial whose build or samples are missing", record->id.hex);

    sqlite3_stmt *insert = NULL;
    int code = sql_statement(&insert, db, "insert_run", error);

    if (code < 0)
        return code;
    fields_bind(insert, fields_bind(insert, 1, workload_fields, record), run_fields, record);
    code = sql_step(db, insert, error);

    sqlite3_int64 number = sqlite3_last_insert_rowid(db->handle);

    for (size_t i = 0; code == 0 && i < COUNT_OF(parts); i++)
        code = insert_part(db, number, &parts[i], error);
    return code;
}

int rows_read_head(run *out, sql_connection *db, sqlite3_stmt *row, error_text *error)
{
    int next = fields_read(out, workload_fields, db, row, 1, error);

    if (next >= 0)
        next = fields_read(out, run_fields, db, row, next, error);
    return next < 0 ? next : 0;
}

static int read_samples(run_trial *trial, sqlite3_stmt *row, int at, error_text *error)
{
    const void *portable = sqlite3_column_blob(row, at);
    size_t count = (size_t)sqlite3_column_bytes(row, at) / sizeof(uint64_t);

    if (count == 0)
        return 0;

    trial->samples_ns = malloc(count * sizeof(uint64_t));
    if (!trial->samples_ns)
        return error_no_memory(error);
    trial->sample_count = count;

    memcpy(trial->samples_ns, portable, count * sizeof(uint64_t));
    for (size_t i = 0; i < count; i++)
        trial->samples_ns[i] = le64toh(trial->samples_ns[i]);
    return 0;
}

/* Appends to the array at `items_at`, as `array_grow` does. */
static int read_part(void *items_at, size_t *count, size_t item_bytes, const field *fields,
                     sql_connection *db, const char *statement, sqlite3_int64 number,
                     error_text *error)
{
    sqlite3_stmt *select = NULL;
    int code = sql_statement(&select, db, statement, error);

    if (code < 0)
        return code;
    sqlite3_bind_int64(select, 1, number);

    while (code >= 0 && (code = sql_step(db, select, error)) > 0) {
        void *item = array_grow(items_at, count, item_bytes);

        code = item ? fields_read(item, fields, db, select, FIRST_PART_COLUMN, error)
                    : error_no_memory(error);
        if (code >= 0 && fields == trial_fields)
            code = read_samples(item, select, code, error);
    }

    sqlite3_reset(select);
    return code;
}

int rows_read_rest(run *out, sql_connection *db, sqlite3_int64 number, error_text *error)
{
    int code = read_part(&out->aliases, &out->alias_count, sizeof(identity), alias_fields, db,
                         "select_aliases", number, error);

    if (code == 0)
        code = read_part(&out->builds, &out->build_count, sizeof(run_build), build_fields, db,
                         "select_builds", number, error);
    if (code == 0)
        code = read_part(&out->trials, &out->trial_count, sizeof(run_trial), trial_fields, db,
                         "select_trials", number, error);

    return code == 0 && !is_sound(out) ? sql_damaged(db, error) : code;
}
