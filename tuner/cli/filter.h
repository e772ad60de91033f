/* What --device, --size and --kernel select among stored runs. */
#ifndef CLI_FILTER_H
#define CLI_FILTER_H

#include "cli/command.h"
#include "db/store.h"

/* The filter borrows from `args`. Only a device's index makes it ask the drivers. */
int filter_from_options(run_filter *out, const arguments *args, error_text *error);

#endif
