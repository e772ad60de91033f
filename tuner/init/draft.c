/* Guesses what a kernel's arguments mean, and writes the guesses as a profile. */
#include "init/draft.h"

#include "core/array.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { ROLE_WIDTH, ROLE_HEIGHT, ROLE_DEPTH, ROLE_VOLUME, ROLE_SIDE, ROLE_CONSTANT } role;

typedef struct {
    const char *patterns;
    role role;
    int value; /* of a constant */
} name_rule;

/* The first rule with a matching pattern decides. A constant's name outweighs the source's hints,
 * since ids are compared with margins too. */
static const name_rule name_rules[] = {
    {"*radius* r halo* border* margin* pad pad_* padding half_*", ROLE_CONSTANT, 2},
    {"*mask* *filter* *kernel* *window* ksize k_size kw kh *taps", ROLE_CONSTANT, 5},
    {"*channel* cn bpp components", ROLE_CONSTANT, 4},
    {"*bins* *buckets*", ROLE_CONSTANT, 256},
    {"*iter* *steps *passes *rounds", ROLE_CONSTANT, 16},
    {"*offset* *_off *start* *begin*", ROLE_CONSTANT, 0},
    {"*thresh*", ROLE_CONSTANT, 128},
    {"inc incx incy", ROLE_CONSTANT, 1},
    {"w *_w *width* *cols *columns nx *_x *sizex *dimx xsize xdim *stride* *pitch* *_step ld ld?",
     ROLE_WIDTH, 0},
    {"h *_h *height* *rows ny *_y *sizey *dimy ysize ydim", ROLE_HEIGHT, 0},
    {"d *depth* *slices nz *_z *sizez *dimz zsize zdim", ROLE_DEPTH, 0},
    {"*count* *total* *len *length *elem* *items *pixels *points num* n_*", ROLE_VOLUME, 0},
    {"n m k *size* *dim* order side", ROLE_SIDE, 0},
    {"*", ROLE_CONSTANT, 1},
};

static const char output_patterns[] = "out* *out *output* dst* *dst dest* res res_* *result* hist* "
                                      "*sum *sums partial* count counter*";

static const char *const side_names[] = {"width", "height", "depth"};

static bool matches(const char *name, const char *patterns)
{
    char pattern[32];

    for (int length; sscanf(patterns, "%31s%n", pattern, &length) == 1; patterns += length) {
        if (fnmatch(pattern, name, FNM_CASEFOLD) == 0)
            return true;
    }
    return false;
}

static name_rule rule_for_name(const char *name)
{
    const name_rule *rule = name_rules;

    while (!matches(name, rule->patterns))
        rule++;
    return *rule;
}

static name_rule rule_for(const draft *d, const char *name)
{
    name_rule rule = rule_for_name(name);
    bool is_named_constant = rule.role == ROLE_CONSTANT && strcmp(rule.patterns, "*") != 0;
    int dim = is_named_constant || d->flat ? -1 : hints_bounded_dim(&d->hints, name);

    if (dim >= 0)
        rule.role = (role)dim;

    /* A side that the range lacks, such as the length of the rows that each work-item sums. */
    if (rule.role == ROLE_SIDE || (rule.role == ROLE_HEIGHT && d->size_dims == 1))
        rule.role = d->flat ? ROLE_VOLUME : ROLE_WIDTH;
    return rule;
}

static bool is_integer(const arg_facts *arg)
{
    return arg->declared.kind == ARG_VALUE && !arg->element.is_struct &&
           !scalar_types[arg->element.scalar].is_float;
}

static const char *name_with_role(const draft *d, role wanted)
{
    for (const arg_facts *arg = d->facts.args; arg < d->facts.args + d->facts.arg_count; arg++) {
        if (is_integer(arg) && rule_for_name(arg->declared.name).role == wanted)
            return arg->declared.name;
    }
    return NULL;
}

const char *draft_volume(const draft *d)
{
    static const char *const volumes[] = {"width", "width * height", "width * height * depth"};

    return volumes[d->size_dims - 1];
}

