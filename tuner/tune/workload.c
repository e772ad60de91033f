/* Sets a workload up, and chooses its baseline. */
#include "tune/workload.h"

#include "measure/clock.h"
#include "tune/turn.h"

enum { MAX_BASELINE_BUILDS = 6 };

bool workload_has_reference(const workload *load)
{
    return load->job.profile->reference != REFERENCE_NONE ||
           load->job.reference_device != DEVICE_NONE;
}

/* Makes `local` the baseline if it is allowed. */
static int try_baseline(bool *found, error_text *reason, workload *load, uint32_t build,
                        shape local, error_text *error)
{
    candidate c;

    *found = false;
    int code = space_single(&c, &load->space, build, local, error);
    if (code == 0)
        code = space_allows(found, reason, &load->space, c, &load->limits, error);
    if (*found)
        load->baseline = c;
    return code;
}

/* The driver's choice where that can be launched, and else the legal size nearest to 16x16. The
 * driver ignores constraints, so if they exclude a size, only a reference can vouch for its choice.
 */
static int try_plain_baseline(bool *found, error_text *reason, workload *load, uint32_t build,
                              error_text *error)
{
    int code = try_baseline(found, reason, load, build, SHAPE_AUTO, error);
    if (code != 0 || (*found && workload_has_reference(load)))
        return code;

    space *s = &load->space;
    code = space_add_build(s, build, &load->limits, false, error);
    if (code != 0 || (*found && !s->constrained)) {
        space_clear(s);
        return code;
    }

    size_t nearest = space_nearest(
        s, build, space_customary(profile_range_dims(s->profile, s->size), 0), MODES_SINGLE);
    *found = s->candidates && nearest != SPACE_NONE;
    if (*found)
        load->baseline = s->candidates[nearest];
    space_clear(s);
    return code;
}

/* Takes the first of these builds that allows `given` or, if that is auto, a plain baseline. */
static int find_baseline(bool *found, error_text *reason, workload *load, uint32_t from, size_t to,
                         shape given, error_text *error)
{
    int code = 0;

    *found = false;
    for (uint32_t build = from; build < to && code == 0 && !*found; build++) {
        error_text *first_reason = build == from ? reason : NULL;

        code = shape_is_auto(given) ? try_plain_baseline(found, first_reason, load, build, error)
                                    : try_baseline(found, first_reason, load, build, given, error);
    }
    return code;
}

static int choose_baseline(workload *load, uint32_t from, size_t to, error_text *error)
{
    const profile *p = load->job.profile;
    shape required = load->limits.required;
    shape given = required.dims ? shape_of(profile_range_dims(p, load->job.size), required.side)
                                : p->default_local;
    bool found;
    error_text reason = {""};

    int code = find_baseline(&found, &reason, load, from, to, given, error);
    load->baseline_is_given = found && !shape_is_auto(given);
    if (code != 0 || found)
        return code;

    /* Only a reference can tell whether another size is as right as the given one. */
    if (given.dims && !required.dims && (workload_has_reference(load) || !load->job.will_launch))
        code = find_baseline(&found, &reason, load, from, to, SHAPE_AUTO, error);
    if (code != 0 || found)
        return code;

    return error_set(error, WGTUNE_ERROR_INPUT, "%s at %s cannot run with %s %s: %s", p->path,
                     shape_text(load->job.size).chars,
                     required.dims ? "its required size"
                     : given.dims  ? "its \"default_local\""
                                   : "any size, nor with",
                     shape_text(given).chars, reason.message);
}

/* Builds the baseline, whose size the kernel's own limits may then change. */
static int try_build(workload *load, error_text *error)
{
    double start_s = clock_now_s();
    int code = worker_limits(&load->limits, load->worker, load->baseline, error);
    load->build_s = clock_now_s() - start_s;
    if (code != 0)
        return code;

    /* These follow the local size where it is compiled in, so each launch checks its own. */
    if (load->job.profile->defines_use_local) {
        load->limits.required = SHAPE_AUTO;
        load->limits.local_bytes = 0;
    }
    return choose_baseline(load, load->baseline.build, load->baseline.build + 1, error);
}

