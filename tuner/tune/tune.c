/* From a request to a stored run: the store's answer if it has one, and else a live search. */
#include "tune/tune.h"

#include "tune/record.h"
#include "tune/session.h"

#include <stdlib.h>
#include <sys/random.h>

/* A side has useful divisors if it is a multiple of this, or so short that one group spans it. */
enum { HANDY_FACTOR = 8, SHORT_SIDE = 64, SWAPPED_SAMPLES = 3 };

static void tell(const tuning *job, const error_text *text)
{
    if (job->tuner->listener.note)
        job->tuner->listener.note(text->message);
}

/* Split launches cost builds to find and launches to run, so they are tried where divisors fail. */
static unsigned modes_to_try(const tuning *job)
{
    shape range = {0};
    bool awkward = job->request->try_splits;

    profile_range(&range, job->request->profile, plan_point(job->request->size, job->load.baseline),
                  NULL);
    for (unsigned d = 0; d < range.dims; d++)
        awkward |= range.side[d] > SHORT_SIDE && range.side[d] % HANDY_FACTOR != 0;
    return awkward ? MODES_ALL : MODES_SINGLE;
}

static int list_candidates(tuning *job, unsigned modes, error_text *error)
{
    int code = workload_list(&job->load, modes, error);

    if (code == 0 && workload_keep_within_default(&job->load)) {
        error_text text;

        error_write(&text,
                    "%s: the kernel has a fixed local array, so only sizes within its "
                    "\"default_local\" are tried; "
                    "\"constraints\" on the local size allow others",
                    job->title);
        tell(job, &text);
    }
    return code;
}

static int search_without_padding(run *record, tuning *job, const sighting *proof,
                                  error_text *error)
{
    error_text text;
    error_write(&text, "%s: \"padding\" is true, but with %s padded, %s; tuning without padding",
                job->title, shape_text(proof->what.local).chars, proof->outcome.reason.message);
    tell(job, &text);

    run so_far = *record;
    *record = (run){0};
    int code = list_candidates(job, modes_to_try(job) & ~(1U << MODE_PADDED), error);
    if (code == 0)
        code = session_run(record, job, &so_far, error);
    run_clear(&so_far);

    if (code != 0 || space_find(&job->load.space, proof->what) != SPACE_NONE)
        return code;
    return record_add(record, &job->load, proof->what,
                      &(search_trial){.status = proof->outcome.status},
                      proof->outcome.reason.message, 0, error);
}

static bool has_trial(const run *record, uint32_t build, shape local)
{
    for (size_t i = 0; i < record->trial_count; i++)
        if (record->trials[i].what.build == build &&
            shape_equal(record->trials[i].what.local, local))
            return true;
    return false;
}

/* Reports say what swapping the winner's axes costs. */
static int measure_swapped(run *record, tuning *job, const run_trial *winner, error_text *error)
{
    const tuner *t = job->tuner;
    shape swapped = {2, {winner->what.local.side[1], winner->what.local.side[0]}};
    if (winner->what.local.dims != 2 || t->effort == EFFORT_QUICK || t->time_limit_s > 0 ||
        t->max_evaluations > 0 || has_trial(record, winner->what.build, swapped))
        return 0;

    candidate c;
    uint32_t build =
        record_find_build(job->request->profile, record->builds[winner->what.build].params);
    if (space_single(&c, &job->load.space, build, swapped, NULL) != 0 ||
        space_find(&job->load.space, c) == SPACE_NONE)
        return 0;

    uint64_t times_ns[SWAPPED_SAMPLES];
    launch_outcome outcome = {0};
    int code = 0;
    for (size_t i = 0; i < SWAPPED_SAMPLES && code == 0 && outcome.status == TRIAL_OK; i++) {
        code = evidence_launch(&outcome, &job->evidence, &job->load, c,
                               i ? LAUNCH_TIMED : LAUNCH_FIRST, 0, NULL, error);
        times_ns[i] = outcome.time_ns;
    }

    search_trial found = {.status = outcome.status, .samples = {times_ns, SWAPPED_SAMPLES}};
    return code == 0 ? record_add(record, &job->load, c, &found, outcome.reason.message, 0, error)
                     : code;
}

