/* The wgtune program: finds the command, runs it, and turns its outcome into an exit status. */
#include "cli/options.h"
#include "core/array.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const command *const commands[] = {
    &command_tune,   &command_query, &command_compare, &command_report,     &command_init,
    &command_record, &command_run,   &command_devices, &command_candidates, &command_id,
    &command_diff,   &command_merge, &command_forget,  &command_replay,
};

void say(const char *format, ...)
{
    char line[2 * ERROR_MESSAGE_BYTES];
    va_list values;

    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);

    text_make_printable(line, true);
    fflush(stdout);
    fprintf(stderr, "wgtune: %s\n", line);
}

void say_text(const char *text)
{
    say("%s", text);
}

static void print_help(FILE *out)
{
    fputs("Usage: wgtune COMMAND [OPTION...]\n\n"
          "Finds the fastest correct work-group size of an OpenCL kernel, stores it, and\n"
          "hands it to programs.\n\n"
          "Commands:\n",
          out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-11s %s\n", commands[i]->name, commands[i]->summary);

    fputs("\nExamples:\n"
          "  wgtune tune\n"
          "  wgtune query transpose --size 2048x2048\n"
          "  wgtune compare transpose 64x4 4x64 auto\n"
          "  wgtune init blur.cl > blur.json && wgtune tune blur.json\n"
          "  wgtune record -- ./program && wgtune run -- ./program\n\n"
          "Exit status:\n"
          "  0 done, 1 failed, 2 bad arguments or input, 3 query has no record\n\n"
          "`wgtune COMMAND --help` describes a command.\n",
          out);
}

static void print_command_help(const command *cmd)
{
    printf("Usage: wgtune %s [OPTION...] %s\n\n", cmd->name, cmd->operands);
    printf("%s\n\nOptions:\n", cmd->summary);
    options_describe(cmd);
    printf("\n%s", cmd->details);
}

static int find_command(const command **out, const char *name, error_text *error)
{
    const char *names[COUNT_OF(commands)];
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        names[i] = commands[i]->name;

    int found = text_find(name, names, COUNT_OF(names));
    if (found >= 0) {
        *out = commands[found];
        return 0;
    }

    const char *nearest = text_nearest(name, names, COUNT_OF(names));
    if (nearest)
        return error_set(error, WGTUNE_ERROR_INPUT, "unknown command \"%s\"; did you mean \"%s\"?",
                         name, nearest);
    return error_set(error, WGTUNE_ERROR_INPUT, "unknown command \"%s\"; see `wgtune --help`",
                     name);
}

static int run_command(int argc, char **argv, bool only_help, error_text *error)
{
    const command *cmd;
    int code = find_command(&cmd, argv[0], error);
    if (code != 0)
        return code;

    arguments args = {0};
    if (!only_help)
        code = options_parse(&args, &only_help, cmd, argc, argv, error);

    if (only_help)
        print_command_help(cmd);
    else if (code == 0)
        code = cmd->run(&args, error);

    options_free(&args);
    return code;
}

static int dispatch(int argc, char **argv, error_text *error)
{
    static const char *const help_words[] = {"--help", "-h", "help"};

    if (argc < 2) {
        print_help(stderr);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("wgtune " WGTUNE_VERSION);
        return EXIT_DONE;
    }
    if (text_find(argv[1], help_words, COUNT_OF(help_words)) < 0)
        return run_command(argc - 1, argv + 1, false, error);
    if (argc > 2)
        return run_command(argc - 2, argv + 2, true, error);

    print_help(stdout);
    return EXIT_DONE;
}

int main(int argc, char **argv)
{
    error_text error = {""};
    int code = dispatch(argc, argv, &error);

    if (code >= 0 && (fflush(stdout) != 0 || ferror(stdout)))
        code =
            error_set(&error, WGTUNE_ERROR_SYSTEM, "cannot write the output: %s", strerror(errno));
    if (code >= 0)
        return code;

    say("%s", error.message);
    return code == WGTUNE_ERROR_INPUT ? EXIT_BAD_INPUT : EXIT_FAILED;
}
