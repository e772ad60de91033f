/* The table of options, and the reading of a command's words. */
#include "cli/options.h"

#include "core/array.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int value_reader(void *field, const char *text, error_text *error);

static int read_flag(void *field, const char *text, error_text *error)
{
    (void)text;
    (void)error;
    *(bool *)field = true;
    return 0;
}

static int read_text(void *field, const char *text, error_text *error)
{
    *(const char **)field = text;
    return *text ? 0 : error_set(error, WGTUNE_ERROR_INPUT, "the value is empty");
}

static int read_whole(void *field, const char *text, error_text *error)
{
    char *end;

    errno = 0;
    *(uint64_t *)field = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno)
        return error_set(error, WGTUNE_ERROR_INPUT, "\"%s\" is not a whole number of up to 64 bits",
                         text);
    return 0;
}

static int read_count(void *field, const char *text, error_text *error)
{
    int code = read_whole(field, text, error);

    if (code == 0 && *(uint64_t *)field == 0)
        return error_set(error, WGTUNE_ERROR_INPUT, "it must be at least 1");
    return code;
}

static int read_amount(void *field, const char *text, error_text *error)
{
    char *end;
    double amount = strtod(text, &end);

    if (*end || !(amount > 0 && amount <= 1e6))
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "\"%s\" is not a number above 0 and up to a million, such as 2.5", text);
    *(double *)field = amount;
    return 0;
}

static int read_effort(void *field, const char *text, error_text *error)
{
    int effort = text_find(text, run_effort_names, EFFORT_COUNT);

    if (effort < 0)
        return error_set(error, WGTUNE_ERROR_INPUT, "\"%s\" is not quick, normal or exhaustive",
                         text);
    *(run_effort *)field = (run_effort)effort;
    return 0;
}

static int read_setting(void *field, const char *text, error_text *error)
{
    arguments *args = field;
    const char **setting = array_append(args->settings, args->setting_count);

    return setting ? read_text(setting, text, error) : error_no_memory(error);
}

static int read_size(void *field, const char *text, error_text *error)
{
    arguments *args = field;
    shape *size = array_append(args->sizes, args->size_count);

    return size ? shape_parse(size, text, error) : error_no_memory(error);
}

static int read_size_range(void *field, const char *text, error_text *error)
{
    arguments *args = field;
    const char *dots = strstr(text, "..");
    size_range *range = array_append(args->size_ranges, args->size_range_count);
    char *from = strndup(text, (size_t)(dots - text));

    int code = range && from ? shape_parse(&range->from, from, error) : error_no_memory(error);
    free(from);
    if (code == 0)
        code = shape_parse(&range->to, dots + 2, error);
    if (code == 0 && (range->from.dims != range->to.dims || !shape_fits(range->from, range->to)))
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "\"%s\" must go from a smaller to a larger size, with as many sides",
                         text);
    return code;
}

#define FIELD(name) offsetof(arguments, name)

/* A reader with the offset 0 is handed all of the arguments. */
static const struct {
    const char *name;
    const char *value;
    value_reader *read;
    size_t offset;
    const char *help;
} options[OPTION_COUNT] = {
    [OPTION_SIZE] = {"size", "SIZE", read_size, 0, "the problem size, such as 1920x1080"},
    [OPTION_SIZE_RANGE] = {"size", "FROM..TO", read_size_range, 0,
                           "cover a range, to estimate the sizes within"},
    [OPTION_DEVICE] = {"device", "DEVICE", read_text, FIELD(device),
                       "an index, cpu, gpu, all or a part of a name"},
    [OPTION_DB] = {"db", "FILE", read_text, FIELD(db),
                   "the database (default: $WGTUNE_DB, else the user's)"},
    [OPTION_JSON] = {"json", NULL, read_flag, FIELD(json), "print JSON"},
    [OPTION_SET] = {"set", "NAME=VALUE", read_setting, 0, "change a constant, or pin a param"},
    [OPTION_EFFORT] = {"effort", "EFFORT", read_effort, FIELD(effort),
                       "quick, normal (default) or exhaustive"},
    [OPTION_TIME_LIMIT] = {"time-limit", "SECONDS", read_amount, FIELD(time_limit_s),
                           "end each search then, with the best so far"},
    [OPTION_LAUNCH_TIMEOUT] = {"launch-timeout", "SECONDS", read_amount, FIELD(launch_timeout_s),
                               "give up on a launch that takes longer"},
    [OPTION_MAX_EVALUATIONS] = {"max-evaluations", "N", read_count, FIELD(max_evaluations),
                                "measure at most N candidates"},
    [OPTION_SEED] = {"seed", "N", read_whole, FIELD(seed), "seed the search's random choices"},
    [OPTION_FORCE] = {"force", NULL, read_flag, FIELD(force), "measure again, whatever is stored"},
    [OPTION_REFERENCE_DEVICE] = {"reference-device", "DEVICE", read_text, FIELD(reference_device),
                                 "the device with the right output, or none"},
    [OPTION_PADDED] = {"padded", NULL, read_flag, FIELD(padded),
                       "allow the range to be rounded up"},
    [OPTION_FORMAT] = {"format", "FORMAT", read_text, FIELD(format),
                       "text, html, markdown, csv, json, t4 or c"},
    [OPTION_OUTPUT] = {"output", "FILE", read_text, FIELD(output), "write to FILE (short: -o)"},
    [OPTION_KERNEL] = {"kernel", "NAME", read_text, FIELD(kernel), "choose the kernel"},
    [OPTION_THRESHOLD] = {"threshold", "PERCENT", read_amount, FIELD(threshold_percent),
                          "the smallest change that matters"},
    [OPTION_KEEP] = {"keep", "DIR", read_text, FIELD(keep), "keep the captured profiles in DIR"},
    [OPTION_DISK_LIMIT] = {"disk-limit", "MIB", read_count, FIELD(disk_limit_mib),
                           "the most data to capture"},
};

