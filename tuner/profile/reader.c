/* Reads the fields of a profile's JSON, with messages that name them. */
#include "profile/reader.h"

#include "core/array.h"
#include "core/source.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 16 };

/* JSON numbers pass through a double, which holds integers exactly below this. */
#define EXACT_INTEGER_LIMIT 0x1p53

void *reader_keep(reader *r, void *block)
{
    profile_recipe *recipe = r->profile->recipe;
    void **slot = block && !r->result ? array_append(recipe->blocks, recipe->block_count) : NULL;

    if (slot)
        return *slot = block;

    free(block);
    if (!r->result)
        r->result = error_no_memory(r->error);
    return NULL;
}

void *reader_allocate(reader *r, size_t count, size_t item_bytes)
{
    return reader_keep(r, calloc(count ? count : 1, item_bytes));
}

static void fail_at(reader *r, const char *text, const char *at, const char *problem)
{
    size_t line = 1;
    size_t column = 1;

    for (; text < at; text++) {
        if (*text == '\n' || (*text == '\r' && text[1] != '\n')) {
            line++;
            column = 1;
        } else if ((*text & 0xC0) != 0x80) {
            column++;
        }
    }
    reader_fail(r, "line %zu, column %zu: %s", line, column, problem);
}

/* Refuses what cJSON would let through, or would report at the wrong place or without a cause. */
static void check_text(reader *r, const char *text, const char *end)
{
    const char *comma = NULL;
    bool in_string = false;
    int nesting = 0;

    for (const char *at = text; at < end && !r->result; at++) {
        if (in_string) {
            if (end - at >= 6 && memcmp(at, "\\u0000", 6) == 0)
                fail_at(r, text, at, "a string cannot hold \\u0000");
            else if (*at == '\n')
                fail_at(r, text, at - (at[-1] == '\r'), "a string is not closed on its line");

            in_string = *at != '"';
            at += *at == '\\';
        } else if (!isspace((unsigned char)*at)) {
            bool closes = *at == ']' || *at == '}';

            nesting += (*at == '[' || *at == '{') - closes;
            if (nesting > MAX_NESTING)
                fail_at(r, text, at, "nested more than 16 deep");
            else if (closes && comma)
                fail_at(r, text, comma, "JSON allows no comma after the last item");
            else if (*at == '/' || *at == '#')
                fail_at(r, text, at, "JSON allows no comments; use \"description\"");
            else if (*at == '\'' || (*at & 0x80))
                fail_at(r, text, at, "JSON strings stand in plain double quotes (\")");

            in_string = *at == '"';
            comma = *at == ',' ? at : NULL;
        }
    }
}

cJSON *read_document(reader *r, const char *text, size_t size_bytes)
{
    const char *end = text + size_bytes;
    const char *stop = end;

    text += source_mark_bytes(text, size_bytes);
    if (memchr(text, '\0', (size_t)(end - text)))
        reader_fail(r, "this is not UTF-8 text; save the profile as UTF-8");

    char *copy = reader_keep(r, text_format("%.*s", (int)(end - text), text));
    cJSON *root = copy ? cJSON_ParseWithOpts(copy, &stop, true) : NULL;
    if (!copy)
        return NULL;

    /* Only up to the end of cJSON's line, so that the first fault is the one reported. */
    check_text(r, copy, stop + strcspn(stop, "\n"));
    if (!root)
        fail_at(r, copy, stop, *stop ? "invalid JSON" : "the JSON ends too soon");
    return root;
}

const cJSON *optional_key(reader *r, const cJSON *object, const char *key)
{
    return r->result ? NULL : cJSON_GetObjectItemCaseSensitive(object, key);
}

const cJSON *required_key(reader *r, const cJSON *object, const char *key)
{
    const cJSON *item = optional_key(r, object, key);

    if (!item)
        reader_fail(r, "\"%s\" is missing", key);
    return item;
}

static bool expect(reader *r, const cJSON *field, bool holds, const char *wanted)
{
    if (!holds && field->string)
        reader_fail(r, "expected %s in \"%s\"", wanted, field->string);
    else if (!holds)
        reader_fail(r, "expected %s", wanted);
    return !r->result;
}

int find_word(reader *r, const char *what, const char *word, const char *const *words, size_t count)
{
    int position = r->result ? -1 : text_find(word, words, count);
    if (position >= 0 || r->result)
        return position;

    const char *nearest = text_nearest(word, words, count);
    if (nearest) {
        reader_fail(r, "unknown %s \"%.100s\"; did you mean \"%s\"?", what, word, nearest);
        return -1;
    }

    char choices[1024] = "";
    for (size_t i = 0, used = 0; i < count && used < sizeof choices; i++)
        used += (size_t)snprintf(choices + used, sizeof choices - used, "%s%s", i ? ", " : "",
                                 words[i]);

    reader_fail(r, "unknown %s \"%.100s\"; %s%s", what, word,
                count ? "the choices are " : "there are none", choices);
    return -1;
}

static void check_distinct(reader *r, const cJSON *object, const cJSON *item)
{
    if (optional_key(r, object, item->string) != item)
        reader_fail(r, "the key \"%s\" appears twice", item->string);
}

bool check_keys(reader *r, const cJSON *object, const char *const *keys, size_t count)
{
    if (!object || !expect(r, object, cJSON_IsObject(object), "an object"))
        return false;

    for (const cJSON *item = object->child; item && !r->result; item = item->next) {
        find_word(r, "key", item->string, keys, count);
        check_distinct(r, object, item);
    }
    return !r->result;
}

