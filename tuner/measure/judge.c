/* Verification. The device first looks for contents that equal trusted ones to the bit; only others
 * are read back and matched on the host, and are trusted from then on if they pass. */
#include "measure/judge.h"

#include "measure/match.h"

/* One step for one storage, whose contents lie in `contents`. */
typedef int judge_step(launch_outcome *out, rig *r, size_t arg, region contents, error_text *error);

static int checked(cl_int status, error_text *error)
{
    return opencl_check(status, "check the output", error);
}

/* Takes the step for each storage, until one rejects the launch. */
static int each_storage(launch_outcome *out, rig *r, judge_step *step, error_text *error)
{
    int code = 0;

    for (size_t i = 0; i < r->data->profile->arg_count && code == 0 && out->status == TRIAL_OK;
         i++) {
        region contents;
        if (!r->storages[i].whole)
            continue;

        code = checked(storage_contents(&contents, &r->storages[i], r->context), error);
        if (code == 0)
            code = step(out, r, i, contents, error);
    }
    return code;
}

static int check_bands(launch_outcome *out, rig *r, error_text *error)
{
    const profile *p = r->data->profile;

    for (size_t i = 0; i < p->arg_count && out->status == TRIAL_OK; i++) {
        band_state state;

        int code = checked(storage_check_bands(&state, &r->storages[i], r->context), error);
        if (code != 0)
            return code;
        if (state != BANDS_INTACT)
            outcome_reject(out, TRIAL_OUT_OF_BOUNDS, "the kernel wrote %s of \"%s\"",
                           state == BANDS_HIT_AFTER ? "past the end" : "before the start",
                           p->args[i].name);
    }
    return 0;
}

/* Learns whether launches change the storage, and so whether it needs restoring. */
static int note_use(bool *unchanged, rig *r, size_t arg, region contents, error_text *error)
{
    storage *s = &r->storages[arg];
    cl_int status =
        regions_equal(unchanged, r->context, contents, (region){s->initial, 0}, s->size_bytes);

    s->use = *unchanged && s->use != USE_WRITTEN ? USE_READ : USE_WRITTEN;
    s->dirty = !*unchanged;
    return checked(status, error);
}

static int match_on_host(launch_outcome *out, rig *r, size_t arg, region contents,
                         match_strictness strictness, error_text *error)
{
    const arg_data *data = &r->data->args[arg];
    size_t size_bytes = r->storages[arg].size_bytes;
    const void *mapped;

    int code = checked(region_map(&mapped, r->context, contents, size_bytes), error);
    if (code != 0)
        return code;

    /* A rough check asks a trusted device about the expectation, so the roles are swapped. */
    host_array found = {(void *)mapped, size_bytes};
    host_array kept = data->expected.data ? data->expected : data->initial;
    bool swap = strictness == MATCH_ROUGHLY;
    if (!match_contents(&out->reason, &r->data->profile->args[arg], swap ? kept : found,
                        swap ? found : kept, strictness))
        out->status = TRIAL_WRONG_OUTPUT;
    region_unmap(r->context, contents, mapped);
    return 0;
}

static int equals_trusted(bool *out, rig *r, size_t arg, region contents, error_text *error)
{
    storage *s = &r->storages[arg];
    host_array expected = r->data->args[arg].expected;

    *out = false;
    if (!expected.data)
        return note_use(out, r, arg, contents, error);

    cl_int status = CL_SUCCESS;
    s->use = USE_WRITTEN;
    if (!s->trusted && expected.size_bytes == s->size_bytes)
        status = storage_trust_array(s, r->context, expected);
    if (s->trusted && status == CL_SUCCESS)
        status = regions_equal(out, r->context, contents, (region){s->trusted, 0}, s->size_bytes);
    return checked(status, error);
}

static int check_contents(launch_outcome *out, rig *r, size_t arg, region contents,
                          error_text *error)
{
    if (r->data->args[arg].basis == EXPECT_UNKNOWN ||
        r->data->profile->args[arg].compare == COMPARE_IGNORE)
        return 0;

    bool equal;
    int code = equals_trusted(&equal, r, arg, contents, error);
    if (code != 0 || equal)
        return code;

    code = match_on_host(out, r, arg, contents, MATCH_CLOSELY, error);
    if (code != 0 || out->status != TRIAL_OK)
        return code;
    return checked(storage_trust_contents(&r->storages[arg], r->context), error);
}

