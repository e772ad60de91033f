/* Reads earlier runs for answers, resumptions and leads, and saves new ones. */
#include "tune/history.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Another device counts as far away as a size that is 2^8 times larger. */
#define OTHER_DEVICE_REMOTENESS 8.0

typedef struct {
    history *found;
    const tune_request *request;
    const device_info *device;
} reading;

static void take(run *into, run *record)
{
    run_clear(into);
    *into = *record;
    *record = (run){0};
}

/* Keeps the nearest leads. */
static int add_lead(history *h, const char *params, shape local, double remoteness,
                    error_text *error)
{
    history_lead *slot = h->lead_count < HISTORY_MAX_LEADS ? &h->leads[h->lead_count] : NULL;

    for (history_lead *lead = h->leads; lead < h->leads + h->lead_count; lead++) {
        if (shape_equal(lead->local, local) && strcmp(lead->params, params) == 0)
            return 0;
        if (h->lead_count == HISTORY_MAX_LEADS &&
            lead->remoteness > (slot ? slot->remoteness : remoteness))
            slot = lead;
    }
    if (!slot)
        return 0;

    char *copy = text_copy(params);
    if (!copy)
        return error_no_memory(error);

    h->lead_count += slot == h->leads + h->lead_count;
    free(slot->params);
    *slot = (history_lead){copy, local, remoteness};
    return 0;
}

static int visit_current(run *record, void *context, error_text *error)
{
    const reading *r = context;
    const profile *p = r->request->profile;
    bool same_device = identity_equal(record->device.model, r->device->model);
    const run_trial *winner = run_winner(record, MODES_ALL);
    int code = 0;

    double growth = (double)shape_volume(record->size) / (double)shape_volume(r->request->size);
    if (winner && winner->what.mode != MODE_AUTO)
        code = add_lead(r->found, record->builds[winner->what.build].params, winner->what.local,
                        fabs(log2(growth)) + (same_device ? 0 : OTHER_DEVICE_REMOTENESS), error);

    if (same_device && shape_equal(record->size, r->request->size) &&
        strcmp(record->name, p->name) == 0 && strcmp(record->constants, p->constants_json) == 0)
        take(&r->found->current, record);
    return code;
}

static int visit_unfinished(run *record, void *context, error_text *error)
{
    history *h = context;

    (void)error;
    if (record->stop == STOP_UNFINISHED && record->time_us > h->current.time_us &&
        record->time_us > h->unfinished.time_us)
        take(&h->unfinished, record);
    return 0;
}

static identity with_text(identity base, const char *text)
{
    return identity_extend(base, text, strlen(text));
}

static void set_fingerprints(history *h, const tuner *t, const tune_request *request,
                             const device_info *device)
{
    const device_list *devices = worker_devices(t->worker);
    identity id = with_text(request->profile->fingerprint, WGTUNE_VERSION);

    id = with_text(with_text(id, device->model.hex), device->driver);
    id = with_text(id, shape_text(request->size).chars);
    if (t->reference_device != DEVICE_NONE)
        id = with_text(id, devices->items[t->reference_device].info.model.hex);

    double limits[] = {t->time_limit_s, (double)t->max_evaluations};
    h->fingerprint = id;
    h->cut_fingerprint = identity_extend(id, limits, sizeof limits);
}

int history_read(history *out, const tuner *t, const tune_request *request, error_text *error)
{
    reading context = {out, request, &worker_devices(t->worker)->items[request->device].info};

    *out = (history){0};
    set_fingerprints(out, t, request, context.device);

    run_filter same_kernel = {.kernel = request->profile->kernel, .current_only = true};
    int code = store_each_run(t->db, &same_kernel, visit_current, &context, error);
    if (code != 0)
        return code;
    return store_each_run(t->db, &(run_filter){.fingerprint = out->fingerprint}, visit_unfinished,
                          out, error);
}

void history_clear(history *h)
{
    run_clear(&h->current);
    run_clear(&h->unfinished);
    for (size_t i = 0; i < h->lead_count; i++)
        free(h->leads[i].params);
}

static bool current_matches(const history *h)
{
    return identity_equal(h->current.fingerprint, h->fingerprint) ||
           identity_equal(h->current.fingerprint, h->cut_fingerprint);
}

bool history_answers(const history *h, const tuner *t)
{
    return !t->force && !h->unfinished.trial_count && current_matches(h) &&
           h->current.effort >= t->effort;
}

const run *history_start(const history *h, const tuner *t)
{
    if (t->force)
        return NULL;
    if (h->unfinished.trial_count)
        return &h->unfinished;
    return current_matches(h) ? &h->current : NULL;
}

/* Later than the runs that it replaces, even if another machine's clock wrote those. */
static int64_t time_after(const history *h)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);

    int64_t now_us = now.tv_sec * INT64_C(1000000) + now.tv_nsec / 1000;
    return now_us > h->current.time_us ? now_us : h->current.time_us + 1;
}

int history_save(const history *h, store *db, run *record, error_text *error)
{
    bool was_cut = record->stop == STOP_TIME_LIMIT || record->stop == STOP_EVALUATION_LIMIT;

    record->fingerprint = was_cut ? h->cut_fingerprint : h->fingerprint;
    record->time_us = time_after(h);

    int code = store_begin(db, error);
    if (code != 0)
        return code;

    /* Ctrl-C waits for the commit, so that it loses no finished result. */
    sigset_t endings;
    sigset_t before;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    sigprocmask(SIG_BLOCK, &endings, &before);

    code = store_save_run(NULL, db, record, error);
    if (code == 0 && h->unfinished.trial_count)
        code = store_discard_run(db, h->unfinished.id, error);
    if (code == 0)
        code = store_commit(db, error);

    sigprocmask(SIG_SETMASK, &before, NULL);
    return code;
}