/* A limit may end a search before the sizes at which a size-dependent kernel gives itself away. */
static int check_agreement(const run *record, tuning *job, error_text *error)
{
    workload *load = &job->load;
    unsigned dims = profile_range_dims(job->request->profile, job->request->size);
    int code = 0;

    for (size_t i = 0;
         i < CUSTOMARY_COUNT && code == 0 && !evidence_is_settled(&job->evidence, load); i++) {
        size_t at = space_nearest(&load->space, job->evidence.witness.what.build,
                                  space_customary(dims, i), MODES_UNPADDED);
        launch_outcome outcome;

        if (at != SPACE_NONE && !has_trial(record, 0, load->space.candidates[at].local))
            code = evidence_launch(&outcome, &job->evidence, load, load->space.candidates[at],
                                   LAUNCH_FIRST, 1, NULL, error);
    }

    if (code == 0)
        code = evidence_check_agreement(&job->evidence, load, error);
    return code == 0 ? evidence_check_builds(&job->evidence, load, job->tuner->listener.note, error)
                     : code;
}

static int search_workload(run *record, tuning *job, error_text *error)
{
    const run *start = history_start(&job->past, job->tuner);
    if (start == &job->past.unfinished) {
        error_text text;

        error_write(&text, "%s: resuming an interrupted search, with %zu sizes measured",
                    job->title, start->trial_count);
        tell(job, &text);
    }

    int code = list_candidates(job, modes_to_try(job), error);
    if (code == 0)
        code = session_run(record, job, start, error);

    const sighting *proof = evidence_against_padding(&job->evidence, &job->load);
    if (code == 0 && proof)
        code = search_without_padding(record, job, proof, error);
    if (code != 0)
        return code;

    const run_trial *winner = run_winner(record, MODES_SINGLE);
    if (!winner)
        return evidence_explain_failure(&job->evidence, error);

    if (record->bytes_moved)
        record->copy_bytes_per_s = worker_copy_bytes_per_s(job->load.worker);
    code = measure_swapped(record, job, winner, error);
    return code == 0 ? check_agreement(record, job, error) : code;
}

/* Leaves no answer of a search that found the kernel wrong. The failed run that it stores takes
 * back an earlier answer, and forbids estimates. */
static void withdraw(tuning *job)
{
    store *db = job->tuner->db;
    run failed = {0};

    store_discard_run(db, job->run_id, NULL);
    if (job->past.unfinished.trial_count)
        store_discard_run(db, job->past.unfinished.id, NULL);

    if (job->evidence.any_wrong && record_begin(&failed, &job->load, NULL) == 0) {
        failed.id = job->run_id;
        failed.stop = STOP_FAILED;
        history_save(&job->past, db, &failed, NULL);
    }
    run_clear(&failed);
}

static int measure(run *out, tuning *job, error_text *error)
{
    const tuner *t = job->tuner;
    const tune_request *request = job->request;
    worker_job work = {request->profile, request->size, request->device, t->reference_device,
                       .will_launch = true};

    int code = workload_open(&job->load, t->worker, work, t->listener.note, error);
    job->load.trusts_device = t->trusts_device;
    if (code == WGTUNE_ERROR_RESULT)
        code = WGTUNE_ERROR_INPUT;
    if (code == 0)
        code = search_workload(out, job, error);
    if (code == 0)
        code = history_save(&job->past, t->db, out, error);

    if (code == WGTUNE_ERROR_RESULT) {
        error_prepend(error, "nothing is stored for %s on %s: ", job->title,
                      job->load.device->info.name);
        withdraw(job);
    }
    workload_close(&job->load);
    return code;
}

static int measure_with_progress(run *out, tuning *job, error_text *error)
{
    const tune_listener *listener = &job->tuner->listener;
    unsigned char seed[IDENTITY_DIGITS];

    job->title =
        text_format("%s %s", job->request->profile->name, shape_text(job->request->size).chars);
    if (!job->title || getrandom(seed, sizeof seed, 0) != sizeof seed)
        return error_no_memory(error);
    job->run_id = identity_of_bytes(seed, sizeof seed);

    if (listener->progress)
        listener->progress(job->title, 0, 0);
    int code = measure(out, job, error);
    if (listener->progress)
        listener->progress(job->title, 1, job->evaluated);
    return code;
}

int tune_workload(run *out, bool *measured, const tuner *t, const tune_request *request,
                  error_text *error)
{
    tuning job = {.tuner = t, .request = request};

    *out = (run){0};
    int code = history_read(&job.past, t, request, error);
    *measured = request->hint_count > 0 || !history_answers(&job.past, t);

    if (code == 0 && *measured) {
        code = measure_with_progress(out, &job, error);
    } else if (code == 0) {
        *out = job.past.current;
        job.past.current = (run){0};
    }

    if (code != 0)
        run_clear(out);
    history_clear(&job.past);
    free(job.title);
    return code;
}
