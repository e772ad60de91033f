/* The rules that say which stored answers a caller may get. */
#include "lookup/pick.h"

#include <string.h>

void pick_to_launch(wgtune_launch *out, const pick *chosen)
{
    for (unsigned d = 0; d < SHAPE_MAX_DIMS; d++) {
        out->local[d] = shape_is_auto(chosen->local) ? 0 : shape_side(chosen->local, d);
        out->global[d] = shape_side(chosen->global, d);
    }

    out->dims = chosen->global.dims;
    out->match = chosen->match;
    out->reason = chosen->reason;
    out->stale = chosen->stale;
    memset(out->reserved, 0, sizeof out->reserved);
}

/* Whether an object of integers, such as {"a":1,"b":2}, holds the `length` bytes of "b=2". */
static bool holds_setting(const char *object, const char *setting, size_t length)
{
    size_t name_length = strcspn(setting, "=");

    if (name_length >= length)
        return false;

    const char *value = setting + name_length + 1;
    size_t value_length = length - name_length - 1;

    for (const char *at = strchr(object, '"'); at; at = strchr(at + 1, '"')) {
        if (strncmp(at + 1, setting, name_length) != 0 ||
            strncmp(at + 1 + name_length, "\":", 2) != 0)
            continue;

        const char *stored = at + name_length + 3;

        return strcspn(stored, ",}") == value_length && strncmp(stored, value, value_length) == 0;
    }
    return false;
}

static bool holds_settings(const stored_result *result, const char *settings)
{
    static const char separators[] = ", ";

    while (*(settings += strspn(settings, separators))) {
        size_t length = strcspn(settings, separators);

        if (!holds_setting(result->constants, settings, length) &&
            !holds_setting(result->build.params, settings, length))
            return false;
        settings += length;
    }
    return true;
}

static bool is_wanted(const char *text, const char *wanted)
{
    return !wanted || strcmp(text, wanted) == 0;
}

/* Only a run whose baseline was the driver's choice shows that its sizes give that output. And the
 * program's local memory may be smaller than the profile's. */
static bool may_replace_auto(const pick_rules *rules, const stored_result *result)
{
    if (rules->limits.local_bytes > LAUNCH_NEGLIGIBLE_LOCAL_BYTES)
        return false;

    for (size_t i = 0; i < result->answer_count; i++)
        if (result->answers[i].baseline && result->answers[i].mode == MODE_AUTO)
            return true;
    return false;
}

bool rules_admit(const pick_rules *rules, const stored_result *result)
{
    if (rules->replaces_auto && !may_replace_auto(rules, result))
        return false;

    return is_wanted(result->function, rules->function) &&
           is_wanted(result->name, rules->workload) &&
           is_wanted(result->constants, rules->constants) &&
           (!rules->settings || holds_settings(result, rules->settings));
}

shape rules_key(const pick_rules *rules, const stored_result *result)
{
    return rules->by_name || result->range_varies ? result->size : result->answers[0].range;
}

bool rules_stale(const pick_rules *rules, const stored_result *result)
{
    return strcmp(result->driver, rules->driver) != 0;
}

bool rules_permit(const pick_rules *rules, const stored_result *result, const stored_answer *answer)
{
    launch_limits limits = rules->limits;
    size_t items_then = result->build.kernel_items;

    /* Whatever a merged file says, a launch never covers another range than the caller's. */
    if (!rules->by_name && !(result->range_varies && result->lookup_only) &&
        !shape_equal(answer->range, rules_key(rules, result)))
        return false;

    if (rules->by_name && items_then)
        limits.kernel_items = items_then;

    /* That a size ran above the kernel's limit proves nothing once the driver or the limit moved.
     */
    limits.beyond_kernel_limit = !rules_stale(rules, result) && limits.kernel_items >= items_then;

    shape global = launch_global(answer->range, answer->local, answer->mode);

    return launch_broken_rule(&limits, global, answer->local) == RULE_NONE;
}

int results_workload_order(const stored_result *a, const stored_result *b)
{
    if (a->database != b->database)
        return a->database < b->database ? -1 : 1;

    int order = strcmp(a->name, b->name);

    return order ? order : strcmp(a->constants, b->constants);
}

int results_age_order(const stored_result *a, const stored_result *b)
{
    if (a->time_us != b->time_us)
        return a->time_us > b->time_us ? -1 : 1;

    int order = strcmp(b->run.hex, a->run.hex);

    return order ? order : strcmp(a->build.id.hex, b->build.id.hex);
}
