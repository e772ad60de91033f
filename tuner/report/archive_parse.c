/* Turns one run of an archive back into its struct, and refuses any that wgtune could not have
 * written. A message starts with the way to the fault: .trials[3].local. */
#include "report/archive_fields.h"

#include "core/array.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define refuse(error, ...) error_set(error, WGTUNE_ERROR_INPUT, ": " __VA_ARGS__)

/* Sets the member of `owner` that `field` describes. */
typedef int field_parser(char *owner, const archive_field *field, const cJSON *value,
                         error_text *error);

static field_parser parse_value;

static int whole_number(uint64_t *out, const cJSON *value, uint64_t most, error_text *error)
{
    const char *digits = cJSON_GetStringValue(value);
    double number = cJSON_GetNumberValue(value);
    bool whole = false;

    if (digits && digits[strspn(digits, "0123456789")] == '\0') {
        errno = 0;
        *out = strtoull(digits, NULL, 10);
        whole = errno == 0 && *out > ARCHIVE_MAX_NUMBER;
    } else if (number >= 0 && number <= (double)ARCHIVE_MAX_NUMBER) {
        *out = (uint64_t)number;
        whole = (double)*out == number;
    }

    if (!whole || *out > most)
        return refuse(error, "expected a whole number from 0 to %" PRIu64, most);

    return 0;
}

static int parse_bool(char *owner, const archive_field *field, const cJSON *value,
                      error_text *error)
{
    *(bool *)(owner + field->offset) = cJSON_IsTrue(value);
    return cJSON_IsBool(value) ? 0 : refuse(error, "expected true or false");
}

static int parse_number(char *owner, const archive_field *field, const cJSON *value,
                        error_text *error)
{
    bool wide = field->size_bytes == sizeof(uint64_t);
    uint64_t number = 0;
    int code = whole_number(&number, value, wide ? UINT64_MAX : UINT32_MAX, error);

    if (wide)
        *(uint64_t *)(owner + field->offset) = number;
    else
        *(uint32_t *)(owner + field->offset) = (uint32_t)number;

    return code;
}

static int parse_enum(char *owner, const archive_field *field, const cJSON *value,
                      error_text *error)
{
    if (!cJSON_IsString(value))
        return refuse(error, "expected a string such as \"%s\"", field->names[0]);

    int position = text_find(value->valuestring, field->names, field->name_count);
    if (position < 0)
        return refuse(error, "unknown value \"%.80s\"", value->valuestring);

    *(unsigned *)(owner + field->offset) = (unsigned)position;
    return 0;
}

static int parse_text(char *owner, const archive_field *field, const cJSON *value,
                      error_text *error)
{
    char **text = (char **)(owner + field->offset);

    if (!cJSON_IsString(value))
        return refuse(error, "expected a string");

    *text = text_copy(value->valuestring);
    return *text ? 0 : error_no_memory(error);
}

static int parse_chars(char *owner, const archive_field *field, const cJSON *value,
                       error_text *error)
{
    if (!cJSON_IsString(value) || strlen(value->valuestring) >= field->size_bytes)
        return refuse(error, "expected a string of at most %zu bytes", field->size_bytes - 1);

    memcpy(owner + field->offset, value->valuestring, strlen(value->valuestring) + 1);
    return 0;
}

/* A workload is known by the text of its constants, so another order would make it another. */
static int check_numbers(const cJSON *object, bool sorted, error_text *error)
{
    if (!cJSON_IsObject(object))
        return refuse(error, "expected an object");

    for (const cJSON *item = object->child; item; item = item->next) {
        if (!cJSON_IsNumber(item))
            return refuse(error, "\"%.80s\" is not a number", item->string);
        if (sorted && item->next && strcmp(item->string, item->next->string) >= 0)
            return refuse(error, "the keys must be in sorted order, as `jq -S` puts them");
    }

    return 0;
}