/* What getopt returns for a long option: this plus its id. */
enum { FIRST_LONG = 256 };

static int unknown_option(const command *cmd, const char *word, error_text *error)
{
    const char *names[OPTION_COUNT];
    size_t count = 0;

    for (unsigned id = 0; id < OPTION_COUNT; id++)
        if (cmd->options & 1U << id)
            names[count++] = options[id].name;

    const char *nearest = text_nearest(word + strspn(word, "-"), names, count);
    if (nearest)
        return error_set(error, WGTUNE_ERROR_INPUT, "%s has no option %s; did you mean --%s?",
                         cmd->name, word, nearest);
    return error_set(error, WGTUNE_ERROR_INPUT, "%s has no option %s; see `wgtune %s --help`",
                     cmd->name, word, cmd->name);
}

static int take_option(arguments *out, const command *cmd, unsigned id, error_text *error)
{
    if (id == OPTION_SIZE && (cmd->options & TAKES(SIZE_RANGE)) && strstr(optarg, ".."))
        id = OPTION_SIZE_RANGE;
    out->given |= 1U << id;

    int code = options[id].read((char *)out + options[id].offset, optarg, error);
    return code == 0 ? 0 : error_wrap(error, code, "--%s: ", options[id].name);
}

static int take_operands(arguments *out, const command *cmd, int count, char **words,
                         error_text *error)
{
    out->operands = (const char *const *)words;
    out->operand_count = (size_t)count;

    if (out->operand_count < cmd->min_operands)
        return error_set(error, WGTUNE_ERROR_INPUT, "usage: wgtune %s %s; see `wgtune %s --help`",
                         cmd->name, cmd->operands, cmd->name);
    if (out->operand_count > cmd->max_operands)
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "%s does not expect \"%s\"; see `wgtune %s --help`", cmd->name,
                         words[cmd->max_operands], cmd->name);
    return 0;
}

int options_parse(arguments *out, bool *wants_help, const command *cmd, int argc, char **argv,
                  error_text *error)
{
    struct option known[OPTION_COUNT + 2] = {{"help", no_argument, NULL, 'h'}};
    size_t count = 1;
    for (unsigned id = 0; id < OPTION_COUNT; id++)
        if (cmd->options & 1U << id && id != OPTION_SIZE_RANGE)
            known[count++] = (struct option){options[id].name, options[id].value != NULL, NULL,
                                             (int)(FIRST_LONG + id)};

    const char *letters = cmd->runs_program ? "+:h" : cmd->options & TAKES(OUTPUT) ? ":ho:" : ":h";
    *out = (arguments){.effort = EFFORT_NORMAL};
    *wants_help = false;

    for (int found; (found = getopt_long(argc, argv, letters, known, NULL)) != -1;) {
        char letter[] = {'-', (char)optopt, '\0'};

        *wants_help = found == 'h';
        if (*wants_help)
            return 0;
        if (found == ':')
            return error_set(error, WGTUNE_ERROR_INPUT, "%s needs a value", argv[optind - 1]);
        if (found == '?')
            return unknown_option(cmd, optopt && optopt < FIRST_LONG ? letter : argv[optind - 1],
                                  error);

        int code = take_option(out, cmd,
                               found == 'o' ? OPTION_OUTPUT : (unsigned)found - FIRST_LONG, error);
        if (code != 0)
            return code;
    }
    return take_operands(out, cmd, argc - optind, argv + optind, error);
}

void options_free(arguments *args)
{
    free(args->sizes);
    free(args->size_ranges);
    free(args->settings);
}

void options_describe(const command *cmd)
{
    for (unsigned id = 0; id < OPTION_COUNT; id++) {
        short_text spelling;

        snprintf(spelling.chars, sizeof spelling.chars, "--%s %s", options[id].name,
                 options[id].value ? options[id].value : "");
        if (cmd->options & 1U << id)
            printf("  %-25s  %s\n", spelling.chars, options[id].help);
    }
    printf("  %-25s  %s\n", "--help", "show this help");
}
