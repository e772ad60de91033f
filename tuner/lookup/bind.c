/* Takes the snapshot of a kernel's results, and looks sizes up in it. */
#include "lookup/binding.h"
#include "lookup/databases.h"
#include "lookup/live.h"

#include <stdlib.h>

typedef struct {
    identity model;
    identity id;
    bool may_be_kernel; /* the caller named it, so it need not be a build's */
    bool undecided;     /* the live options select none of the builds that it names */
    bool shuns_failed;  /* a failed workload of the kernel voids all its results */
    live_program live;
} wanted_build;

/* Drops the results from `first` on, all of one build, if the live options are another's. */
static int check_options(result_list *results, size_t first, wanted_build *wanted)
{
    const stored_result *result = &results->items[first];
    stored_build build = {result->build.id,
                          text_format("%s %s", result->options, result->build.defines)};
    identity selected;
    int code = build.options ? live_select(&selected, &wanted->live, &(build_list){&build, 1})
                             : WGTUNE_ERROR_MEMORY;

    if (code == 0 && !selected.hex[0]) {
        wanted->undecided = true;
        results_truncate(results, first);
    }

    free(build.options);
    return code;
}

static int read_results(result_list *results, answer_reader *reader, void *context,
                        error_text *error)
{
    wanted_build *wanted = context;
    build_list builds = {0};
    size_t first = results->count;
    int code = 0;

    if (wanted->may_be_kernel)
        code = answers_builds_of_kernel(&builds, reader, wanted->model, wanted->id, error);

    if (code == 0 && builds.count > 0) {
        identity build;

        code = live_select(&build, &wanted->live, &builds);
        wanted->undecided |= !build.hex[0];
        if (code == 0 && build.hex[0])
            code = answers_by_build(results, reader, wanted->model, build, error);
    } else if (code == 0) {
        code = answers_by_identity(results, reader, wanted->model, wanted->id, error);
        if (code == 0 && wanted->may_be_kernel && results->count > first)
            code = check_options(results, first, wanted);
    }

    bool failed = false;

    if (code == 0 && wanted->shuns_failed && results->count > first)
        code = answers_kernel_failed(&failed, reader, wanted->model, wanted->id, error);
    if (failed)
        results_truncate(results, first);

    builds_clear(&builds);
    return code;
}

static int take_snapshot(answer_table *out, const wgtune_db *db, wanted_build *wanted,
                         const pick_rules *rules)
{
    gathering found = {.reason = WGTUNE_REASON_NO_IDENTITY};
    int code = wanted->id.hex[0] ? databases_gather(&found, db, read_results, wanted) : 0;

    if (wanted->undecided && found.results.count == 0)
        found.reason = WGTUNE_REASON_AMBIGUOUS;
    if (code == 0)
        code = table_make(out, &found.results, rules, found.reason);

    results_truncate(&found.results, 0);
    return code;
}

static int fill_binding(wgtune_kernel *bound, const wgtune_db *db, identity build,
                        const wgtune_bind_options *given, bool replaces_auto)
{
    wgtune_bind_options options;
    wanted_build wanted = {0};
    device_info device;
    pick_rules rules = {.driver = device.driver, .replaces_auto = replaces_auto};
    int code = caller_options(&options, &wanted.id, given);

    if (code == 0)
        code = device_describe(&device, bound->cl, bound->device, NULL);
    if (code == 0)
        code = device_kernel_limits(&rules.limits, bound->cl, &device, bound->device, bound->kernel,
                                    NULL);
    if (code == 0)
        code = live_read(&wanted.live, bound->cl, bound->kernel, bound->device);

    wanted.may_be_kernel = wanted.id.hex[0] && !build.hex[0];
    if (build.hex[0])
        wanted.id = build;
    if (code == 0 && !wanted.id.hex[0])
        code = live_identity(&wanted.id, &wanted.live);

    if (code == 0) {
        wanted.model = device.model;
        wanted.shuns_failed = replaces_auto && !options.workload;
        rules.function = wanted.live.function;
        rules.workload = options.workload;
        rules.settings = options.constants;
        bound->allowance = options.allow_padding ? ALLOW_PADDING : 0;
        bound->forbids_split = options.forbid_split;
        bound->fallback = fallback_make(options.fallback, rules.limits);
        code = take_snapshot(&bound->table, db, &wanted, &rules);
    }

    live_clear(&wanted.live);
    return code;
}

static int bind_kernel(wgtune_kernel **out, const opencl_api *cl, const wgtune_db *db,
                       cl_kernel kernel, cl_device_id device, identity build,
                       const wgtune_bind_options *options, bool replaces_auto)
{
    if (out)
        *out = NULL;
    if (!out || !db || !kernel || !device)
        return WGTUNE_ERROR_INPUT;

    wgtune_kernel *bound = malloc(sizeof *bound);

    if (!bound)
        return WGTUNE_ERROR_MEMORY;
    *bound = (wgtune_kernel){.cl = cl, .kernel = kernel, .device = device};

    int code = fill_binding(bound, db, build, options, replaces_auto);

    if (code < 0)
        lookup_free(bound);
    else
        *out = bound;
    return code;
}

int lookup_bind(wgtune_kernel **out, const opencl_api *cl, const wgtune_db *db, cl_kernel kernel,
                cl_device_id device, identity build, const wgtune_bind_options *options)
{
    return bind_kernel(out, cl, db, kernel, device, build, options, false);
}

int lookup_bind_for_auto(wgtune_kernel **out, const opencl_api *cl, const wgtune_db *db,
                         cl_kernel kernel, cl_device_id device, identity build,
                         const wgtune_bind_options *options)
{
    return bind_kernel(out, cl, db, kernel, device, build, options, true);
}

void lookup_free(wgtune_kernel *kernel)
{
    if (kernel)
        table_clear(&kernel->table);
    free(kernel);
}

bool lookup_has_answers(const wgtune_kernel *kernel)
{
    return kernel->table.entry_count > 0;
}

int wgtune_lookup(wgtune_launch *out, const wgtune_kernel *kernel, cl_uint dims, const size_t *size)
{
    shape range;
    pick chosen;

    if (!out || !kernel || !caller_size(&range, dims, size))
        return WGTUNE_ERROR_INPUT;

    table_find(&chosen, &kernel->table, &range, kernel->allowance);
    if (chosen.match == WGTUNE_MATCH_NONE)
        fallback_pick(&chosen, &kernel->fallback, &range, kernel->allowance);

    pick_to_launch(out, &chosen);
    return 0;
}