static int parse_json_text(char *owner, const archive_field *field, const cJSON *value,
                           error_text *error)
{
    char **text = (char **)(owner + field->offset);

    *text = cJSON_IsString(value) ? text_copy(value->valuestring) : cJSON_PrintUnformatted(value);
    if (!*text)
        return error_no_memory(error);

    cJSON *object = cJSON_ParseWithOpts(*text, NULL, true);
    int code = check_numbers(object, field->sorted, error);

    cJSON_Delete(object);
    return code;
}

static int parse_identity(char *owner, const archive_field *field, const cJSON *value,
                          error_text *error)
{
    const char *text = cJSON_GetStringValue(value);

    if (!text || (*text && !identity_parse((identity *)(owner + field->offset), text)))
        return refuse(error, "expected %d hexadecimal digits", IDENTITY_DIGITS);

    return 0;
}

static int parse_shape(char *owner, const archive_field *field, const cJSON *value,
                       error_text *error)
{
    shape *out = (shape *)(owner + field->offset);

    if (cJSON_IsNull(value))
        return 0;
    if (!cJSON_IsArray(value) || !value->child || cJSON_GetArraySize(value) > SHAPE_MAX_DIMS)
        return refuse(error, "expected null or a list of 1 to %d sides", SHAPE_MAX_DIMS);

    for (const cJSON *item = value->child; item; item = item->next) {
        uint64_t side;
        int code = whole_number(&side, item, PTRDIFF_MAX, error);
        if (code)
            return code;
        if (side == 0)
            return refuse(error, "a side cannot be 0");

        out->side[out->dims++] = (size_t)side;
    }

    return 0;
}

static int parse_interval(char *owner, const archive_field *field, const cJSON *value,
                          error_text *error)
{
    time_estimate *time = (time_estimate *)(owner + field->offset);

    if (!cJSON_IsArray(value) || cJSON_GetArraySize(value) != 2)
        return refuse(error, "expected a list of two times");

    int code = whole_number(&time->low_ns, value->child, UINT64_MAX, error);
    return code ? code : whole_number(&time->high_ns, value->child->next, UINT64_MAX, error);
}

static int check_keys(const archive_field *fields, const cJSON *object, error_text *error)
{
    for (const cJSON *item = object->child; item; item = item->next) {
        const archive_field *field = fields;

        while (field->key && strcmp(field->key, item->string) != 0)
            field++;

        if (!field->key)
            return refuse(error, "unknown key \"%.80s\"", item->string);
        if (cJSON_GetObjectItemCaseSensitive(object, field->key) != item)
            return refuse(error, "\"%s\" appears twice", field->key);
    }

    return 0;
}

static int parse_object(char *owner, const archive_field *field, const cJSON *value,
                        error_text *error)
{
    if (!cJSON_IsObject(value))
        return refuse(error, "expected an object");

    int code = check_keys(field->parts, value, error);
    if (code)
        return code;

    for (const archive_field *part = field->parts; part->key; part++) {
        const cJSON *item = cJSON_GetObjectItemCaseSensitive(value, part->key);

        if (part->kind == FIELD_SUMMARY || (!item && part->optional))
            continue;
        if (!item)
            return refuse(error, "\"%s\" is missing", part->key);

        code = parse_value(owner + field->offset, part, item, error);
        if (code)
            return error_wrap(error, code, ".%s", part->key);
    }

    return 0;
}

static int parse_list(char *owner, const archive_field *field, const cJSON *value,
                      error_text *error)
{
    size_t *count = (size_t *)(owner + field->count_offset);

    if (!cJSON_IsArray(value))
        return refuse(error, "expected a list");

    for (const cJSON *item = value->child; item; item = item->next) {
        char *slot = array_grow(owner + field->offset, count, field->parts->size_bytes);
        if (!slot)
            return error_no_memory(error);

        int code = parse_value(slot, field->parts, item, error);
        if (code)
            return error_wrap(error, code, "[%zu]", *count - 1);
    }

    return 0;
}