/* A build that this device cannot run gives way to the next. If none can, the first says why. */
static int build_baseline(workload *load, error_text *error)
{
    int code = try_build(load, error);

    for (int tries = 1; code != 0 && tries < MAX_BASELINE_BUILDS; tries++) {
        load->limits = device_limits(&load->device->info);
        if (choose_baseline(load, load->baseline.build + 1, load->job.profile->build_count, NULL) !=
            0)
            break;
        if (try_build(load, NULL) == 0)
            code = 0;
    }

    worker_set_first(load->worker, load->baseline);
    return code;
}

int workload_open(workload *out, worker *w, worker_job job, void (*note)(const char *text),
                  error_text *error)
{
    const profile *p = job.profile;
    const device_entry *device = &worker_devices(w)->items[job.device];

    *out = (workload){.worker = w,
                      .job = job,
                      .device = device,
                      .turn = TURN_NONE,
                      .limits = device_limits(&device->info)};
    out->space = (space){
        .profile = p, .size = job.size, .modes = p->padding ? MODES_SINGLE : MODES_UNPADDED};

    /* A device cannot vouch for itself. */
    if (job.reference_device != DEVICE_NONE &&
        identity_equal(worker_devices(w)->items[job.reference_device].info.model,
                       device->info.model))
        out->job.reference_device = DEVICE_NONE;

    int code = choose_baseline(out, 0, p->build_count, error);
    if (code != 0)
        return code;

    out->job.first = out->baseline;
    if (job.will_launch)
        out->turn = turn_take(device, note);
    out->started_s = clock_now_s();
    code = worker_begin(w, &out->job, error);

    return code == 0 ? build_baseline(out, error) : code;
}

void workload_close(workload *load)
{
    space_clear(&load->space);
    turn_end(load->turn);
}

/* Building takes long, so other builds are held to the device's limits until they are launched,
 * unless the kernel requires a size, which may differ for each. */
static int limits_of(launch_limits *out, bool *usable, workload *load, uint32_t build,
                     error_text *error)
{
    *usable = true;
    *out = build == load->baseline.build ? load->limits : device_limits(&load->device->info);
    if (build == load->baseline.build || !load->limits.required.dims)
        return 0;

    candidate c = {build, MODE_AUTO, SHAPE_AUTO};
    int code = profile_allows(usable, load->job.profile, plan_point(load->job.size, c), error);
    if (code == 0 && *usable)
        code = worker_limits(out, load->worker, c, error);

    *usable &= code == 0;
    return code == WGTUNE_ERROR_RESULT ? 0 : code;
}

int workload_list(workload *load, unsigned modes, error_text *error)
{
    const profile *p = load->job.profile;
    space *s = &load->space;
    int code = 0;

    space_clear(s);
    s->modes = p->padding ? modes : modes & ~(1U << MODE_PADDED);
    if (modes & 1U << MODE_SPLIT) {
        bool can_split = false;

        if (!plan_needs_local(p))
            code = worker_can_split(&can_split, load->worker, load->baseline, error);
        if (!can_split)
            s->modes &= ~(1U << MODE_SPLIT);
    }

    for (uint32_t build = 0; build < p->build_count && code == 0; build++) {
        launch_limits limits;
        bool usable;

        code = limits_of(&limits, &usable, load, build, error);
        if (code == 0 && usable)
            code = space_add_build(s, build, &limits, load->baseline.mode == MODE_AUTO, error);
    }
    return code == 0 ? space_insert(s, load->baseline, error) : code;
}

bool workload_keep_within_default(workload *load)
{
    const profile *p = load->job.profile;
    space *s = &load->space;
    size_t listed = s->count;

    if (shape_is_auto(p->default_local) ||
        load->limits.local_bytes <= LAUNCH_NEGLIGIBLE_LOCAL_BYTES || load->limits.required.dims ||
        s->constrained)
        return false;

    s->count = 0;
    for (size_t i = 0; i < listed; i++)
        if (shape_fits(s->candidates[i].local, p->default_local))
            s->candidates[s->count++] = s->candidates[i];

    /* The baseline is another size where the default cannot run; there is room to put it back. */
    if (s->count < listed)
        space_insert(s, load->baseline, NULL);
    return s->count < listed;
}
