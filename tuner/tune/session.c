/* Carries the search's requests to the worker, and its outcomes back. */
#include "tune/session.h"

#include "measure/clock.h"
#include "tune/hints.h"
#include "tune/record.h"

#include <math.h>
#include <stdlib.h>

/* A checkpoint comes at most this often, and takes at most this share of the time. */
#define CHECKPOINT_INTERVAL_S 1.0
#define CHECKPOINT_SHARE 0.02

/* What PoCL takes to compile a kernel for one more local size. */
#define SIZE_COMPILE_S 0.07

typedef struct {
    char *reason;
    size_t kernel_items;
    unsigned launches; /* in this session */
    bool compiled;
} candidate_notes;

typedef struct {
    tuning *job;
    const space *space;
    search *search;
    hint_list hints;
    double *params;
    shape *ranges;
    candidate_notes *notes;

    /* The baseline runs before the search asks for it, since its output may be the reference. */
    size_t baseline;
    launch_outcome baseline_outcome;
    bool baseline_is_untold;

    double next_checkpoint_s;
} session;

static double elapsed_s(const session *s)
{
    return clock_now_s() - s->job->load.started_s;
}

static int describe_builds(session *s, error_text *error)
{
    const profile *p = s->space->profile;

    s->params = calloc(p->build_count * p->param_count + 1, sizeof *s->params);
    s->ranges = calloc(p->build_count, sizeof *s->ranges);
    s->notes = calloc(s->space->count, sizeof *s->notes);
    if (!s->params || !s->ranges || !s->notes)
        return error_no_memory(error);

    for (uint32_t build = 0; build < p->build_count; build++) {
        int64_t values[PROFILE_MAX_PARAMS];

        profile_param_values(values, p, build);
        for (size_t i = 0; i < p->param_count; i++)
            s->params[build * p->param_count + i] = (double)values[i];

        /* It can fail only for a build that the constraints exclude, which has no candidates. */
        if (!p->range_uses_local)
            profile_range(&s->ranges[build], p, (profile_point){s->space->size, build, SHAPE_AUTO},
                          NULL);
    }
    return 0;
}

static int open_search(session *s, error_text *error)
{
    const tuning *job = s->job;
    const profile *p = s->space->profile;
    unsigned compilers = worker_compilers(job->load.worker);

    search_space described = {
        .candidates = s->space->candidates,
        .candidate_count = s->space->count,
        .baseline = s->baseline,
        .build_count = p->build_count,
        .param_count = p->param_count,
        .params = s->params,
        .ranges = p->range_uses_local ? NULL : s->ranges,
        .device = job->load.device->info.kind,
        .preferred_items = job->load.limits.preferred_items,
        .compute_units = job->load.device->info.compute_units,
        .new_build_s = job->load.build_s,
        .new_size_s =
            (compilers ? SIZE_COMPILE_S : 0) + (p->defines_use_local ? job->load.build_s : 0),
        .parallel_compiles = compilers ? compilers : 1,
    };
    search_settings settings = {
        .effort = job->tuner->effort,
        .seed = job->tuner->seed,
        .time_limit_s = job->tuner->time_limit_s,
        .max_evaluations = job->tuner->max_evaluations,
        .hints = s->hints.positions,
        .hint_count = s->hints.count,
        .confirm_hints = job->request->hint_count > 0,
    };
    return search_open(&s->search, &described, &settings, error);
}

static int keep_notes(candidate_notes *notes, trial_status status, const char *reason,
                      size_t kernel_items, error_text *error)
{
    if (kernel_items)
        notes->kernel_items = kernel_items;
    if (status == TRIAL_OK || notes->reason)
        return 0;

    notes->reason = text_copy(reason);
    return notes->reason ? 0 : error_no_memory(error);
}

static int restore(session *s, const run *start, error_text *error)
{
    uint32_t *builds = calloc(start->build_count + 1, sizeof *builds);
    if (!builds)
        return error_no_memory(error);
    for (size_t i = 0; i < start->build_count; i++)
        builds[i] = record_find_build(s->space->profile, start->builds[i].params);

    size_t probe = space_padding_probe(s->space, s->job->load.baseline.build);
    int code = 0;
    for (const run_trial *trial = start->trials;
         trial < start->trials + start->trial_count && code == 0; trial++) {
        size_t at = space_find(
            s->space, (candidate){builds[trial->what.build], trial->what.mode, trial->what.local});

        /* What spoke against padding must be seen again to count. */
        bool doubts_padding = trial->what.mode == MODE_PADDED && trial->status != TRIAL_OK &&
                              (at == probe || trial->status == TRIAL_OUT_OF_BOUNDS);
        if (at == SPACE_NONE || doubts_padding)
            continue;

        code = keep_notes(&s->notes[at], trial->status, trial->reason,
                          start->builds[trial->what.build].kernel_items, error);
        if (code == 0)
            code = search_restore(s->search, at, trial->status,
                                  (sample_view){trial->samples_ns, trial->sample_count}, error);
    }
    free(builds);
    return code;
}

static int make_record(run *out, session *s, error_text *error)
{
    const tuning *job = s->job;
    search_result found;

    search_report(&found, s->search);
    int code = record_begin(out, &job->load, error);
    out->id = job->run_id;
    out->stop = found.stop;
    out->check = job->evidence.witness.outcome.check;
    out->effort = job->tuner->effort;
    out->drifted = found.drifted;
    out->busy = found.busy;

    for (const search_trial *trial = found.trials;
         trial < found.trials + found.trial_count && code == 0; trial++) {
        const candidate_notes *notes = &s->notes[trial->candidate];

        code = record_add(out, &job->load, s->space->candidates[trial->candidate], trial,
                          notes->reason, notes->kernel_items, error);
    }
    return code;
}