static int parse_value(char *owner, const archive_field *field, const cJSON *value,
                       error_text *error)
{
    static field_parser *const parsers[FIELD_KIND_COUNT] = {
        [FIELD_BOOL] = parse_bool,         [FIELD_NUMBER] = parse_number,
        [FIELD_ENUM] = parse_enum,         [FIELD_TEXT] = parse_text,
        [FIELD_CHARS] = parse_chars,       [FIELD_JSON_TEXT] = parse_json_text,
        [FIELD_IDENTITY] = parse_identity, [FIELD_SHAPE] = parse_shape,
        [FIELD_INTERVAL] = parse_interval, [FIELD_OBJECT] = parse_object,
        [FIELD_LIST] = parse_list,
    };

    return parsers[field->kind](owner, field, value, error);
}

static bool is_size(shape s)
{
    return s.dims > 0 && shape_volume(s) <= SHAPE_MAX_VOLUME;
}

/* Programs launch what a ranked trial says, so it must be a launch that can have succeeded. */
static int check_winner(const run *record, const run_trial *trial, error_text *error)
{
    const candidate *what = &trial->what;
    launch_limits limits = device_limits(&record->device);

    if (trial->status != TRIAL_OK)
        return refuse(error, "it has a rank, but its status is not \"ok\"");
    if (!is_size(trial->range) || (what->mode != MODE_AUTO && !is_size(what->local)))
        return refuse(error, "it has a rank, but an empty or oversized shape");

    shape global = launch_global(trial->range, what->local, what->mode);

    if (shape_volume(global) == 0)
        return refuse(error, "it has a rank, but splits with a size larger than its range");
    if (launch_broken_rule(&limits, global, what->local) == RULE_NONE)
        return 0;

    launch_explain(error, &limits, global, what->local);
    return error_wrap(error, WGTUNE_ERROR_INPUT, ": it has a rank, but cannot run: ");
}

static int check_trial(const run *record, const run_trial *trial, error_text *error)
{
    if (trial->what.build >= record->build_count)
        return refuse(error, "there is no build %" PRIu32, trial->what.build);
    if (shape_is_auto(trial->what.local) != (trial->what.mode == MODE_AUTO))
        return refuse(error, "\"local\" must be null in the mode \"auto\", and only there");
    if ((trial->status == TRIAL_OK) != (trial->reason == NULL))
        return refuse(error, "a trial that failed has a \"reason\", and no other does");
    if (trial->fresh_count > trial->sample_count)
        return refuse(error, "\"fresh\" exceeds the number of samples");
    if (trial->time.low_ns > trial->time.median_ns || trial->time.median_ns > trial->time.high_ns)
        return refuse(error, "\"median_ns\" lies outside \"interval_ns\"");

    return trial->rank ? check_winner(record, trial, error) : 0;
}

static int check_run(const run *record, error_text *error)
{
    if (!*record->name || !*record->id.hex || !*record->kernel.hex || !*record->device.model.hex)
        return refuse(error, "\"name\", \"id\", \"kernel\" and \"model\" cannot be empty");
    if (!is_size(record->size))
        return refuse(error, "\"size\" is empty or too large");
    if (record->time_us < 0)
        return refuse(error, "\"time_us\" is too large");

    for (size_t i = 0; i < record->trial_count; i++) {
        int code = check_trial(record, &record->trials[i], error);
        if (code)
            return error_wrap(error, code, ".trials[%zu]", i);
    }

    return 0;
}

int archive_parse_run(run *out, const cJSON *value, error_text *error)
{
    const cJSON *version = cJSON_GetObjectItemCaseSensitive(value, ARCHIVE_VERSION_KEY);

    if (!cJSON_IsNumber(version))
        return refuse(error, "not a run from `wgtune report --format json`");
    if (version->valuedouble != ARCHIVE_VERSION)
        return refuse(error, "archive version %g needs another wgtune; this one reads version %d",
                      version->valuedouble, ARCHIVE_VERSION);

    int code = parse_object((char *)out, &archive_run, value, error);
    return code ? code : check_run(out, error);
}
