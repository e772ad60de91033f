/* The search's interface, and the order of its stages. */
#include "search/state.h"

#include <math.h>
#include <stdlib.h>

/* Noise above this is more than an idle device makes. */
static const double BUSY_GPU_NOISE = 0.08;
static const double BUSY_CPU_NOISE = 0.25;

static const double PROGRESS_AT[] = {
    [STAGE_EXPLORE] = 0, [STAGE_RACE] = 0.8, [STAGE_CONFIRM] = 0.9, [STAGE_DONE] = 1};

static int check_position(const search_space *space, size_t candidate_at, error_text *error)
{
    if (candidate_at >= space->candidate_count)
        return error_set(error, WGTUNE_ERROR_INPUT, "there is no candidate %zu among %zu",
                         candidate_at, space->candidate_count);
    return 0;
}

static int check_space(const search_space *space, const search_settings *settings,
                       error_text *error)
{
    int code = space->baseline == SEARCH_NONE ? 0 : check_position(space, space->baseline, error);

    for (size_t i = 0; i < settings->hint_count && code == 0; i++)
        code = check_position(space, settings->hints[i], error);
    if (code < 0)
        return code;

    if (space->candidate_count >= UINT32_MAX)
        return error_set(error, WGTUNE_ERROR_INPUT, "%zu candidates are too many to search",
                         space->candidate_count);

    for (size_t i = 0; i < space->candidate_count; i++) {
        if (space->candidates[i].build >= space->build_count)
            return error_set(error, WGTUNE_ERROR_INPUT, "candidate %zu has no build", i);
    }
    return 0;
}

/* Lists that can hold every candidate cost only the pages that are used, and never have to grow. */
static int prepare(search *s, error_text *error)
{
    size_t room = s->space.candidate_count + 1;
    int code = ledger_open(&s->book, &s->space, error);

    if (code == 0)
        code = guide_open(&s->guide, &s->book, s->settings.seed, error);
    if (code < 0)
        return code;

    s->allowed = budget_for(s);
    s->finalists = calloc(room, sizeof *s->finalists);
    s->by_speed = calloc(room, sizeof *s->by_speed);
    s->report = calloc(room, sizeof *s->report);
    if (!s->finalists || !s->by_speed || !s->report)
        return error_no_memory(error);

    if (s->settings.effort == EFFORT_EXHAUSTIVE && !(s->sweep = pool_sweep_order(&s->guide.list)))
        return error_no_memory(error);
    return 0;
}

int search_open(search **out, const search_space *space, const search_settings *settings,
                error_text *error)
{
    search *s = calloc(1, sizeof *s);

    *out = NULL;
    if (!s)
        return error_no_memory(error);

    s->space = *space;
    s->settings = *settings;
    if (space->build_count == 0) {
        s->space.build_count = 1;
        s->space.param_count = 0;
    }

    int code = check_space(&s->space, settings, error);

    if (code == 0)
        code = prepare(s, error);
    if (code < 0) {
        search_close(s);
        return code;
    }

    *out = s;
    return 0;
}

void search_close(search *s)
{
    if (!s)
        return;

    guide_close(&s->guide);
    ledger_close(&s->book);
    free(s->sweep);
    free(s->finalists);
    free(s->by_speed);
    free(s->report);
    free(s);
}

int search_restore(search *s, size_t candidate_at, trial_status status, sample_view samples,
                   error_text *error)
{
    int code = 0;

    for (size_t i = 0; i < samples.count && code == 0; i++)
        code = search_tell(s, candidate_at, TRIAL_OK, samples.ns[i], error);
    if (code == 0 && status != TRIAL_OK)
        code = search_tell(s, candidate_at, status, 0, error);
    return code;
}

void batch_add(batch *to, const search *s, size_t candidate_at, uint64_t hopeless_ns)
{
    if (to->count == SEARCH_MAX_BATCH)
        return;
    for (size_t i = 0; i < to->count; i++) {
        if (to->requests[i].candidate == candidate_at)
            return;
    }

    to->requests[to->count++] = (search_request){candidate_at, hopeless_ns};
    to->new_count += !ledger_find(&s->book, candidate_at);
}

