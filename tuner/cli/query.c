/* wgtune query: prints the stored answer for a profile and a size. */
#include "cli/command.h"
#include "lookup/databases.h"
#include "lookup/named.h"
#include "measure/devices.h"
#include "profile/profile.h"
#include "report/json.h"

#include <stdlib.h>
#include <string.h>

/* Unlike a program at its start, a command can wait out a queue of writers. */
enum { WRITER_WAIT_MS = 10 * 1000 };

static const char *const match_names[] = {"none", "exact", "estimated"};

/* An index or a kind means a device of this machine, whatever the database holds. */
static bool is_part_of_a_name(const char *wanted)
{
    return wanted && wanted[strspn(wanted, "0123456789")] != '\0' && !text_is(wanted, "cpu") &&
           !text_is(wanted, "gpu") && !text_is(wanted, "all");
}

static int find_device(device_info *out, const wgtune_db *db, const char *wanted, error_text *error)
{
    size_t stored = 0;
    error_text fault = {0};

    if (is_part_of_a_name(wanted) && named_devices(&stored, out, &fault, db, wanted) < 0)
        return error_no_memory(error);
    if (stored == 1)
        return 0;

    device_list *present = malloc(sizeof *present);
    size_t index = 0;
    int code = present ? devices_find(present, error) : error_no_memory(error);

    if (code == 0)
        code = devices_choose_one(&index, present, wanted, error);
    if (code == 0)
        *out = present->items[index].info;
    else if (stored > 1)
        code = error_set(error, WGTUNE_ERROR_INPUT,
                         "\"%s\" fits %zu device models in the database; give more of the name",
                         wanted, stored);
    else if (fault.message[0])
        code = error_set(error, WGTUNE_ERROR_STORE, "%s", fault.message);

    free(present);
    return code;
}

static bool is_path(const char *operand)
{
    const char *extension = strrchr(operand, '.');

    return strchr(operand, '/') || (extension && text_is(extension, ".json"));
}

/* A name need not be a bundled profile's, so only a path must load. */
static int load_profile(profile **out, const arguments *args, error_text *error)
{
    const char *operand = args->operands[0];
    int code = profile_load(out, operand, args->settings, args->setting_count, error);

    if (code < 0)
        *out = NULL;
    return is_path(operand) ? code : 0;
}

/* The settings as `wgtune_bind_options.constants`. */
static int join_settings(char **out, const arguments *args, error_text *error)
{
    *out = text_copy("");

    for (size_t i = 0; *out && i < args->setting_count; i++) {
        char *before = *out;

        if (!strchr(args->settings[i], '='))
            return error_set(error, WGTUNE_ERROR_INPUT, "--set takes NAME=VALUE, not \"%s\"",
                             args->settings[i]);
        *out = text_format("%s,%s", before, args->settings[i]);
        free(before);
    }
    return *out ? 0 : error_no_memory(error);
}

static int print_answer(const wgtune_build *build, const arguments *args, error_text *error)
{
    const wgtune_launch *launch = &build->launch;
    shape local = shape_of(launch->dims, launch->local[0] ? launch->local : NULL);
    shape global = shape_of(launch->dims, launch->global[0] ? launch->global : NULL);

    if (args->json) {
        cJSON *object = cJSON_CreateObject();

        cJSON_AddItemToObject(object, "local", json_shape(local));
        cJSON_AddItemToObject(object, "global", json_shape(global));
        cJSON_AddItemToObject(object, "params", cJSON_Parse(build->params));
        cJSON_AddStringToObject(object, "match", match_names[launch->match]);
        cJSON_AddBoolToObject(object, "stale", launch->stale != CL_FALSE);
        cJSON_AddStringToObject(object, "options", build->options);
        return json_print(stdout, object, error);
    }

    char *options = text_copy(build->options);

    if (!options)
        return error_no_memory(error);
    text_make_printable(options, false);

    printf("%s", shape_text(local).chars);
    if (global.dims && (args->padded || !shape_equal(global, args->sizes[0])))
        printf(" %s", shape_text(global).chars);
    printf("%s%s\n", *options ? " " : "", options);

    free(options);
    return 0;
}

