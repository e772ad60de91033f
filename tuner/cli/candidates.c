/* wgtune candidates: lists every legal size. */
#include "cli/subject.h"
#include "report/json.h"

#include <inttypes.h>
#include <stdlib.h>

static void print_text(const profile *p, candidate c)
{
    int64_t values[PROFILE_MAX_PARAMS];

    profile_param_values(values, p, c.build);
    fputs(shape_text(c.local).chars, stdout);
    for (size_t i = 0; i < p->param_count; i++)
        printf(" %s=%" PRId64, p->params[i].name, values[i]);
    putchar('\n');
}

/* One at a time, since there may be millions. */
static int print_json(const profile *p, candidate c, bool is_first, error_text *error)
{
    char *params;
    int code = profile_params_json(&params, p, c.build, error);
    if (code != 0)
        return code;

    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToObject(object, "local", json_shape(c.local));
    cJSON_AddRawToObject(object, "params", params);
    cJSON_AddStringToObject(object, "mode", launch_mode_names[c.mode]);
    free(params);

    fputs(is_first ? "" : ",", stdout);
    return json_print(stdout, object, error);
}

static int print_all(const space *s, bool as_json, error_text *error)
{
    size_t printed = 0;
    int code = 0;

    fputs(as_json ? "[" : "", stdout);
    for (const candidate *c = s->candidates; c < s->candidates + s->count && code == 0; c++) {
        if (c->mode != MODE_AUTO && as_json)
            code = print_json(s->profile, *c, printed++ == 0, error);
        else if (c->mode != MODE_AUTO)
            print_text(s->profile, *c);
    }
    fputs(as_json ? "]\n" : "", stdout);
    return code;
}

static int list_candidates(const arguments *args, error_text *error)
{
    subject s;

    int code = subject_open(&s, args, false, error);
    if (code == 0)
        code = workload_list(&s.load, MODES_SINGLE, error);
    if (code == 0)
        code = print_all(&s.load.space, args->json, error);

    subject_close(&s);
    return code == WGTUNE_ERROR_RESULT ? WGTUNE_ERROR_INPUT : code;
}

const command command_candidates = {
    .name = "candidates",
    .operands = "PROFILE",
    .min_operands = 1,
    .max_operands = 1,
    .options = TAKES(SIZE) | TAKES(DEVICE) | TAKES(SET) | TAKES(JSON),
    .summary = "list every legal work-group size, one per line",
    .details = "Without \"padding\" in the profile, only sizes that divide the range are legal.\n"
               "Sizes between the kernel's limit and the device's are listed, since some\n"
               "drivers launch them; tune keeps one only after it has run and been checked.\n\n"
               "Examples:\n"
               "  wgtune candidates transpose | wc -l\n"
               "  wgtune candidates blur.json --size 342x129\n",
    .run = list_candidates,
};