static int keep_contents(rig *r, size_t arg, region contents, expectation basis, error_text *error)
{
    arg_data *data = &r->data->args[arg];
    if (data->basis != EXPECT_UNKNOWN)
        return 0;

    bool unchanged;
    int code = note_use(&unchanged, r, arg, contents, error);
    data->basis = basis;
    if (code != 0 || unchanged)
        return code;

    const void *mapped;
    code = checked(region_map(&mapped, r->context, contents, data->initial.size_bytes), error);
    if (code == 0)
        code = job_data_expect(data, mapped, basis, error);
    region_unmap(r->context, contents, mapped);
    return code;
}

static int adopt_contents(launch_outcome *out, rig *r, size_t arg, region contents,
                          error_text *error)
{
    (void)out;
    return keep_contents(r, arg, contents, EXPECT_ADOPTED, error);
}

static int take_contents(launch_outcome *out, rig *r, size_t arg, region contents,
                         error_text *error)
{
    (void)out;
    return keep_contents(r, arg, contents, EXPECT_REFERENCE, error);
}

static int check_roughly(launch_outcome *out, rig *r, size_t arg, region contents,
                         error_text *error)
{
    return match_on_host(out, r, arg, contents, MATCH_ROUGHLY, error);
}

/* Says what the expectations rest on. A launch that changes nothing cannot be the one to match. */
static void grade(launch_outcome *out, rig *r)
{
    const profile *p = r->data->profile;
    bool has_reference = false;
    bool has_adopted = false;
    bool writes = false;

    for (size_t i = 0; i < p->arg_count; i++) {
        const arg_data *data = &r->data->args[i];

        has_reference |= data->basis == EXPECT_REFERENCE;
        has_adopted |= data->basis == EXPECT_ADOPTED && data->expected.data &&
                       p->args[i].compare != COMPARE_IGNORE;
        writes |= data->expected.data != NULL;
    }

    out->check = has_reference && !has_adopted ? CHECK_VERIFIED : CHECK_CONSISTENT;
    if (has_reference || writes || out->status != TRIAL_OK)
        return;

    outcome_reject(out, TRIAL_WRONG_OUTPUT,
                   "the launch changed no buffer, so there is no output to check");
    for (size_t i = 0; i < p->arg_count; i++)
        r->data->args[i].basis = EXPECT_UNKNOWN;
}

void judge_suspect_byte_stores(error_text *reason, const rig *r)
{
    const profile *p = r->data->profile;
    bool writes_small_values = false;

    for (size_t i = 0; i < p->arg_count; i++)
        writes_small_values |= p->args[i].kind == ARG_BUFFER && r->data->args[i].expected.data &&
                               element_bytes(p->args[i].element) < sizeof(cl_uint);

    if (writes_small_values && !r->context->device->has_byte_stores) {
        error_text difference = *reason;

        error_write(reason,
                    "%s; the device lacks cl_khr_byte_addressable_store, so it cannot store "
                    "values of under 32 bits",
                    difference.message);
    }
}

int judge_launch(launch_outcome *out, rig *r, error_text *error)
{
    int code = check_bands(out, r, error);
    if (code == 0)
        code = each_storage(out, r, check_contents, error);
    if (code == 0)
        code = each_storage(out, r, adopt_contents, error);
    if (code != 0)
        return code;

    grade(out, r);
    if (out->status == TRIAL_WRONG_OUTPUT)
        judge_suspect_byte_stores(&out->reason, r);
    if (out->status != TRIAL_OK)
        rig_soil(r);
    return 0;
}

int judge_take_reference(launch_outcome *out, rig *r, error_text *error)
{
    int code = check_bands(out, r, error);

    return code == 0 ? each_storage(out, r, take_contents, error) : code;
}

int judge_roughly(launch_outcome *out, rig *r, error_text *error)
{
    return each_storage(out, r, check_roughly, error);
}
