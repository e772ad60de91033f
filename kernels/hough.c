/* The reference for the Hough kernels, and their input: drawn circles and tables of votes. */
#include "kernels/hough.h"
#include "kernels/routines.h"

#include "core/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { EDGE = 255, FIXED_ONE = 1 << 14, MAX_RADIUS = 1024, MAX_ANGLES = 3600 };

/* Empty cells around the vote pattern, as MARGIN in hough_fast.cl. */
enum { PATTERN_MARGIN = 16 };

/* Circles grow in number with the image's sides, not its area, so edge pixels stay few. */
enum { SIDE_PIXELS_PER_CIRCLE = 340 };

typedef struct {
    int32_t x;
    int32_t y;
} point;

typedef struct {
    int min;
    int max;
} radius_range;

static int find_radii(radius_range *out, const profile *p, error_text *error)
{
    int code = host_constant(&out->min, p, "min_radius", 1, MAX_RADIUS, error);
    return code ? code : host_constant(&out->max, p, "max_radius", out->min, MAX_RADIUS, error);
}

static point direction(size_t angle, size_t angles, double length)
{
    double radians = 2 * M_PI * (double)angle / (double)angles;
    return (point){(int32_t)lround(length * cos(radians)), (int32_t)lround(length * sin(radians))};
}

int directions_generator(void *out, size_t size_bytes, const profile *p, shape size,
                         error_text *error)
{
    (void)p;
    (void)size;
    (void)error;

    point *directions = out;
    size_t angles = size_bytes / sizeof *directions;
    for (size_t angle = 0; angle < angles; angle++)
        directions[angle] = direction(angle, angles, FIXED_ONE);
    return 0;
}

size_t hough_circle_count(shape size)
{
    size_t count = (shape_side(size, 0) + shape_side(size, 1)) / SIDE_PIXELS_PER_CIRCLE;
    return count > 0 ? count : 1;
}

hough_circle hough_circle_at(shape size, size_t index, int min_radius, int max_radius)
{
    random_stream random = {.seed = index + 1};

    hough_circle circle;
    circle.x = random_below(&random, shape_side(size, 0));
    circle.y = random_below(&random, shape_side(size, 1));
    circle.radius = min_radius + (int)random_below(&random, (size_t)(max_radius - min_radius) + 1);

    /* The whole circle is in the image wherever there is room for it. */
    size_t margin = (size_t)circle.radius;
    if (shape_side(size, 0) > 2 * margin)
        circle.x = margin + random_below(&random, shape_side(size, 0) - 2 * margin);
    if (shape_side(size, 1) > 2 * margin)
        circle.y = margin + random_below(&random, shape_side(size, 1) - 2 * margin);
    return circle;
}

int circles_generator(void *out, size_t size_bytes, const profile *p, shape size, error_text *error)
{
    size_t width = shape_side(size, 0);
    size_t height = shape_side(size, 1);
    if (size_bytes != width * height)
        return error_set(error, WGTUNE_ERROR_INPUT, "%s: \"circles\" fills width * height bytes",
                         p->path);

    radius_range radii;
    int code = find_radii(&radii, p, error);
    if (code)
        return code;

    uint8_t *pixels = memset(out, 0, size_bytes);
    for (size_t i = 0; i < hough_circle_count(size); i++) {
        hough_circle circle = hough_circle_at(size, i, radii.min, radii.max);
        size_t steps = 7 * (size_t)circle.radius; /* over 2 pi a unit of radius: no gaps */

        for (size_t step = 0; step < steps; step++) {
            point reach = direction(step, steps, circle.radius);
            size_t x = circle.x + (size_t)reach.x;
            size_t y = circle.y + (size_t)reach.y;

            if (x < width && y < height)
                pixels[y * width + x] = EDGE;
        }
    }

    /* Two corners as well, since mistakes with bounds show there, and small images miss circles. */
    pixels[0] = EDGE;
    pixels[size_bytes - 1] = EDGE;
    return 0;
}

static int32_t round_fixed(int radius, int32_t fixed)
{
    return (int32_t)floor((double)radius * fixed / FIXED_ONE + 0.5);
}

/* One pixel's votes, each as the way from the cell to the pixel. */
typedef struct {
    point *reaches;
    size_t count;
    int max_radius;
} ballot;

static int ballot_create(ballot *out, const profile *p, error_text *error)
{
    radius_range radii;
    int angles = 0;
    int code = find_radii(&radii, p, error);
    if (!code)
        code = host_constant(&angles, p, "angles", 1, MAX_ANGLES, error);
    if (code)
        return code;

    size_t capacity = (size_t)(radii.max - radii.min + 1) * (size_t)angles;
    *out = (ballot){.reaches = calloc(capacity, sizeof(point)), .max_radius = radii.max};
    if (!out->reaches)
        return error_no_memory(error);

    for (int radius = radii.min; radius <= radii.max; radius++) {
        for (size_t angle = 0; angle < (size_t)angles; angle++) {
            point unit = direction(angle, (size_t)angles, FIXED_ONE);
            out->reaches[out->count++] =
                (point){round_fixed(radius, unit.x), round_fixed(radius, unit.y)};
        }
    }
    return 0;
}

int pattern_generator(void *out, size_t size_bytes, const profile *p, shape size, error_text *error)
{
    (void)size;

    ballot b;
    int code = ballot_create(&b, p, error);
    if (code)
        return code;

    int middle = b.max_radius + PATTERN_MARGIN;
    size_t side = 2 * (size_t)middle + 1;
    if (size_bytes == side * side * sizeof(uint16_t)) {
        uint16_t *cells = memset(out, 0, size_bytes);
        for (size_t i = 0; i < b.count; i++)
            cells[(size_t)(middle - b.reaches[i].y) * side + (size_t)(middle - b.reaches[i].x)]++;
    } else {
        code = error_set(error, WGTUNE_ERROR_INPUT, "%s: \"vote-pattern\" fills %zu x %zu ushorts",
                         p->path, side, side);
    }

    free(b.reaches);
    return code;
}

/* Casts the votes of the pixel `at`. Negative coordinates wrap around, and so are out of bounds. */
static void vote(int32_t *votes, shape size, size_t at, ballot b)
{
    size_t width = shape_side(size, 0);
    size_t height = shape_side(size, 1);
    size_t pixel_x = at % width;
    size_t pixel_y = at / width;

    for (size_t i = 0; i < b.count; i++) {
        size_t x = pixel_x - (size_t)b.reaches[i].x;
        size_t y = pixel_y - (size_t)b.reaches[i].y;

        if (x < width && y < height)
            votes[y * width + x]++;
    }
}

int hough_reference(host_call *call, error_text *error)
{
    size_t area = shape_side(call->size, 0) * shape_side(call->size, 1);
    const uint8_t *image = call->input(call, "image", area, error);
    int32_t *votes = image ? call->output(call, "votes", area * sizeof *votes, error) : NULL;
    if (!votes)
        return WGTUNE_ERROR_INPUT;

    ballot b;
    int code = ballot_create(&b, call->profile, error);
    if (code)
        return code;

    for (size_t at = 0; at < area; at++)
        if (image[at] == EDGE)
            vote(votes, call->size, at, b);

    free(b.reaches);
    return 0;
}
