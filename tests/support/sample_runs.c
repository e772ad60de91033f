/* Made-up runs. Benchmarks use them too, so a failure aborts rather than calling on cmocka. */
#include "tests/support/sample_runs.h"

#include "core/array.h"
#include "db/store.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_COUNT = 9 };

static void *must(void *allocated)
{
    if (!allocated)
        abort();
    return allocated;
}

shape sample_shape(const char *text)
{
    shape parsed;

    if (shape_parse_local(&parsed, text, NULL) < 0)
        abort();
    return parsed;
}

identity sample_identity(const char *text)
{
    return identity_of_bytes(text, strlen(text));
}

device_info sample_device(const char *name)
{
    device_info device = {
        .model = sample_identity(name),
        .vendor = "Sample Vendor",
        .driver = "1.0",
        .kind = DEVICE_GPU,
        .compute_units = 16,
        .max_items = 1024,
        .max_sides = {3, {1024, 1024, 64}},
        .local_bytes = 49152,
    };

    snprintf(device.name, sizeof device.name, "%s", name);
    return device;
}

uint32_t sample_add_build(run *record, const char *params, const char *defines)
{
    run_build *build = must(array_append(record->builds, record->build_count));

    build->id =
        *defines ? identity_extend(record->kernel, defines, strlen(defines)) : record->kernel;
    build->params = must(text_copy(params));
    build->defines = must(text_copy(defines));
    build->kernel_items = record->device.max_items;
    return (uint32_t)record->build_count - 1;
}

run sample_run_empty(const char *name, const char *size, int64_t time_us)
{
    run record = {
        .time_us = time_us,
        .stop = STOP_CONVERGED,
        .device = sample_device("Sample GPU"),
        .name = must(text_copy(name)),
        .constants = must(text_copy("{}")),
        .size = sample_shape(size),
        .function = must(text_copy("run")),
        .options = must(text_copy("")),
        .kernel = sample_identity(name),
        .check = CHECK_VERIFIED,
        .effort = EFFORT_NORMAL,
        .legal_count = 66,
        .preferred_items = 32,
    };

    record.fingerprint = identity_extend(record.kernel, size, strlen(size));
    record.id = identity_extend(record.fingerprint, &time_us, sizeof time_us);
    sample_add_build(&record, "{}", "");
    return record;
}

static run_trial *add_candidate(run *record, const char *local, launch_mode mode)
{
    run_trial *trial = must(array_append(record->trials, record->trial_count));

    trial->what = (candidate){.mode = mode, .local = sample_shape(local)};
    trial->range = record->size;
    trial->baseline = mode == MODE_AUTO;
    return trial;
}

run_trial *sample_add_trial(run *record, const char *local, launch_mode mode, uint64_t median_ns,
                            unsigned rank)
{
    run_trial *trial = add_candidate(record, local, mode);
    uint64_t step_ns = median_ns / 400;

    trial->samples_ns = must(calloc(SAMPLE_COUNT, sizeof *trial->samples_ns));
    for (size_t i = 0; i < SAMPLE_COUNT; i++)
        trial->samples_ns[i] = median_ns - 4 * step_ns + (i * 4 % SAMPLE_COUNT) * step_ns;

    trial->sample_count = SAMPLE_COUNT;
    trial->fresh_count = SAMPLE_COUNT;
    trial->time = (time_estimate){median_ns, median_ns - 3 * step_ns, median_ns + 3 * step_ns};
    trial->rank = rank;
    return trial;
}

run_trial *sample_add_rejection(run *record, const char *local, launch_mode mode,
                                trial_status status, const char *reason)
{
    run_trial *trial = add_candidate(record, local, mode);

    trial->status = status;
    trial->reason = must(text_copy(reason));
    return trial;
}

static launch_mode mode_for(const run *record, const char *local)
{
    return shape_divides(sample_shape(local), record->size) ? MODE_EXACT : MODE_PADDED;
}

run sample_run(const char *name, const char *size, int64_t time_us)
{
    static const char *const locals[SHAPE_MAX_DIMS][4] = {
        {"256", "128", "16", "2"},
        {"4x64", "4x32", "64x4", "2x2"},
        {"4x4x16", "4x4x8", "16x4x4", "2x2x2"},
    };
    run record = sample_run_empty(name, size, time_us);
    const char *const *local = locals[record.size.dims - 1];

    sample_add_trial(&record, "auto", MODE_AUTO, 400000, 2);
    sample_add_trial(&record, local[0], mode_for(&record, local[0]), 100000, 1);
    sample_add_trial(&record, local[1], mode_for(&record, local[1]), 100400, 0)->tied = true;
    sample_add_trial(&record, local[2], mode_for(&record, local[2]), 300000, 0)->fresh_count = 0;
    sample_add_rejection(&record, local[3], mode_for(&record, local[3]), TRIAL_WRONG_OUTPUT,
                         "out[3] is 0; expected 1");
    return record;
}

void sample_save(const char *path, run *record)
{
    store *db = NULL;
    error_text error;

    if (store_open(&db, path, STORE_WRITE, &error) < 0 ||
        store_save_run(NULL, db, record, &error) < 0) {
        fprintf(stderr, "%s\n", error.message);
        abort();
    }

    store_close(db);
    run_clear(record);
}
