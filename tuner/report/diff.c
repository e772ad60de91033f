/* The results of two databases, paired and judged. */
#include "report/diff.h"

#include "core/array.h"
#include "report/json_tree.h"
#include "report/summary.h"
#include "report/terminal.h"

#include <stdlib.h>
#include <string.h>

static const char *const other_kind_names[] = {"failed", "added", "removed"};

static const char *kind_name(change_kind kind)
{
    return kind < CHANGE_FAILED ? speed_verdict_names[kind]
                                : other_kind_names[kind - CHANGE_FAILED];
}

/* Devices are paired by name, since a new driver may report other limits, and so another model. */
static int pairing_order(const run *a, const run *b)
{
    int order = selection_problem_order(a, b);

    return order ? order : strcmp(a->device.name, b->device.name);
}

static int likeness(const run *a, const run *b)
{
    return 2 * identity_equal(a->device.model, b->device.model) +
           identity_equal(a->kernel, b->kernel);
}

enum { SAME_WORKLOAD = 3 };

/* The latest complete run of a workload, which may have failed. */
typedef struct {
    const result *found;
    bool paired;
} standing;

typedef struct {
    standing *items; /* in `pairing_order` */
    size_t count;
} standings;

static int compare_standings(const void *left, const void *right)
{
    const result *a = ((const standing *)left)->found;
    const result *b = ((const standing *)right)->found;
    int order = pairing_order(a->record, b->record);

    return order ? order : (a > b) - (a < b);
}

/* The runs of a workload come one after another, the oldest first. */
static int list_standings(standings *out, const selection *chosen, error_text *error)
{
    standing *last = NULL;

    for (size_t at = 0; at < chosen->count; at++) {
        const run *record = &chosen->entries[at].record;

        if (record->stop == STOP_UNFINISHED)
            continue;
        if (!last || pairing_order(last->found->record, record) != 0 ||
            likeness(last->found->record, record) != SAME_WORKLOAD)
            last = array_append(out->items, out->count);
        if (!last)
            return error_no_memory(error);
        last->found = &chosen->entries[at].found;
    }

    if (out->count)
        qsort(out->items, out->count, sizeof *out->items, compare_standings);
    return 0;
}

/* Of the standings from `first` on that pair with `record`: the most like it, then the latest. */
static standing *find_partner(const standings *before, size_t first, const run *record)
{
    standing *partner = NULL;

    for (size_t at = first; at < before->count; at++) {
        const run *other = before->items[at].found->record;

        if (pairing_order(other, record) != 0)
            break;

        int lead = partner ? likeness(other, record) - likeness(partner->found->record, record) : 1;
        if (lead > 0 || (lead == 0 && other->time_us > partner->found->record->time_us))
            partner = &before->items[at];
    }
    return partner;
}

static change judge(const result *before, const result *after, double margin)
{
    change judged = {.before = before && before->best ? before : NULL, .after = after};

    if (!judged.before)
        judged.kind = CHANGE_ADDED;
    else if (!after)
        judged.kind = CHANGE_REMOVED;
    else if (!after->best)
        judged.kind = CHANGE_FAILED;
    else if (identity_equal(before->record->id, after->record->id))
        /* One run in both databases, however noisy, has not changed. */
        judged.gain = (speedup){1, 1, 1, VERDICT_SAME};
    else
        judged.gain =
            stats_speedup(trial_samples(after->best), trial_samples(before->best), margin);

    if (judged.gain.ratio > 0)
        judged.kind = (change_kind)judged.gain.verdict;
    return judged;
}

static int add_change(change_list *list, change judged, error_text *error)
{
    if (!judged.before && !(judged.after && judged.after->best))
        return 0;

    change *added = array_append(list->changes, list->count);
    if (!added)
        return error_no_memory(error);

    *added = judged;
    list->totals[judged.kind]++;
    return 0;
}

