/* Sets the tuner up for a command, and shows its progress on standard error. */
#include "cli/tuning.h"

#include "cli/subject.h"
#include "measure/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BAR_CELLS = 24, TITLE_COLUMNS = 34 };

#define REDRAW_INTERVAL_S 0.05
#define ERASE_LINE "\r\033[K"

static bool on_terminal(void)
{
    const char *kind = getenv("TERM");

    return isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
}

static void draw_bar(const char *title, double done, size_t evaluated)
{
    static double drawn_s;
    if (done > 0 && clock_now_s() - drawn_s < REDRAW_INTERVAL_S)
        return;
    drawn_s = clock_now_s();

    char shown[TITLE_COLUMNS + 1];
    snprintf(shown, sizeof shown, "%s", title);
    text_make_printable(shown, false);

    char bar[BAR_CELLS + 1] = "";
    for (size_t cell = 0; cell < BAR_CELLS; cell++)
        bar[cell] = (double)cell < done * BAR_CELLS ? '#' : '-';
    fprintf(stderr, ERASE_LINE "%s [%s] %2.0f%%, %zu sizes", shown, bar, done * 100, evaluated);
}

static void show_progress(const char *title, double done, size_t evaluated)
{
    if (done < 1)
        draw_bar(title, done, evaluated);
    else
        fputs(ERASE_LINE, stderr);
}

static void show_note(const char *text)
{
    if (on_terminal())
        fputs(ERASE_LINE, stderr);
    say("%s", text);
}

int tuning_open(tuner *out, const arguments *args, error_text *error)
{
    *out = (tuner){
        .listener = {on_terminal() ? show_progress : NULL, show_note},
        .effort = args->effort,
        .seed = args->seed,
        .time_limit_s = args->time_limit_s,
        .max_evaluations = args->max_evaluations,
        .force = args->force,
        .trusts_device = subject_trusts_device(args),
    };

    int code = store_open(&out->db, args->db, STORE_WRITE, error);
    if (code == 0)
        code = worker_open(&out->worker, args->launch_timeout_s, error);
    if (code == 0)
        code = subject_reference_device(&out->reference_device, args, worker_devices(out->worker),
                                        error);
    return code;
}

void tuning_close(tuner *t)
{
    worker_close(t->worker);
    store_close(t->db);
}
