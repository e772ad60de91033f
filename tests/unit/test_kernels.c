/* The C references and generators of the bundled kernels, against answers known by other means. */
#include "tests/support/unit.h"

#include "core/array.h"
#include "kernels/host.h"
#include "kernels/hough.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const char *name;
    void *data;
    size_t size_bytes;
} named_buffer;

#define BUFFER(name, array) ((named_buffer){name, array, sizeof(array)})

/* A call whose buffers are a list that ends with an empty entry. */
typedef struct {
    host_call call;
    const named_buffer *buffers;
} listed_call;

static void *find_output(host_call *call, const char *name, size_t size_bytes, error_text *error)
{
    for (const named_buffer *at = ((listed_call *)call)->buffers; at->name; at++)
        if (strcmp(at->name, name) == 0 && at->size_bytes == size_bytes)
            return at->data;

    error_write(error, "no buffer %s of %zu bytes", name, size_bytes);
    return NULL;
}

static const void *find_input(host_call *call, const char *name, size_t size_bytes,
                              error_text *error)
{
    return find_output(call, name, size_bytes, error);
}

static profile *load(const char *name, const char *setting)
{
    profile *p = NULL;
    assert_int_equal(profile_load(&p, name, &setting, setting ? 1 : 0, NULL), 0);
    return p;
}

/* Runs the profile's reference, and frees the profile. */
static int compute(profile *p, size_t width, size_t height, const named_buffer *buffers,
                   error_text *error)
{
    listed_call listed = {{p, {2, {width, height}}, find_input, find_output}, buffers};
    int code = host_reference_find(p->reference_host)(&listed.call, error);

    profile_free(p);
    return code;
}

static void transpose_turns_rows_into_columns(void **state)
{
    float in[] = {1, 2, 3, 4, 5, 6};
    float out[6] = {0};
    const float expected[] = {1, 4, 2, 5, 3, 6};
    const named_buffer buffers[] = {BUFFER("in", in), BUFFER("out", out), {0}};

    assert_int_equal(compute(load("transpose", NULL), 3, 2, buffers, NULL), 0);
    assert_memory_equal(out, expected, sizeof expected);
}

static void scale_wraps_around(void **state)
{
    uint8_t in[] = {3, 127, 128, 200};
    uint8_t out[4] = {0};
    const uint8_t expected[] = {6, 254, 0, 144};
    const named_buffer buffers[] = {BUFFER("in", in), BUFFER("out", out), {0}};

    assert_int_equal(compute(load("scale", NULL), 2, 2, buffers, NULL), 0);
    assert_memory_equal(out, expected, sizeof expected);
}

static void convolution_repeats_the_edge_and_does_not_flip_its_mask(void **state)
{
    float in[] = {1, 2, 3, 4, 5, 6};
    float out[6] = {0};
    float up_and_right[] = {0, 0, 10, 0, 0, 0, 0, 0, 0};
    const float expected[] = {20, 30, 30, 20, 30, 30};
    const named_buffer buffers[] = {
        BUFFER("in", in), BUFFER("out", out), BUFFER("mask", up_and_right), {0}};

    assert_int_equal(compute(load("convolution", "radius=1"), 3, 2, buffers, NULL), 0);
    assert_memory_equal(out, expected, sizeof expected);
}

static void a_separable_mask_is_a_row_and_then_a_column(void **state)
{
    float in[] = {1, 2, 3, 4, 5, 6};
    float out[6] = {0};
    float left_then_down[] = {2, 0, 0, 0, 0, 5};
    const float expected[] = {40, 40, 50, 40, 40, 50};
    const named_buffer buffers[] = {
        BUFFER("in", in), BUFFER("out", out), BUFFER("mask", left_then_down), {0}};

    assert_int_equal(compute(load("convolution-separable", "radius=1"), 3, 2, buffers, NULL), 0);
    assert_memory_equal(out, expected, sizeof expected);
}

static void a_radius_out_of_range_is_refused_by_name(void **state)
{
    const named_buffer none[] = {{0}};
    error_text error;

    assert_int_equal(compute(load("convolution", "radius=64"), 1, 1, none, &error),
                     WGTUNE_ERROR_INPUT);
    assert_contains(error.message, "\"radius\" must be 0 to 63");
}