int diff_compare(change_list *out, const selection *before, const selection *after, double margin,
                 error_text *error)
{
    standings older = {0};
    standings newer = {0};
    int code = list_standings(&older, before, error);

    *out = (change_list){0};
    if (code == 0)
        code = list_standings(&newer, after, error);

    for (size_t at = 0, first = 0; code == 0 && at < newer.count; at++) {
        const result *found = newer.items[at].found;

        while (first < older.count &&
               pairing_order(older.items[first].found->record, found->record) < 0)
            first++;

        standing *partner = find_partner(&older, first, found->record);
        if (partner)
            partner->paired = true;
        code = add_change(out, judge(partner ? partner->found : NULL, found, margin), error);
    }
    for (size_t at = 0; code == 0 && at < older.count; at++) {
        if (!older.items[at].paired)
            code = add_change(out, judge(older.items[at].found, NULL, margin), error);
    }

    free(older.items);
    free(newer.items);
    return code;
}

static const run *subject_of(const change *judged)
{
    return (judged->after ? judged->after : judged->before)->record;
}

static void note_side(const note_sink *sink, const char *label, const result *found)
{
    if (!found || !found->best)
        return;

    const char *defines = found->record->builds[found->best->what.build].defines;
    note(sink, label, "%s%s%s: %s (%s), driver %s", shape_text(found->best->what.local).chars,
         *defines ? " " : "", defines, result_time_text(found->best).chars,
         result_interval_text(found->best).chars, found->record->device.driver);
    if (found->record->busy || found->record->drifted)
        note(sink, "", "measured while the device seemed busy or its speed drifted");
}

static void note_change(const note_sink *sink, const change *judged)
{
    static const char *const meanings[CHANGE_KIND_COUNT] = {
        [CHANGE_FAILED] = "the new search found no correct size",
        [CHANGE_ADDED] = "only the new database has this result",
        [CHANGE_REMOVED] = "only the old database has this result",
    };
    const speedup *gain = &judged->gain;

    summary_note_title(sink, subject_of(judged));
    if (meanings[judged->kind])
        note(sink, kind_name(judged->kind), "%s", meanings[judged->kind]);
    else
        note(sink, kind_name(judged->kind), "time %+.1f%% (%+.1f%% to %+.1f%%)",
             100 / gain->ratio - 100, 100 / gain->high - 100, 100 / gain->low - 100);

    note_side(sink, "old", judged->before);
    note_side(sink, "new", judged->after);
    if (judged->before && judged->after &&
        !identity_equal(judged->before->record->kernel, judged->after->record->kernel))
        note(sink, "note", "the kernel's source or options changed");
}

void diff_print(FILE *out, const change_list *list)
{
    note_sink sink = terminal_sink(out);
    const char *separator = "";

    for (size_t at = 0; at < list->count; at++) {
        note_change(&sink, &list->changes[at]);
        fputc('\n', out);
    }

    for (change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        if (list->totals[kind] == 0)
            continue;
        fprintf(out, "%s%zu %s", separator, list->totals[kind], kind_name(kind));
        separator = ", ";
    }
    fputc('\n', out);
}

static void add_side(cJSON *object, const char *key, const result *found)
{
    if (!found || !found->best) {
        cJSON_AddNullToObject(object, key);
        return;
    }

    cJSON *side = cJSON_AddObjectToObject(object, key);
    cJSON_AddItemToObject(side, "local", json_shape(found->best->what.local));
    cJSON_AddItemToObject(side, "params",
                          cJSON_Parse(found->record->builds[found->best->what.build].params));
    cJSON_AddNumberToObject(side, "median_ns", (double)found->best->time.median_ns);
    json_add_printable(side, "driver", found->record->device.driver);
}

int diff_print_json(FILE *out, const change_list *list, error_text *error)
{
    cJSON *array = cJSON_CreateArray();

    for (const change *judged = list->changes; judged != list->changes + list->count; judged++) {
        const run *record = subject_of(judged);
        cJSON *object = json_append_object(array);

        json_add_printable(object, "name", record->name);
        cJSON_AddItemToObject(object, "constants", cJSON_Parse(record->constants));
        json_add_printable(object, "device", record->device.name);
        cJSON_AddItemToObject(object, "size", json_shape(record->size));
        cJSON_AddStringToObject(object, "verdict", kind_name(judged->kind));
        add_side(object, "old", judged->before);
        add_side(object, "new", judged->after);

        if (judged->kind < CHANGE_FAILED) {
            cJSON_AddNumberToObject(object, "speedup", judged->gain.ratio);
            cJSON_AddItemToObject(object, "interval",
                                  json_pair(judged->gain.low, judged->gain.high));
        }
    }
    return json_print(out, array, error);
}