/* A kernel with local memory is right at some sizes only, most likely its tile's. */
static shape guess_default_local(const draft *d, unsigned dims)
{
    static const size_t usual_sides[] = {64, 16, 4};
    static const size_t longest_sides[] = {1024, 32, 8};
    size_t tile_side = hints_tile_side(&d->hints);
    bool has_local_memory = tile_side > 0;

    for (size_t i = 0; i < d->facts.arg_count; i++)
        has_local_memory |= d->facts.args[i].declared.kind == ARG_LOCAL;
    if (!has_local_memory || !shape_is_auto(d->facts.required))
        return SHAPE_AUTO;

    /* Rounding down to a power of two takes off a halo. */
    size_t side = 1;
    while (side <= tile_side / 2)
        side *= 2;
    if (tile_side == 0 || side > longest_sides[dims - 1])
        side = usual_sides[dims - 1];
    return shape_of(dims, (size_t[]){side, side, side});
}

static int check_supported(const arg_facts *arg, error_text *error)
{
    const signature_arg *declared = &arg->declared;

    if (declared->kind == ARG_IMAGE && !matches(declared->type, "image[23]d_t"))
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "the argument \"%s\" is %s; profiles have only image2d_t and image3d_t",
                         declared->name, declared->type);
    return 0;
}

int draft_guess(draft *d, error_text *error)
{
    const char *width = name_with_role(d, ROLE_WIDTH);
    const char *height = name_with_role(d, ROLE_HEIGHT);
    unsigned dims = hints_dims(&d->hints);

    for (unsigned dim = dims; dim < d->facts.required.dims; dim++) {
        if (d->facts.required.side[dim] > 1)
            dims = dim + 1;
    }

    d->flat = dims == 1 && width && height && hints_flat_image(&d->hints, width, height);
    d->size_dims = d->flat ? 2 : dims;
    if (d->request->size_count > 0) {
        d->size_dims = d->request->sizes[0].dims;
        d->flat = dims == 1 && d->size_dims > 1;
    }
    if (!d->flat && d->size_dims != dims)
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "the kernel has %u dimensions, but --size has %u", dims, d->size_dims);

    d->default_local = guess_default_local(d, d->flat ? 1 : d->size_dims);

    int code = 0;
    for (size_t i = 0; i < d->facts.arg_count && code == 0; i++) {
        snprintf(d->counts[i].chars, sizeof d->counts[i].chars, "%s",
                 d->facts.args[i].is_constant ? "1024" : draft_volume(d));
        code = check_supported(&d->facts.args[i], error);
    }
    return code;
}

static void add_type(cJSON *object, const arg_facts *arg)
{
    element_type element = arg->element;
    arg_kind kind = arg->declared.kind;
    char type[64];

    /* A precision of 0 prints nothing for 0. */
    snprintf(type, sizeof type, "%s%s%.0zu%s", kind == ARG_LOCAL ? "local " : "",
             element.is_struct ? "struct" : scalar_types[element.scalar].name,
             element.is_struct || element.lanes == 1 ? 0 : element.lanes,
             kind == ARG_VALUE ? "" : "*");

    cJSON_AddStringToObject(object, "type", type);
    if (element.is_struct && kind != ARG_VALUE)
        cJSON_AddNumberToObject(object, "element_bytes", (double)element.lanes);
}

static cJSON *integer_value(const draft *d, const arg_facts *arg, cJSON *constants)
{
    const char *name = arg->declared.name;
    name_rule rule = rule_for(d, name);
    size_t lanes = arg->element.lanes;

    if (lanes > 1 && lanes <= 4 && rule.role != ROLE_CONSTANT)
        return cJSON_CreateStringArray((const char *[]){"width", "height", "depth", "1"},
                                       (int)lanes);

    /* The sides of a useful problem do not fit the narrowest types. */
    if (scalar_types[arg->element.scalar].size_bytes == 1)
        return cJSON_CreateNumber(rule.role == ROLE_CONSTANT && rule.value < 128 ? rule.value
                                                                                 : 100);

    if (rule.role == ROLE_VOLUME)
        return cJSON_CreateString(draft_volume(d));
    if (rule.role != ROLE_CONSTANT)
        return cJSON_CreateString(side_names[rule.role]);
    if (matches(name, "local_[xyz] *[!a-z0-9_]*"))
        return cJSON_CreateNumber(rule.value);

    cJSON_AddNumberToObject(constants, name, rule.value);
    return cJSON_CreateString(name);
}

static void add_value(cJSON *object, const draft *d, const arg_facts *arg, cJSON *constants)
{
    add_type(object, arg);

    if (arg->element.is_struct) {
        char *zeros = text_format("%0*d", (int)(2 * arg->element.lanes), 0);

        cJSON_AddStringToObject(object, "bytes", zeros);
        free(zeros);
    } else if (is_integer(arg)) {
        cJSON_AddItemToObject(object, "value", integer_value(d, arg, constants));
    } else {
        cJSON_AddNumberToObject(object, "value", 0.5);
    }
}