static size_t check_count(reader *r, const cJSON *list, size_t min_count, size_t max_count)
{
    size_t count = (size_t)cJSON_GetArraySize(list);

    if (min_count == max_count && count != min_count)
        reader_fail(r, "\"%s\" needs %zu items, not %zu", list->string, min_count, count);
    else if (count < min_count || count > max_count)
        reader_fail(r, "\"%s\" needs %zu to %zu items, not %zu", list->string, min_count, max_count,
                    count);
    return r->result ? 0 : count;
}

size_t check_list(reader *r, const cJSON *list, size_t min_count, size_t max_count)
{
    if (!list || !expect(r, list, cJSON_IsArray(list), "a list"))
        return 0;
    return check_count(r, list, min_count, max_count);
}

bool is_identifier(const char *text)
{
    size_t length = 0;

    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length > 0 && !text[length] && !isdigit((unsigned char)text[0]);
}

size_t check_map(reader *r, const cJSON *map, size_t max_count)
{
    if (!map || !expect(r, map, cJSON_IsObject(map), "an object"))
        return 0;

    size_t count = check_count(r, map, 0, max_count);
    for (const cJSON *item = map->child; item && !r->result; item = item->next) {
        if (!is_identifier(item->string) || strlen(item->string) > MAX_NAME_BYTES)
            reader_fail(r, "\"%.100s\" in \"%s\" is not a C identifier of at most %d letters",
                        item->string, map->string, MAX_NAME_BYTES);
        check_distinct(r, map, item);
    }
    return r->result ? 0 : count;
}

char *read_string(reader *r, const cJSON *item)
{
    if (!item || !expect(r, item, cJSON_IsString(item), "a string"))
        return NULL;
    return reader_keep(r, text_copy(item->valuestring));
}

char *read_name(reader *r, const cJSON *item)
{
    char *name = read_string(r, item);
    if (!name)
        return NULL;

    text_make_printable(name, false);
    bool valid = *name && strlen(name) <= MAX_NAME_BYTES && strcmp(name, item->valuestring) == 0;
    return expect(r, item, valid, "1 to 120 bytes of printable UTF-8") ? name : NULL;
}

bool read_bool(reader *r, const cJSON *item)
{
    return item && expect(r, item, cJSON_IsBool(item), "true or false") && cJSON_IsTrue(item);
}

/* The text of a string, or a number written into `digits` so that it reads back the same. */
static const char *item_text(reader *r, const cJSON *item, const cJSON *field, short_text *digits,
                             const char *wanted)
{
    if (!item || !expect(r, field, cJSON_IsString(item) || cJSON_IsNumber(item), wanted))
        return NULL;
    if (cJSON_IsString(item))
        return item->valuestring;

    double number = item->valuedouble;
    if (!isfinite(number))
        reader_fail(r, "overflow in \"%s\"", field->string);

    bool is_exact = number == floor(number) && fabs(number) < EXACT_INTEGER_LIMIT;
    if (is_exact || fabs(number) >= EXACT_INTEGER_LIMIT)
        snprintf(digits->chars, sizeof digits->chars, is_exact ? "%.0f" : "%.16e", number);
    else
        snprintf(digits->chars, sizeof digits->chars, "%.17g", number);
    return r->result ? NULL : digits->chars;
}

shape read_shape(reader *r, const cJSON *item, const cJSON *field, bool allow_auto)
{
    short_text digits;
    const char *text = item_text(r, item, field, &digits, "a size such as \"64x48\"");
    shape value = SHAPE_AUTO;

    if (!text)
        return value;

    r->result = (allow_auto ? shape_parse_local : shape_parse)(&value, text, r->error);
    if (r->result)
        error_prepend(r->error, "\"%s\": ", field->string);
    return value;
}

static expression *compile(reader *r, const cJSON *item, const cJSON *field,
                           const expression_scope *scope, bool allow_reals)
{
    short_text digits;
    const char *text = item_text(r, item, field, &digits, "a number or an expression");

    if (text && !allow_reals && fabs(item->valuedouble) >= EXACT_INTEGER_LIMIT)
        reader_fail(r, "a JSON number this large loses digits; write it in quotes in \"%s\"",
                    field->string);
    if (!text || r->result)
        return NULL;

    size_t position = 0;
    for (const cJSON *other = field->child; other && other != item; other = other->next)
        position++;

    char label[MAX_NAME_BYTES + 32];
    snprintf(label, sizeof label, item == field ? "\"%s\"" : "\"%s\"[%zu]", field->string,
             position);

    profile_recipe *recipe = r->profile->recipe;
    expression **slot = array_append(recipe->expressions, recipe->expression_count);
    r->result = slot ? expression_compile(slot, text, label, scope, allow_reals, r->error)
                     : error_no_memory(r->error);
    return r->result ? NULL : *slot;
}

int64_t read_integer(reader *r, const cJSON *item, const cJSON *field)
{
    const expression *e = compile(r, item, field, &(expression_scope){0}, false);
    expression_value value = {0};

    if (e)
        r->result = expression_evaluate(&value, e, NULL, r->error);
    return value.integer;
}

expression *read_expression(reader *r, const cJSON *item, const cJSON *field, bool allow_reals)
{
    expression *e = compile(r, item, field, &r->profile->recipe->scope, allow_reals);

    r->variables_used |= expression_variables(e);
    return e;
}

expression_list read_expressions(reader *r, const cJSON *list, size_t min_count, size_t max_count,
                                 bool allow_reals)
{
    if (!list)
        return (expression_list){0};

    bool alone = !cJSON_IsArray(list) && min_count <= 1;
    size_t count = alone ? 1 : check_list(r, list, min_count, max_count);
    expression **items = reader_allocate(r, count, sizeof *items);
    const cJSON *item = alone ? list : list->child;

    for (size_t i = 0; items && i < count; i++, item = item->next)
        items[i] = read_expression(r, item, list, allow_reals);
    return (expression_list){items, r->result ? 0 : count};
}
