/* Drafts a profile, corrects it by trials, and says what in it is a guess. */
#include "init/draft.h"

#include "core/source.h"
#include "init/trial.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_STEPS = 6, MAX_FACTOR = 32, MAX_RATIO = 8, CONSTANT_ELEMENTS = 1024 };

/* By dimensions: the sides that a trial steps through, and its local side. The last step is also
 * the size where no trial is possible. */
static const struct {
    size_t first_side;
    size_t last_side;
    size_t growth;
    size_t local_side;
} ladders[] = {{4096, 4194304, 4, 64}, {64, 1024, 2, 8}, {16, 128, 2, 4}};

static shape cube(unsigned dims, size_t side)
{
    return shape_of(dims, (size_t[]){side, side, side});
}

static shape trial_local(const draft *d)
{
    unsigned dims = d->flat ? 1 : d->size_dims;

    if (!shape_is_auto(d->facts.required))
        return shape_of(dims, d->facts.required.side);
    if (!shape_is_auto(d->default_local))
        return d->default_local;
    return cube(dims, ladders[dims - 1].local_side);
}

/* A size with this shortest side that the local size divides. It is a cube, or else has roughly the
 * proportions that were asked for, since a buffer's length may follow from the longer side. */
static shape ladder_size(const draft *d, size_t side)
{
    shape size = cube(d->size_dims, side);
    shape wanted = d->request->size_count ? d->request->sizes[0] : size;
    size_t shortest = SIZE_MAX;

    for (unsigned dim = 0; dim < size.dims; dim++)
        shortest = wanted.side[dim] < shortest ? wanted.side[dim] : shortest;

    for (unsigned dim = 0; dim < size.dims; dim++) {
        size_t ratio = (wanted.side[dim] + shortest - 1) / shortest;

        size.side[dim] *= ratio < MAX_RATIO ? ratio : MAX_RATIO;
    }
    return shape_round_up(size, trial_local(d));
}

static int parse_draft(profile **out, const draft *d, error_text *error)
{
    cJSON *json = draft_json(d);

    /* The profile will lie elsewhere, so the trial's copy is taken to lie beside the source. */
    cJSON_ReplaceItemInObject(json, "source", cJSON_CreateString(basename(d->request->path)));

    char *text = cJSON_PrintUnformatted(json);
    int code = text ? profile_parse(out, text, strlen(text), d->request->path, NULL, 0, error)
                    : error_no_memory(error);

    free(text);
    cJSON_Delete(json);
    return code;
}

/* Finds the smallest multiple of the volume, or of that times the width, that holds the reach. */
static void fit_count(draft *d, size_t position, const footprint *found)
{
    const arg_facts *arg = &d->facts.args[position];
    size_t reach = found->reach_bytes[position] / element_bytes(arg->element);
    size_t unit = shape_volume(found->size);
    bool times_width = reach > MAX_FACTOR * unit;
    short_text *count = &d->counts[position];

    if (arg->is_constant && reach <= CONSTANT_ELEMENTS)
        return;
    if (arg->is_constant && reach < unit && reach <= (size_t)4 * CONSTANT_ELEMENTS) {
        snprintf(count->chars, sizeof count->chars, "%zu", reach);
        return;
    }

    unit *= times_width ? found->size.side[0] : 1;
    size_t factor = (reach + unit - 1) / unit;
    snprintf(count->chars, sizeof count->chars, "%.0zu%s%s%s", factor > 1 ? factor : 0,
             factor > 1 ? " * " : "", draft_volume(d), times_width ? " * width" : "");
}

/* Returns whether the trial ran and saw the kernel touch a buffer. */
static bool measure_buffers(draft *d, const profile *p, size_t device)
{
    const size_t growth = ladders[d->size_dims - 1].growth;
    shape sizes[MAX_STEPS];
    size_t count = 0;

    for (size_t side = ladders[d->size_dims - 1].first_side;
         side <= ladders[d->size_dims - 1].last_side; side *= growth)
        sizes[count++] = ladder_size(d, side);

    footprint found;
    error_text error;
    if (trial_footprint(&found, p, device, sizes, count, trial_local(d), &error) != 0) {
        d->request->note("a trial launch failed, so check the guesses with care: %s",
                         error.message);
        return false;
    }

    bool touched = false;
    d->size = found.size;
    for (size_t i = 0; i < p->arg_count; i++) {
        if (p->args[i].kind == ARG_BUFFER)
            fit_count(d, i, &found);
        if (found.before_start[i])
            d->request->note("warning: the kernel goes before the start of \"%s\"",
                             p->args[i].name);
        touched |= found.reach_bytes[i] > 0;
    }
    return touched;
}

/* False, with the reason, where a trial of padding would prove nothing. */
static bool can_test_padding(error_text *why, const draft *d, size_t cpu, bool trial_works)
{
    const char *dependence = hints_group_dependence(&d->hints);
    bool has_images = false;

    for (size_t i = 0; i < d->facts.arg_count; i++)
        has_images |= d->facts.args[i].declared.kind == ARG_IMAGE;

    if (dependence)
        error_write(why, "the source uses %s", dependence);
    else if (!shape_is_auto(d->facts.required))
        error_write(why, "the kernel requires one work-group size");
    else if (has_images)
        error_write(why, "a trial cannot watch images");
    else if (cpu == DEVICE_NONE)
        error_write(why, "there is no CPU device for a trial");
    else if (!trial_works)
        error_write(why, "no trial saw the kernel use its buffers");
    else
        return true;
    return false;
}