static void add_buffer(cJSON *object, const draft *d, size_t position)
{
    const arg_facts *arg = &d->facts.args[position];
    bool writable = !arg->declared.read_only;
    bool per_group = writable && hints_indexed_by_group(&d->hints, arg->declared.name);

    add_type(object, arg);
    cJSON_AddStringToObject(object, "count", d->counts[position].chars);

    if (per_group || (writable && matches(arg->declared.name, output_patterns)))
        cJSON_AddNumberToObject(object, "fill", 0);
    if (per_group && !arg->element.is_struct)
        cJSON_AddStringToObject(object, "compare", "sum");
}

static cJSON *arg_json(const draft *d, size_t position, cJSON *constants)
{
    static const char *const group_volumes[] = {"local_x", "local_x * local_y",
                                                "local_x * local_y * local_z"};
    const arg_facts *arg = &d->facts.args[position];
    const signature_arg *declared = &arg->declared;
    cJSON *object = cJSON_CreateObject();

    cJSON_AddStringToObject(object, "name", declared->name);
    if (declared->kind == ARG_VALUE) {
        add_value(object, d, arg, constants);
    } else if (declared->kind == ARG_BUFFER) {
        add_buffer(object, d, position);
    } else if (declared->kind == ARG_LOCAL) {
        add_type(object, arg);
        cJSON_AddStringToObject(object, "count", group_volumes[d->flat ? 0 : d->size_dims - 1]);
    } else if (declared->kind == ARG_IMAGE) {
        cJSON_AddStringToObject(object, "type", declared->type);
        cJSON_AddStringToObject(object, "channels", "RGBA");
        cJSON_AddStringToObject(object, "data_type", hints_image_type(&d->hints, declared->name));
    } else {
        cJSON_AddStringToObject(object, "type", "sampler_t");
        cJSON_AddFalseToObject(object, "normalized");
        cJSON_AddStringToObject(object, "addressing", "clamp_to_edge");
        cJSON_AddStringToObject(object, "filter", "nearest");
    }
    return object;
}

/* The file's name where it has one kernel, since those are often called "run". */
static void add_name(cJSON *root, const draft *d)
{
    const char *file = basename(d->request->path);
    const char *dot = strrchr(file, '.');
    int length = (int)(dot ? (size_t)(dot - file) : strlen(file));
    short_text name;

    snprintf(name.chars, sizeof name.chars, "%.*s", length, file);
    if (length == 0 || strchr(d->facts.kernel_names, ';'))
        snprintf(name.chars, sizeof name.chars, "%.71s", d->facts.function);

    text_make_printable(name.chars, false);
    cJSON_AddStringToObject(root, "name", name.chars);
}

static void add_launch(cJSON *root, const draft *d)
{
    const init_request *request = d->request;
    cJSON *sizes = cJSON_AddArrayToObject(root, "sizes");

    for (size_t i = 0; i < request->size_count; i++)
        cJSON_AddItemToArray(sizes, cJSON_CreateString(shape_text(request->sizes[i]).chars));
    if (request->size_count == 0)
        cJSON_AddItemToArray(sizes, cJSON_CreateString(shape_text(d->size).chars));

    if (d->flat)
        cJSON_AddItemToArray(cJSON_AddArrayToObject(root, "global"),
                             cJSON_CreateString(draft_volume(d)));
    if (!shape_is_auto(d->default_local))
        cJSON_AddStringToObject(root, "default_local", shape_text(d->default_local).chars);
    cJSON_AddBoolToObject(root, "padding", d->padding);
}

cJSON *draft_json(const draft *d)
{
    cJSON *root = cJSON_CreateObject();

    add_name(root, d);
    cJSON_AddStringToObject(root, "source", d->request->path_in_profile);
    cJSON_AddStringToObject(root, "kernel", d->facts.function);
    if (*d->request->options)
        cJSON_AddStringToObject(root, "options", d->request->options);
    add_launch(root, d);

    cJSON *constants = cJSON_AddObjectToObject(root, "constants");
    cJSON *args = cJSON_AddArrayToObject(root, "args");
    for (size_t i = 0; i < d->facts.arg_count; i++)
        cJSON_AddItemToArray(args, arg_json(d, i, constants));

    if (cJSON_GetArraySize(constants) == 0)
        cJSON_DeleteItemFromObject(root, "constants");
    return root;
}