/* A failure to save is left for the last save to report, so that it does not end a long search. */
static void checkpoint(session *s)
{
    double start_s = elapsed_s(s);
    if (start_s < s->next_checkpoint_s || !s->job->evidence.witness.seen)
        return;

    run record;
    if (make_record(&record, s, NULL) == 0)
        history_save(&s->job->past, s->job->tuner->db, &record, NULL);
    run_clear(&record);

    s->next_checkpoint_s =
        elapsed_s(s) + fmax(CHECKPOINT_INTERVAL_S, (elapsed_s(s) - start_s) / CHECKPOINT_SHARE);
}

/* A race may show only now and then, so the launches numbered 1, 2, 4, 8 and so on are verified:
 * the contenders, which run most, are checked most. */
static int launch(launch_outcome *out, session *s, search_request ask, error_text *error)
{
    tuning *job = s->job;
    candidate_notes *notes = &s->notes[ask.candidate];
    unsigned number = ++notes->launches;
    launch_purpose purpose = number == 1             ? LAUNCH_FIRST
                             : number & (number - 1) ? LAUNCH_TIMED
                                                     : LAUNCH_VERIFIED;

    job->evaluated += number == 1;
    int code = evidence_launch(out, &job->evidence, &job->load, s->space->candidates[ask.candidate],
                               purpose, number == 1 ? ask.hopeless_ns : 0,
                               job->tuner->listener.note, error);
    if (code == 0)
        code = keep_notes(notes, out->status, out->reason.message, out->kernel_items, error);
    return code == 0 ? evidence_check_agreement(&job->evidence, &job->load, error) : code;
}

static int answer(session *s, search_request ask, error_text *error)
{
    launch_outcome outcome = s->baseline_outcome;
    int code = 0;

    if (ask.candidate == s->baseline && s->baseline_is_untold)
        s->baseline_is_untold = false;
    else if (s->notes[ask.candidate].reason)
        return 0;
    else
        code = launch(&outcome, s, ask, error);
    return code == 0 ? search_tell(s->search, ask.candidate, outcome.status, outcome.time_ns, error)
                     : code;
}

static void compile_ahead(session *s, const search_request *batch, size_t count)
{
    candidate fresh[SEARCH_MAX_BATCH];
    size_t fresh_count = 0;

    for (size_t i = 0; i < count; i++) {
        candidate_notes *notes = &s->notes[batch[i].candidate];

        if (!notes->compiled && notes->launches == 0)
            fresh[fresh_count++] = s->space->candidates[batch[i].candidate];
        notes->compiled = true;
    }
    worker_compile(s->job->load.worker, fresh, fresh_count);
}

static bool padding_failed(const session *s)
{
    return (s->space->modes & 1U << MODE_PADDED) &&
           evidence_against_padding(&s->job->evidence, &s->job->load);
}

static bool out_of_time(const session *s)
{
    return s->job->tuner->time_limit_s > 0 && elapsed_s(s) > s->job->tuner->time_limit_s;
}

static int run_batch(session *s, const search_request *batch, size_t count, error_text *error)
{
    const tuning *job = s->job;
    bool confirming = out_of_time(s); /* what is asked after the limit is needed for an answer */
    int code = 0;

    /* Until a size has worked, compiling ahead may only multiply a crash or a hang. */
    if (job->evidence.witness.seen)
        compile_ahead(s, batch, count);

    for (size_t i = 0; i < count && code == 0 && !padding_failed(s); i++) {
        if (i > 0 && !confirming && out_of_time(s))
            break;

        code = answer(s, batch[i], error);
        if (job->tuner->listener.progress)
            job->tuner->listener.progress(job->title, fmin(search_progress(s->search), 0.99),
                                          job->evaluated);
        if (code == 0 && !padding_failed(s))
            checkpoint(s);
    }
    return code;
}

/* The other cores compile the first hints while the baseline compiles. */
static int launch_baseline(session *s, error_text *error)
{
    search_request first[SEARCH_MAX_BATCH] = {{.candidate = s->baseline}};
    size_t count = 1;

    for (; count <= s->hints.count && count < 2 * worker_compilers(s->job->load.worker); count++)
        first[count].candidate = s->hints.positions[count - 1];
    compile_ahead(s, first, count);

    s->baseline_is_untold = true;
    return launch(&s->baseline_outcome, s, first[0], error);
}

static int explore(session *s, error_text *error)
{
    search_request batch[SEARCH_MAX_BATCH];
    int code = launch_baseline(s, error);

    while (code == 0 && !padding_failed(s)) {
        size_t count = search_next(s->search, batch, elapsed_s(s));
        if (count == 0)
            break;
        code = run_batch(s, batch, count, error);
    }
    return code;
}

static void session_clear(session *s)
{
    search_close(s->search);
    for (size_t i = 0; s->notes && i < s->space->count; i++)
        free(s->notes[i].reason);

    free(s->notes);
    free(s->ranges);
    free(s->params);
    free(s->hints.positions);
}

int session_run(run *out, tuning *job, const run *start, error_text *error)
{
    session s = {.job = job, .space = &job->load.space};

    *out = (run){0};
    s.baseline = space_find(s.space, job->load.baseline);
    s.next_checkpoint_s = elapsed_s(&s) + CHECKPOINT_INTERVAL_S;

    int code = describe_builds(&s, error);
    if (code == 0)
        code = hints_choose(&s.hints, &job->load, job->request, &job->past, error);
    if (code == 0)
        code = open_search(&s, error);
    if (code == 0 && start)
        code = restore(&s, start, error);
    if (code == 0)
        code = explore(&s, error);
    if (code == 0)
        code = make_record(out, &s, error);

    session_clear(&s);
    return code;
}
