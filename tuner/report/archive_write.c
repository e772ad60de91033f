/* Writes an archive one run at a time. Each key of a run, each build and each trial has a line of
 * its own, so that a diff shows what changed. */
#include "report/archive.h"
#include "report/archive_fields.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    FILE *out;
    size_t run_count;
    bool out_of_memory;
} writer;

static void write_value(writer *to, const archive_field *field, const char *owner);

static void write_text(writer *to, const char *text)
{
    cJSON *value = cJSON_CreateStringReference(text);
    char *quoted = cJSON_PrintUnformatted(value);

    if (quoted)
        fputs(quoted, to->out);
    else
        to->out_of_memory = true;

    cJSON_free(quoted);
    cJSON_Delete(value);
}

/* The reader gets this text back by printing the object. Where that would change it (a huge
 * constant, say), the workload would change with it, so the text goes as a string. */
static void write_json_text(writer *to, const char *text)
{
    cJSON *value = cJSON_Parse(text);
    char *again = cJSON_PrintUnformatted(value);

    if (again && strcmp(again, text) == 0)
        fputs(text, to->out);
    else
        write_text(to, text);

    cJSON_free(again);
    cJSON_Delete(value);
}

static void write_number(writer *to, uint64_t number)
{
    fprintf(to->out, number > ARCHIVE_MAX_NUMBER ? "\"%" PRIu64 "\"" : "%" PRIu64, number);
}

static void write_shape(writer *to, shape s)
{
    for (unsigned dim = 0; dim < s.dims; dim++) {
        fputs(dim ? ", " : "[", to->out);
        write_number(to, s.side[dim]);
    }

    fputs(shape_is_auto(s) ? "null" : "]", to->out);
}

static void write_interval(writer *to, const time_estimate *time)
{
    fputc('[', to->out);
    write_number(to, time->low_ns);
    fputs(", ", to->out);
    write_number(to, time->high_ns);
    fputc(']', to->out);
}

static bool is_left_out(const archive_field *field, const char *owner)
{
    if (!field->optional)
        return false;

    for (size_t i = 0; i < field->size_bytes; i++) {
        if (owner[field->offset + i])
            return false;
    }

    return true;
}

static void write_object(writer *to, const archive_field *fields, const char *object)
{
    const char *lead = "{";

    for (const archive_field *field = fields; field->key; field++) {
        if (is_left_out(field, object))
            continue;

        fprintf(to->out, "%s\"%s\": ", lead, field->key);
        write_value(to, field, object);
        lead = ", ";
    }

    fputc('}', to->out);
}

static void write_list(writer *to, const archive_field *field, const char *owner)
{
    const archive_field *item = field->parts;
    size_t count = *(const size_t *)(owner + field->count_offset);
    bool own_lines = item->kind == FIELD_OBJECT && count > 0;
    const char *items;

    memcpy(&items, owner + field->offset, sizeof items);
    fputs(own_lines ? "[\n      " : "[", to->out);

    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            fputs(own_lines ? ",\n      " : ", ", to->out);
        write_value(to, item, items + i * item->size_bytes);
    }

    fputs(own_lines ? "\n    ]" : "]", to->out);
}

static void write_value(writer *to, const archive_field *field, const char *owner)
{
    const void *member = owner + field->offset;
    bool wide = field->size_bytes == sizeof(uint64_t);

    switch (field->kind) {
    case FIELD_BOOL:
        fputs(*(const bool *)member ? "true" : "false", to->out);
        break;
    case FIELD_NUMBER:
        write_number(to, wide ? *(const uint64_t *)member : *(const uint32_t *)member);
        break;
    case FIELD_ENUM:
        fprintf(to->out, "\"%s\"", field->names[*(const unsigned *)member]);
        break;
    case FIELD_TEXT:
        write_text(to, *(char *const *)member);
        break;
    case FIELD_CHARS:
    case FIELD_IDENTITY:
        write_text(to, member);
        break;
    case FIELD_JSON_TEXT:
        write_json_text(to, *(char *const *)member);
        break;
    case FIELD_SHAPE:
        write_shape(to, *(const shape *)member);
        break;
    case FIELD_INTERVAL:
        write_interval(to, member);
        break;
    case FIELD_OBJECT:
        write_object(to, field->parts, member);
        break;
    case FIELD_LIST:
        write_list(to, field, owner);
        break;
    default:
        break;
    }
}

static void start_key(writer *to, const char *key)
{
    fprintf(to->out, ",\n    \"%s\": ", key);
}

/* The best single launch, under the keys of `tune --json`. */
static void write_summary(writer *to, const run *record)
{
    const run_trial *winner = run_winner(record, MODES_SINGLE);
    const run_trial *baseline = run_baseline(record);

    if (!winner)
        return;

    start_key(to, "local");
    write_shape(to, winner->what.local);
    start_key(to, "global");
    write_shape(to, launch_global(winner->range, winner->what.local, winner->what.mode));
    start_key(to, "params");
    write_json_text(to, record->builds[winner->what.build].params);
    start_key(to, "median_ns");
    write_number(to, winner->time.median_ns);
    start_key(to, "interval_ns");
    write_interval(to, &winner->time);

    if (baseline && baseline->status == TRIAL_OK) {
        start_key(to, "baseline_median_ns");
        write_number(to, baseline->time.median_ns);
    }
}

static int check_output(const writer *to, error_text *error)
{
    if (to->out_of_memory)
        return error_no_memory(error);
    if (ferror(to->out))
        return error_set(error, WGTUNE_ERROR_SYSTEM, "cannot write the JSON: %s", strerror(errno));

    return 0;
}

static int write_run(run *record, void *context, error_text *error)
{
    writer *to = context;

    fputs(to->run_count++ ? ",\n" : "\n", to->out);
    fprintf(to->out, "  {\n    \"" ARCHIVE_VERSION_KEY "\": %d", ARCHIVE_VERSION);

    for (const archive_field *field = archive_run.parts; field->key; field++) {
        if (field->kind == FIELD_SUMMARY)
            continue;

        start_key(to, field->key);
        write_value(to, field, (const char *)record);
        if (field->offset == offsetof(run, size))
            write_summary(to, record);
    }

    fputs("\n  }", to->out);
    return check_output(to, error);
}

int archive_write(FILE *out, store *db, const run_filter *filter, error_text *error)
{
    writer to = {.out = out};

    fputc('[', out);

    int code = store_each_run(db, filter, write_run, &to, error);
    if (code)
        return code;

    fputs(to.run_count ? "\n]\n" : "]\n", out);
    fflush(out);
    return check_output(&to, error);
}
