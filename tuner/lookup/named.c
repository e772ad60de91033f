/* Answers by a profile's name. */
#include "lookup/named.h"

#include "lookup/baseline.h"
#include "lookup/databases.h"
#include "lookup/table.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const named_request *request;
    identity kernel; /* empty until a database knows the name */
    named_kernels kernels;
} name_search;

static int read_results(result_list *results, answer_reader *reader, void *context,
                        error_text *error)
{
    name_search *search = context;
    const named_request *request = search->request;
    identity model = request->device->model;

    if (!search->kernel.hex[0]) {
        int code = answers_kernels(&search->kernels, reader, model, request->name, error);

        if (code < 0)
            return code;
        search->kernel = search->kernels.latest;
    }

    size_t first = results->count;
    int code = answers_by_name(results, reader, model, search->kernel, request->name, error);

    /* The caller's identity may be a build's, as for a bind. */
    if (code == 0 && results->count == first && search->kernel.hex[0])
        code = answers_by_identity(results, reader, model, search->kernel, error);
    return code;
}

/* The strings follow the struct, in one allocation. With only a part of its defines, the build has
 * no stored identity. */
static wgtune_build *make_build(const pick *chosen, const stored_result *source,
                                size_t defines_length)
{
    const char *base = source ? source->options : "";
    const char *defines = source ? source->build.defines : "";
    const char *parts[] = {source ? source->build.params : "{}",
                           source && !defines[defines_length] ? source->build.id.hex : ""};
    char *options = text_format("%s%s%.*s", base, *base && defines_length ? " " : "",
                                (int)defines_length, defines);
    wgtune_build *build = NULL;

    if (options)
        build = malloc(sizeof *build + strlen(options) + strlen(parts[0]) + strlen(parts[1]) + 3);

    if (build) {
        const char *texts[] = {options, parts[0], parts[1]};
        const char **members[] = {&build->options, &build->params, &build->identity};
        char *next = (char *)(build + 1);

        for (size_t i = 0; i < 3; i++) {
            size_t size_bytes = strlen(texts[i]) + 1;

            *members[i] = memcpy(next, texts[i], size_bytes);
            next += size_bytes;
        }
        pick_to_launch(&build->launch, chosen);
    }

    free(options);
    return build;
}

static int decide(wgtune_build **out, gathering *found, const name_search *search,
                  const wgtune_bind_options *options)
{
    const named_request *request = search->request;
    bool has_profile = identity_equal(search->kernel, request->profile_kernel);
    unsigned allowance = options->allow_padding ? ALLOW_PADDING : 0;
    const pick_rules rules = {
        .limits = device_limits(request->device),
        .driver = request->device->driver,
        .by_name = true,
        .workload = request->name,
        .settings = options->constants,
        .constants = has_profile ? request->profile_constants : NULL,
    };
    answer_table table;
    pick chosen = {0};
    int code = table_make(&table, &found->results, &rules, found->reason);

    if (code == 0)
        table_find(&chosen, &table, &request->size, allowance);
    table_clear(&table);
    if (code < 0)
        return code;

    if (chosen.match != WGTUNE_MATCH_NONE) {
        const stored_result *source = &found->results.items[chosen.result];

        *out = make_build(&chosen, source, strlen(source->build.defines));
    } else {
        baseline base = baseline_find(&found->results, &rules, request->size);

        baseline_pick(&chosen, &base, options, &rules, request->size);
        *out = make_build(&chosen, base.result, base.defines_length);
    }
    return *out ? 0 : WGTUNE_ERROR_MEMORY;
}

int named_find(named_answer *out, const wgtune_db *db, const named_request *request)
{
    name_search search = {.request = request};
    wgtune_bind_options options;
    gathering found = {0};
    int code = caller_options(&options, &search.kernel, request->options);

    out->build = NULL;
    if (code == 0)
        code = databases_gather(&found, db, read_results, &search);
    if (code == 0)
        code = decide(&out->build, &found, &search, &options);

    out->kernels = search.kernels;
    out->fault = found.fault;
    results_truncate(&found.results, 0);
    return code;
}

void wgtune_free_build(wgtune_build *build)
{
    free(build);
}

typedef struct {
    device_info *items;
    size_t count;
} stored_devices;

static int read_devices(result_list *results, answer_reader *reader, void *context,
                        error_text *error)
{
    stored_devices *devices = context;
    size_t before = devices->count;
    int code = answers_devices(&devices->items, &devices->count, reader, error);

    (void)results;
    if (code < 0)
        devices->count = before;
    return code;
}

int named_devices(size_t *count, device_info *first, error_text *fault, const wgtune_db *db,
                  const char *wanted)
{
    stored_devices devices = {0};
    gathering found;
    int code = databases_gather(&found, db, read_devices, &devices);

    *count = 0;
    *fault = found.fault;
    for (size_t i = 0; code == 0 && i < devices.count; i++) {
        bool is_new = device_matches(&devices.items[i], wanted);

        for (size_t earlier = 0; is_new && earlier < i; earlier++)
            is_new = !identity_equal(devices.items[earlier].model, devices.items[i].model);
        if (is_new && (*count)++ == 0)
            *first = devices.items[i];
    }

    free(devices.items);
    return code;
}
