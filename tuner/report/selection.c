/* The stored results that a report is about, and how they relate. */
#include "report/selection.h"

#include "core/array.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    entry **entries;
    size_t *count;
} entry_list;

static int keep_run(run *record, void *context, error_text *error)
{
    entry_list *list = context;
    entry *kept = array_grow(list->entries, list->count, sizeof *kept);

    if (!kept)
        return error_no_memory(error);

    kept->record = *record;
    *record = (run){0};
    return 0;
}

static int read_named(entry_list list, store *db, run_filter filter, const char *name,
                      error_text *error)
{
    filter.name = name;
    return store_each_run(db, &filter, keep_run, &list, error);
}

/* Cuts "a-b-c" to "a-b"; false if there is nothing to cut. */
static bool drop_suffix(char *name)
{
    char *dash = strrchr(name, '-');

    if (dash)
        *dash = '\0';
    return dash && *name;
}

static int read_name_and_stems(selection *out, store *db, const selection_query *query,
                               const char *name, error_text *error)
{
    char *stem = text_copy(name);

    if (!stem)
        return error_no_memory(error);

    int code = read_named((entry_list){&out->entries, &out->count}, db, query->filter, name, error);
    while (code == 0 && drop_suffix(stem))
        code = read_named((entry_list){&out->unlisted, &out->unlisted_count}, db, query->filter,
                          stem, error);
    free(stem);
    return code;
}

static int read_query(selection *out, store *db, const selection_query *query, error_text *error)
{
    const char *name = query->filter.name;
    int code = 0;

    if (!name && query->name_count == 0)
        return read_named((entry_list){&out->entries, &out->count}, db, query->filter, NULL, error);

    if (name && text_find(name, query->names, query->name_count) < 0)
        code = read_name_and_stems(out, db, query, name, error);
    for (size_t at = 0; code == 0 && at < query->name_count; at++) {
        if (text_find(query->names[at], query->names, at) < 0)
            code = read_name_and_stems(out, db, query, query->names[at], error);
    }
    return code;
}

int selection_problem_order(const run *a, const run *b)
{
    int order = strcmp(a->name, b->name);

    if (order == 0)
        order = strcmp(a->constants, b->constants);
    return order ? order : shape_order(a->size, b->size);
}

static int compare_workloads(const void *left, const void *right)
{
    const run *a = &(*(const entry *const *)left)->record;
    const run *b = &(*(const entry *const *)right)->record;
    int order = selection_problem_order(a, b);

    return order ? order : strcmp(a->device.model.hex, b->device.model.hex);
}

static int compare_latest_first(const void *left, const void *right)
{
    int64_t a_us = (*(const entry *const *)left)->record.time_us;
    int64_t b_us = (*(const entry *const *)right)->record.time_us;
    int order = compare_workloads(left, right);

    return order ? order : (a_us < b_us) - (a_us > b_us);
}

/* `index` is sorted by `compare_latest_first`. */
static int link_naive(entry *item, const entry **index, size_t count, error_text *error)
{
    entry stem = {.record = item->record};
    const entry *key = &stem;
    const entry **match = NULL;

    stem.record.name = text_copy(item->record.name);
    if (!stem.record.name)
        return error_no_memory(error);

    while (!match && drop_suffix(stem.record.name))
        match = bsearch(&key, index, count, sizeof *index, compare_workloads);
    while (match && match > index && compare_workloads(match - 1, match) == 0)
        match--;

    item->naive = match && result_is_timed((*match)->found.best) ? *match : NULL;
    free(stem.record.name);
    return 0;
}

static int link_naive_kernels(selection *chosen, error_text *error)
{
    size_t count = chosen->count + chosen->unlisted_count;
    const entry **index = calloc(count + 1, sizeof *index);
    int code = 0;

    if (!index)
        return error_no_memory(error);

    for (size_t at = 0; at < count; at++)
        index[at] =
            at < chosen->count ? &chosen->entries[at] : &chosen->unlisted[at - chosen->count];
    qsort(index, count, sizeof *index, compare_latest_first);

    for (size_t at = 0; code == 0 && at < chosen->count; at++)
        code = link_naive(&chosen->entries[at], index, count, error);
    free(index);
    return code;
}

static void link_peers(selection *chosen)
{
    entry *entries = chosen->entries;

    for (size_t first = 0, end = 0; first < chosen->count; first = end) {
        while (end < chosen->count &&
               selection_problem_order(&entries[first].record, &entries[end].record) == 0)
            end++;

        for (size_t at = first; at < end; at++) {
            entries[at].peers = &entries[first];
            entries[at].peer_count = end - first;
        }
    }
}

int selection_read(selection *out, store *db, const selection_query *query, error_text *error)
{
    *out = (selection){0};

    int code = read_query(out, db, query, error);
    if (code != 0)
        return code;

    /* Only now do the entries stay where they are. */
    for (size_t at = 0; at < out->count; at++)
        out->entries[at].found = result_of(&out->entries[at].record);
    for (size_t at = 0; at < out->unlisted_count; at++)
        out->unlisted[at].found = result_of(&out->unlisted[at].record);

    link_peers(out);
    return link_naive_kernels(out, error);
}

void selection_clear(selection *chosen)
{
    for (size_t at = 0; at < chosen->count; at++)
        run_clear(&chosen->entries[at].record);
    for (size_t at = 0; at < chosen->unlisted_count; at++)
        run_clear(&chosen->unlisted[at].record);

    free(chosen->entries);
    free(chosen->unlisted);
    *chosen = (selection){0};
}