static void explain(const named_answer *answer, const named_request *request)
{
    const wgtune_launch *launch = &answer->build->launch;

    if (answer->fault.message[0])
        say("%s", answer->fault.message);
    if (answer->kernels.count > 1)
        say("%zu different kernels were tuned as \"%s\"; this answer is for the latest, %s. Give "
            "the profile's path to choose",
            answer->kernels.count, request->name, answer->kernels.latest.hex);

    if (launch->reason == WGTUNE_REASON_AMBIGUOUS)
        say("\"%s\" was tuned with different constants, which disagree; choose with --set "
            "NAME=VALUE, or give the profile's path",
            request->name);
    else if (launch->match == WGTUNE_MATCH_NONE && !answer->fault.message[0])
        say("no record of \"%s\" at %s on %s: %s; see `wgtune tune --help`", request->name,
            shape_text(request->size).chars, request->device->name,
            wgtune_strreason(launch->reason));
    else if (launch->match == WGTUNE_MATCH_ESTIMATED)
        say("estimated from the tuned sizes around %s", shape_text(request->size).chars);

    if (launch->stale)
        say("measured with another version of the driver; tune again to be sure");
}

static int answer_query(const wgtune_db *db, const device_info *device, const profile *p,
                        const char *settings, const arguments *args, error_text *error)
{
    bool by_path = p && is_path(args->operands[0]);
    wgtune_bind_options options = {
        .version = WGTUNE_BIND_OPTIONS_VERSION,
        .allow_padding = args->padded,
        .identity = by_path ? p->kernel.hex : NULL,
        .constants = settings,
    };
    named_request request = {
        .name = by_path ? p->name : args->operands[0],
        .device = device,
        .size = args->sizes[0],
        .options = &options,
        .profile_kernel = p ? p->kernel : (identity){""},
        .profile_constants = p ? p->constants_json : NULL,
    };
    named_answer answer;

    if (named_find(&answer, db, &request) < 0)
        return error_no_memory(error);

    int code = print_answer(answer.build, args, error);

    explain(&answer, &request);
    if (code == 0 && answer.build->launch.match == WGTUNE_MATCH_NONE)
        code = answer.fault.message[0] ? EXIT_FAILED : EXIT_NO_RECORD;

    wgtune_free_build(answer.build);
    return code;
}

static int run_query(const arguments *args, error_text *error)
{
    if (args->size_count != 1)
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "query needs one --size, such as --size 2048x2048");

    wgtune_db *db = NULL;
    profile *p = NULL;
    char *settings = NULL;
    device_info device;
    int code = join_settings(&settings, args, error);

    if (code == 0)
        code = load_profile(&p, args, error);
    if (code == 0 && wgtune_open(&db, args->db) < 0)
        code = error_no_memory(error);
    if (code == 0) {
        databases_set_wait(db, WRITER_WAIT_MS);
        code = find_device(&device, db, args->device, error);
    }
    if (code == 0)
        code = answer_query(db, &device, p, settings, args, error);

    wgtune_close(db);
    profile_free(p);
    free(settings);
    return code;
}

const command command_query = {
    .name = "query",
    .operands = "NAME",
    .min_operands = 1,
    .max_operands = 1,
    .options = TAKES(SIZE) | TAKES(DEVICE) | TAKES(DB) | TAKES(JSON) | TAKES(SET) | TAKES(PADDED),
    .summary = "print the best stored work-group size for a problem size",
    .details = "NAME is a profile's name or path. The output is one line: the local size or\n"
               "`auto`; the global size, with --padded or where it is not SIZE; and any build\n"
               "options. With no record it prints the fallback and exits with 3.\n\n"
               "A --device that is part of a name in the database needs no OpenCL driver.\n\n"
               "Examples:\n"
               "  wgtune query transpose --size 2048x2048\n"
               "  wgtune query transpose --size 4099x4099 --padded --device H100\n"
               "  wgtune query blur --size 1920x1080 --set radius=8 --json\n",
    .run = run_query,
};
