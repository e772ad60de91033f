/* Checks and times the sizes of a contest. */
#include "tune/contest.h"

#include "measure/clock.h"
#include "tune/evidence.h"

#include <stdlib.h>

/* Seven samples are the fewest whose range is more than a 95% interval of the median. */
enum { MIN_ROUNDS = 7 };

/* Further rounds are run for this long. */
#define ROUNDS_S 1.0

typedef struct {
    contestant *all;
    size_t count;
    workload *load;
    evidence evidence;
    void (*note)(const char *text);
} contest;

bool contestant_reject(contestant *c, trial_status status, const char *reason)
{
    c->status = status;
    c->sample_count = 0;
    c->reason = text_copy(reason);
    return c->reason != NULL;
}

static int admit(contestant *c, workload *load, error_text *error)
{
    space *s = &load->space;
    uint32_t build = load->baseline.build;
    bool allowed = false;
    error_text reason;

    int code = space_single(&c->what, s, build, c->what.local, error);
    if (code == 0)
        code = space_allows(&allowed, &reason, s, c->what, &load->limits, error);
    if (code != 0 || allowed)
        return code;

    if (s->count == 0)
        code = space_add_build(s, build, &load->limits, false, error);

    size_t nearest =
        space_nearest(s, build, shape_is_auto(c->what.local) ? load->baseline.local : c->what.local,
                      MODES_SINGLE);
    if (nearest != SPACE_NONE) {
        error_text rule = reason;

        c->nearest = s->candidates[nearest].local;
        error_write(&reason, "%s; the nearest legal size is %s", rule.message,
                    shape_text(c->nearest).chars);
    }
    return contestant_reject(c, TRIAL_ILLEGAL, reason.message) ? code : error_no_memory(error);
}

static int launch(contest *t, contestant *c, launch_purpose purpose, error_text *error)
{
    launch_outcome outcome;

    int code =
        evidence_launch(&outcome, &t->evidence, t->load, c->what, purpose, 0, t->note, error);
    if (code != 0)
        return code;
    if (outcome.status == TRIAL_OK) {
        c->samples_ns[c->sample_count++] = outcome.time_ns;
        return 0;
    }

    if (outcome.status == TRIAL_WRONG_OUTPUT && t->evidence.witness.seen &&
        !evidence_is_settled(&t->evidence, t->load))
        error_prepend(&outcome.reason, "against %s, which may itself be the wrong one, ",
                      shape_text(t->evidence.witness.what.local).chars);
    return contestant_reject(c, outcome.status, outcome.reason.message) ? 0
                                                                        : error_no_memory(error);
}

/* The baseline runs first where its output is what the others must match. */
static int prepare(contest *t, error_text *error)
{
    candidate *admitted = calloc(t->count + 1, sizeof *admitted);
    size_t count = 0;
    if (!admitted)
        return error_no_memory(error);

    for (size_t i = 0; i < t->count; i++)
        if (t->all[i].status == TRIAL_OK)
            admitted[count++] = t->all[i].what;

    int code = 0;
    launch_outcome ignored;
    if (count > 0 && t->load->job.profile->reference != REFERENCE_HOST)
        code = evidence_launch(&ignored, &t->evidence, t->load, t->load->baseline, LAUNCH_FIRST, 1,
                               t->note, error);
    if (code == 0 && (t->evidence.witness.seen || !t->evidence.failure.seen))
        worker_compile(t->load->worker, admitted, count);

    free(admitted);
    return code;
}

int contest_run(contestant *all, size_t count, workload *load, void (*note)(const char *text),
                error_text *error)
{
    contest t = {all, count, load, .note = note};
    int code = 0;

    for (size_t i = 0; i < count && code == 0; i++)
        code = admit(&all[i], load, error);
    if (code == 0)
        code = prepare(&t, error);

    /* Each round starts with another size, so that none always follows the same one. */
    double start_s = 0;
    for (size_t round = 0; round < CONTEST_MAX_ROUNDS && code == 0; round++) {
        launch_purpose purpose = round == 0   ? LAUNCH_FIRST
                                 : round == 1 ? LAUNCH_VERIFIED
                                              : LAUNCH_TIMED;
        if (round == 1)
            start_s = clock_now_s();
        if (round >= MIN_ROUNDS && clock_now_s() - start_s > ROUNDS_S)
            break;

        for (size_t i = 0; i < count && code == 0; i++)
            if (all[(round + i) % count].status == TRIAL_OK)
                code = launch(&t, &all[(round + i) % count], purpose, error);
    }
    return code;
}
