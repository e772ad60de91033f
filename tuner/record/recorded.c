/* Reads the tally of a program that has ended. */
#include "record/recorded.h"

#include "capture/export.h"
#include "core/array.h"

#include <stdlib.h>
#include <string.h>

void recorded_settle(recorded_workload *work, recorded_outcome outcome, const char *remark)
{
    free(work->remark);
    work->remark = remark ? strndup(remark, strcspn(remark, "\n")) : NULL;
    work->outcome = outcome;
}

run_filter recorded_filter(const recorded_workload *work)
{
    return (run_filter){
        .sizes = &work->kind.range, .size_count = 1, .model = work->kind.device.model};
}

static int load_variant(profile **out, const tally_launch *launch, const tally_variant *variant,
                        const char *scratch, const char *home, error_text *error)
{
    if (variant->state == VARIANT_CAPTURED)
        return export_profile(out, launch, variant, scratch, home, error);
    if (variant->state == VARIANT_CLAIMED || !*variant->reason)
        return error_set(error, WGTUNE_ERROR_INPUT, "the program ended during its capture");
    return error_set(error, WGTUNE_ERROR_INPUT, "%.*s", TALLY_REASON_BYTES, variant->reason);
}

static void load_workload(recorded_workload *work, const tally_launch *launch, const char *scratch,
                          const char *home)
{
    error_text error = {"the program ended during its capture"};
    uint64_t most_launches = 0;
    uint64_t captured_launches = 0;

    work->kind = launch->kind;
    work->launch_count = launch->count;

    for (size_t i = 0; i < TALLY_MAX_VARIANTS; i++) {
        const tally_variant *variant = &launch->variants[i];
        profile *loaded;
        if (variant->key == 0 || load_variant(&loaded, launch, variant, scratch, home, &error) != 0)
            continue;

        size_t place = variant->count > most_launches ? 0 : work->profile_count;
        work->profiles[work->profile_count++] = work->profiles[place];
        work->profiles[place] = loaded;
        if (place == 0)
            most_launches = variant->count;
        captured_launches += variant->count;
    }

    work->has_uncaptured_variants = captured_launches < work->launch_count;
    if (work->profile_count == 0)
        recorded_settle(work, OUTCOME_SKIPPED, error.message);
}

int recorded_collect(recorded_list *out, const tally *counts, const char *scratch, const char *home,
                     error_text *error)
{
    *out = (recorded_list){.overflow_count = counts->overflow_count};

    for (size_t i = 0; i < TALLY_MAX_LAUNCHES; i++) {
        if (!counts->launches[i].described)
            continue;

        recorded_workload *work = array_append(out->items, out->count);
        if (!work)
            return error_no_memory(error);
        load_workload(work, &counts->launches[i], scratch, home);
    }
    return 0;
}

void recorded_free(recorded_list *list)
{
    for (recorded_workload *work = list->items; work < list->items + list->count; work++) {
        for (size_t i = 0; i < work->profile_count; i++)
            profile_free(work->profiles[i]);
        free(work->remark);
    }
    free(list->items);
    *list = (recorded_list){0};
}

static int order_by_cost(const void *first, const void *second)
{
    const recorded_workload *a = first;
    const recorded_workload *b = second;
    double a_ns = (double)a->baseline_ns * (double)a->launch_count;
    double b_ns = (double)b->baseline_ns * (double)b->launch_count;
    if (a_ns != b_ns)
        return a_ns < b_ns ? 1 : -1;

    int by_name = strcmp(a->kind.function.chars, b->kind.function.chars);
    return by_name != 0 ? by_name : shape_order(a->kind.range, b->kind.range);
}

void recorded_sort(recorded_list *list)
{
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, order_by_cost);
}