static void decide_padding(draft *d, const profile *p, size_t cpu, bool trial_works)
{
    shape size = cube(d->size_dims, ladders[d->size_dims - 1].first_side);
    size_t touched;
    error_text why;

    if (!can_test_padding(&why, d, cpu, trial_works) ||
        trial_padding(&touched, p, cpu, size, &why) != 0) {
        d->request->note(
            "padding is off, as %s; set \"padding\": true if work-items past the range "
            "do no harm, and more sizes can be tried",
            why.message);
    } else if (touched != SIZE_MAX) {
        d->request->note("padding is off: in a trial, work-items past the range touched \"%s\"; "
                         "with a bounds check more sizes could be tried",
                         p->args[touched].name);
    } else {
        d->padding = true;
        d->request->note("padding is on: in a trial, work-items past the range touched no buffer");
    }
}

static void note_item(const draft *d, const char *owner, const cJSON *object, const char *key,
                      const char *remark)
{
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    char *text = item ? cJSON_PrintUnformatted(item) : NULL;

    if (text)
        d->request->note("guessed %s%s\"%s\": %.200s%s", owner, *owner ? "'s " : "", key, text,
                         remark);
    free(text);
}

static void note_guesses(const draft *d, const cJSON *root, bool measured)
{
    if (d->request->size_count == 0)
        note_item(d, "", root, "sizes", "; put in the sizes that your program uses");
    note_item(d, "", root, "global", "");
    note_item(d, "", root, "default_local", "; the other sizes are checked against it");
    note_item(d, "", root, "constants", "");

    const cJSON *arg;
    size_t position = 0;
    cJSON_ArrayForEach(arg, cJSON_GetObjectItem(root, "args"))
    {
        const signature_arg *declared = &d->facts.args[position++].declared;
        bool was_watched = measured && declared->kind == ARG_BUFFER;

        note_item(d, declared->name, arg, "count",
                  was_watched ? ", enough for a trial launch" : "");
        note_item(d, declared->name, arg, "compare", ", as it has a value for each work-group");
        note_item(d, declared->name, arg, "value", "");
        note_item(d, declared->name, arg, "bytes", "; put in the struct's real bytes");
        note_item(d, declared->name, arg, "data_type", ", with four channels");
        note_item(d, declared->name, arg, "addressing", ", with pixel coordinates");
    }
}

/* The driver's CPU compiler is the one at hand for the trials, so it describes the kernel too. */
static int choose_devices(size_t *describer, size_t *cpu, const char *wanted, error_text *error)
{
    device_list *list = malloc(sizeof *list);
    int code = list ? devices_find(list, error) : error_no_memory(error);

    if (code == 0)
        code = devices_choose_one(describer, list, wanted, error);
    if (code == 0 && devices_choose_one(cpu, list, "cpu", NULL) != 0)
        *cpu = DEVICE_NONE;
    if (code == 0 && !wanted && *cpu != DEVICE_NONE)
        *describer = *cpu;

    free(list);
    return code;
}

static int study_source(draft *d, size_t *cpu, error_text *error)
{
    const init_request *request = d->request;
    profile_program program = {.path = (char *)request->path,
                               .function = (char *)request->function,
                               .options = (char *)request->options};
    size_t device;

    int code = source_read(&program.code, request->path, error);
    if (code != 0)
        return code;

    program.folder = profile_folder_of(request->path);
    code = program.folder ? choose_devices(&device, cpu, request->device, error)
                          : error_set(error, WGTUNE_ERROR_INPUT, "cannot find the folder of %s: %s",
                                      request->path, strerror(errno));
    if (code == 0)
        code = facts_find(&d->facts, &program, device, error);
    if (code == 0)
        code = hints_read(&d->hints, &program, &d->facts, error);

    free(program.folder);
    free(program.code.data);
    return code;
}

static int complete_draft(cJSON **out, draft *d, size_t cpu, error_text *error)
{
    profile *p;

    d->size = ladder_size(d, ladders[d->size_dims - 1].last_side);
    int code = parse_draft(&p, d, error);
    if (code != 0)
        return code;

    if (!d->request->function && strchr(d->facts.kernel_names, ';'))
        d->request->note("took the kernel \"%s\"; --kernel picks another of: %.2000s",
                         d->facts.function, d->facts.kernel_names);

    if (cpu == DEVICE_NONE)
        d->request->note(
            "without a CPU device, such as PoCL, the buffers cannot be measured; check "
            "each \"count\"");

    bool measured = cpu != DEVICE_NONE && measure_buffers(d, p, cpu);
    decide_padding(d, p, cpu, measured);
    profile_free(p);

    *out = draft_json(d);
    note_guesses(d, *out, measured);
    return 0;
}

int init_profile(cJSON **out, const init_request *request, error_text *error)
{
    draft *d = calloc(1, sizeof *d);
    size_t cpu = DEVICE_NONE;

    if (!d)
        return error_no_memory(error);
    d->request = request;

    int code = study_source(d, &cpu, error);
    if (code == 0)
        code = draft_guess(d, error);
    if (code == 0)
        code = complete_draft(out, d, cpu, error);

    hints_free(&d->hints);
    free(d);
    return code;
}
