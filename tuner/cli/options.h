/* The options of all commands: how they are read and described. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/command.h"

/* Reads the words of one command; `argv[0]` is its name. Sets `*wants_help` and stops at --help. */
int options_parse(arguments *out, bool *wants_help, const command *cmd, int argc, char **argv,
                  error_text *error);
void options_free(arguments *args);

/* Prints a line or two for each option that the command takes. */
void options_describe(const command *cmd);

#endif
