/* Turns a command's arguments into a workload. */
#include "cli/subject.h"

int subject_sizes(const shape **out, size_t *count, const arguments *args, const profile *p,
                  const device_entry *device, error_text *error)
{
    *out = args->sizes;
    *count = args->size_count;
    if (args->size_count > 0 || args->size_range_count > 0)
        return 0;

    *count = profile_sizes(out, p, device->info.kind);
    if (*count == 0)
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "%s has no \"sizes\" for this device; give --size", p->path);
    return 0;
}

bool subject_trusts_device(const arguments *args)
{
    return args->reference_device && text_is(args->reference_device, "none");
}

int subject_reference_device(size_t *out, const arguments *args, const device_list *devices,
                             error_text *error)
{
    *out = DEVICE_NONE;
    if (!args->reference_device || subject_trusts_device(args))
        return 0;
    return devices_choose_one(out, devices, args->reference_device, error);
}

static int choose_job(worker_job *job, const subject *s, const arguments *args, error_text *error)
{
    const device_list *devices = worker_devices(s->worker);
    const shape *sizes;
    size_t count;

    int code = devices_choose_one(&job->device, devices, args->device, error);
    if (code == 0)
        code = subject_reference_device(&job->reference_device, args, devices, error);
    if (code == 0)
        code = subject_sizes(&sizes, &count, args, s->profile, &devices->items[job->device], error);
    if (code == 0)
        job->size = sizes[0];
    return code;
}

int subject_open(subject *out, const arguments *args, bool will_launch, error_text *error)
{
    *out = (subject){0};
    if (args->size_count > 1)
        return error_set(error, WGTUNE_ERROR_INPUT, "this command takes one --size at a time");

    int code =
        profile_load(&out->profile, args->operands[0], args->settings, args->setting_count, error);
    if (code == 0)
        code = worker_open(&out->worker, args->launch_timeout_s, error);

    worker_job job = {
        .profile = out->profile, .reference_device = DEVICE_NONE, .will_launch = will_launch};
    if (code == 0)
        code = choose_job(&job, out, args, error);
    if (code == 0)
        code = workload_open(&out->load, out->worker, job, say_text, error);

    out->load.trusts_device = subject_trusts_device(args);
    return code;
}

void subject_close(subject *s)
{
    if (s->load.worker)
        workload_close(&s->load);
    worker_close(s->worker);
    profile_free(s->profile);
}