enum { SIDE = 512, PEAK_RADIUS = 12 };

/* All radii share the accumulator, so a centre shows as a small plateau. This finds the disc with
 * the most votes, and then clears it and its slopes. */
static hough_circle take_peak(int32_t votes[SIDE][SIDE])
{
    hough_circle peak = {0};
    long most = -1;

    for (int y = PEAK_RADIUS; y < SIDE - PEAK_RADIUS; y++) {
        for (int x = PEAK_RADIUS; x < SIDE - PEAK_RADIUS; x++) {
            long sum = 0;
            for (int j = -PEAK_RADIUS; j <= PEAK_RADIUS && votes[y][x] > 200; j++)
                for (int i = -PEAK_RADIUS; i <= PEAK_RADIUS; i++)
                    sum += i * i + j * j <= PEAK_RADIUS * PEAK_RADIUS ? votes[y + j][x + i] : 0;

            if (sum > most) {
                most = sum;
                peak = (hough_circle){.x = (size_t)x, .y = (size_t)y};
            }
        }
    }

    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            if (hypot(x - (int)peak.x, y - (int)peak.y) < 2 * PEAK_RADIUS)
                votes[y][x] = 0;
    return peak;
}

static void the_votes_peak_at_the_centres_of_the_drawn_circles(void **state)
{
    static uint8_t image[SIDE][SIDE];
    static int32_t votes[SIDE][SIDE];
    const shape size = {2, {SIDE, SIDE}};
    const named_buffer buffers[] = {BUFFER("image", image), BUFFER("votes", votes), {0}};

    profile *p = load("hough", NULL);
    assert_int_equal(host_generator_find("circles")(image, sizeof image, p, size, NULL), 0);
    assert_int_equal(compute(p, SIDE, SIDE, buffers, NULL), 0);

    hough_circle peaks[3];
    assert_int_equal(hough_circle_count(size), COUNT_OF(peaks));
    for (size_t i = 0; i < COUNT_OF(peaks); i++)
        peaks[i] = take_peak(votes);

    for (size_t i = 0; i < COUNT_OF(peaks); i++) {
        hough_circle drawn = hough_circle_at(size, i, 90, 109);
        size_t near = 0;

        for (size_t k = 0; k < COUNT_OF(peaks); k++)
            near += hypot((int)peaks[k].x - (int)drawn.x, (int)peaks[k].y - (int)drawn.y) < 2;
        assert_int_equal(near, 1);
    }
}

static void a_lone_pixel_casts_a_vote_for_each_radius_and_angle(void **state)
{
    static uint8_t image[251][251] = {[125][125] = 255};
    static int32_t votes[251][251];
    static uint16_t pattern[251][251];
    const named_buffer buffers[] = {BUFFER("image", image), BUFFER("votes", votes), {0}};

    profile *p = load("hough-fast", NULL);
    host_generator *generate = host_generator_find("vote-pattern");
    assert_int_equal(generate(pattern, sizeof pattern, p, SHAPE_AUTO, NULL), 0);
    assert_int_equal(compute(p, 251, 251, buffers, NULL), 0);

    long total = 0;
    for (int y = 0; y < 251; y++) {
        for (int x = 0; x < 251; x++) {
            assert_int_equal(votes[y][x], pattern[y][x]);
            assert_true(votes[y][x] == 0 || fabs(hypot(x - 125, y - 125) - 99.5) < 10.3);
            total += votes[y][x];
        }
    }
    assert_int_equal(total, 20 * 360);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transpose_turns_rows_into_columns),
        cmocka_unit_test(scale_wraps_around),
        cmocka_unit_test(convolution_repeats_the_edge_and_does_not_flip_its_mask),
        cmocka_unit_test(a_separable_mask_is_a_row_and_then_a_column),
        cmocka_unit_test(a_radius_out_of_range_is_refused_by_name),
        cmocka_unit_test(the_votes_peak_at_the_centres_of_the_drawn_circles),
        cmocka_unit_test(a_lone_pixel_casts_a_vote_for_each_radius_and_angle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