static void finish(search *s)
{
    const trial *baseline = ledger_find_ok(&s->book, s->space.baseline);

    rank_finalists(s);
    if (s->finalist_count == 0)
        s->stop = STOP_FAILED;
    else if (s->stop == STOP_FLAT && baseline && baseline->rank != 1)
        s->stop = STOP_CONVERGED;
}

static void advance(batch *out, search *s)
{
    static void (*const STAGES[])(batch *, search *) = {
        [STAGE_EXPLORE] = explore_next, [STAGE_RACE] = race_next, [STAGE_CONFIRM] = confirm_next};

    STAGES[s->stage](out, s);
    if (out->count > 0)
        return;

    s->stage++;
    s->stage_start_s = s->book.spent_s;
    if (s->stage == STAGE_CONFIRM)
        confirm_start(s);
    else if (s->stage == STAGE_DONE)
        finish(s);
}

static void update_progress(search *s)
{
    double now = PROGRESS_AT[s->stage];

    if (s->stage == STAGE_EXPLORE) {
        double tried = (double)s->book.trial_count;
        double used = fmax(s->sweep ? 0 : budget_used(s), tried / (double)s->space.candidate_count);

        if (s->settings.max_evaluations > 0)
            used = fmax(used, tried / (double)s->settings.max_evaluations);
        if (s->settings.time_limit_s > 0)
            used = fmax(used, s->elapsed_s / s->settings.time_limit_s);
        now = fmin(used, 1) * PROGRESS_AT[STAGE_RACE];
    }
    s->progress = fmax(s->progress, now);
}

size_t search_next(search *s, search_request out[SEARCH_MAX_BATCH], double elapsed_s)
{
    batch next = {.requests = out};

    s->elapsed_s = elapsed_s;
    s->ignored_batches = s->awaits_answer ? s->ignored_batches + 1 : 0;

    while (next.count == 0 && s->stage != STAGE_DONE)
        advance(&next, s);

    s->awaits_answer = next.count > 0;
    update_progress(s);
    return next.count;
}

int search_tell(search *s, size_t candidate_at, trial_status status, uint64_t time_ns,
                error_text *error)
{
    int code = check_position(&s->space, candidate_at, error);

    if (code == 0)
        code = ledger_record(&s->book, candidate_at, status, time_ns, error);
    if (code < 0)
        return code;

    trial *t = ledger_find(&s->book, candidate_at);

    if (s->stage == STAGE_CONFIRM && t->status == TRIAL_OK)
        t->fresh_count++;
    s->awaits_answer = false;
    return 0;
}

double search_progress(const search *s)
{
    return s->progress;
}

void search_report(search_result *out, search *s)
{
    const ledger *book = &s->book;
    double busy_noise = s->space.device == DEVICE_CPU ? BUSY_CPU_NOISE : BUSY_GPU_NOISE;

    for (size_t i = 0; i < book->trial_count; i++) {
        const trial *t = &book->trials[i];

        s->report[i] = (search_trial){
            .candidate = t->candidate,
            .status = t->status,
            .samples = {t->ns, t->count},
            .fresh_count = t->fresh_count,
            .rank = t->rank,
            .tied = t->tied,
        };
    }

    *out = (search_result){
        .stop = s->stage == STAGE_DONE ? s->stop : STOP_UNFINISHED,
        .drifted = book->drifted,
        .busy = book->noise > busy_noise,
        .trials = s->report,
        .trial_count = book->trial_count,
    };
}

const search_trial *search_winner(const search_result *result, const search_space *space,
                                  unsigned modes)
{
    const search_trial *winner = NULL;

    for (size_t i = 0; i < result->trial_count; i++) {
        const search_trial *t = &result->trials[i];

        if (t->rank > 0 && modes & 1U << space->candidates[t->candidate].mode &&
            (!winner || t->rank < winner->rank))
            winner = t;
    }
    return winner;
}
