/* Finds the layer, and puts it into the program's environment. */
#include "record/layered.h"

#include "core/array.h"
#include "core/file.h"
#include "core/text.h"
#include "layer/environment.h"
#include "record/absence.h"
#include "record/supervise.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LAYER_FILE "libwgtune-layer.so"

typedef struct {
    const layered_task *task;
    char *layer;
    char *marker;
    absence_clues clues;
} layered_state;

/* Beside the tool, as it is built, or in ../lib/wgtune, as it is installed. */
static char *find_layer(error_text *why_not)
{
    static const char *const places[] = {LAYER_FILE, "../lib/wgtune/" LAYER_FILE};
    char *tool = realpath("/proc/self/exe", NULL);
    char *layer = NULL;

    for (size_t i = 0; tool && !layer && i < COUNT_OF(places); i++) {
        char *path = file_beside(tool, places[i]);

        layer = path ? realpath(path, NULL) : NULL;
        free(path);
    }

    if (!layer)
        error_write(why_not, LAYER_FILE " is neither beside %s nor in ../lib/wgtune from there",
                    tool ? tool : "wgtune");
    free(tool);
    return layer;
}

static void set_variable(const char *name, const char *value)
{
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

/* The last layer in the list is the nearest to the program. */
static void add_layer(const char *layer)
{
    const char *others = getenv("OPENCL_LAYERS");
    bool alone = !others || !*others;
    if (!alone && strstr(others, layer))
        return;

    char *layers = text_format("%s%s%s", alone ? "" : others, alone ? "" : ":", layer);
    if (layers)
        set_variable("OPENCL_LAYERS", layers);
    free(layers);
}

/* The path is made absolute, since the program may change its working folder. */
static void name_database(const char *path)
{
    char *absolute = path ? realpath(path, NULL) : NULL;

    if (path)
        set_variable("WGTUNE_DB", absolute ? absolute : path);
    free(absolute);
}

static void prepare_environment(void *context)
{
    const layered_state *state = context;
    const layered_task *task = state->task;
    if (!state->layer || (task->capture && !task->scratch))
        return;

    add_layer(state->layer);
    name_database(task->db ? task->db : getenv("WGTUNE_DB"));
    set_variable(LAYER_MARKER_VARIABLE, state->marker);
    set_variable(LAYER_CAPTURE_VARIABLE, task->capture ? task->scratch : NULL);
}

static bool seems_absent(const layered_state *state)
{
    return state->marker && access(state->marker, F_OK) != 0;
}

static void gather_clues(pid_t pid, void *context)
{
    layered_state *state = context;

    if (seems_absent(state))
        absence_observe(&state->clues, pid);
}

int layered_run(layered_outcome *out, const layered_task *task, error_text *error)
{
    layered_state state = {
        .task = task,
        .layer = find_layer(&out->why_missed),
        .marker = task->scratch ? text_format("%s/loaded", task->scratch) : NULL,
    };
    const supervision program = {task->argv, task->tool_needs_output, prepare_environment,
                                 gather_clues, &state};
    int code = supervise(&out->wait_status, &program, error);

    out->missed = code == 0 && (!state.layer || seems_absent(&state));
    if (out->missed && state.layer)
        absence_explain(&out->why_missed, &state.clues, state.layer);
    if (out->missed)
        error_prepend(&out->why_missed, "the layer was never loaded: ");

    free(state.marker);
    free(state.layer);
    return code;
}
