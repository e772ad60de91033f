/* wgtune run: runs a program with the stored sizes. */
#include "cli/command.h"
#include "record/layered.h"
#include "record/scratch.h"
#include "record/supervise.h"

static int run_program(const arguments *args, error_text *error)
{
    /* Without the folder the layer still works, but cannot say that it was loaded. */
    scratch_folder scratch;
    scratch_create(&scratch, NULL, NULL);

    const layered_task task = {.argv = args->operands, .scratch = scratch.path, .db = args->db};
    layered_outcome outcome;
    int code = layered_run(&outcome, &task, error);
    scratch_remove(&scratch);
    if (code != 0)
        return code;

    if (outcome.missed)
        say("%s", outcome.why_missed.message);
    return supervise_end_alike(outcome.wait_status);
}

const command command_run = {
    .name = "run",
    .operands = "-- PROGRAM [ARGUMENT...]",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .runs_program = true,
    .options = TAKES(DB),
    .summary = "run an unmodified program with the tuned sizes",
    .details = "Launches that leave their work-group size to the driver get the stored one, as\n"
               "`wgtune record` found it. Their range is never padded. The streams, signals and\n"
               "exit status are the program's own.\n\n"
               "For a service, two variables do the same:\n"
               "  OPENCL_LAYERS=PREFIX/lib/wgtune/libwgtune-layer.so WGTUNE_DB=FILE\n\n"
               "Examples:\n"
               "  wgtune run -- python3 pipeline.py\n",
    .run = run_program,
};
