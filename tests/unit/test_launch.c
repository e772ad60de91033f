/* Legality, held against the driver's own verdict, and the pieces of a split launch. */
#include "tests/support/unit.h"

#include "core/random.h"
#include "measure/program.h"

#include <stdlib.h>

static shape random_shape(random_stream *stream, unsigned dims, size_t longest)
{
    shape s = {.dims = dims};

    for (unsigned d = 0; d < dims; d++)
        s.side[d] = 1 + random_below(stream, 1 + random_below(stream, longest));
    return s;
}

static void agree_with_the_driver(const device_context *context, const char *code)
{
    profile_program source = {
        .path = "test", .code = {(char *)code}, .function = "run", .options = ""};
    cl_kernel kernel;
    launch_limits limits;
    assert_int_equal(program_kernel(&kernel, context, &source, "", NULL), 0);
    assert_int_equal(device_kernel_limits(&limits, &opencl_loader, &context->device->info,
                                          context->device->id, kernel, NULL),
                     0);

    random_stream stream = {.seed = 7};
    size_t verdicts[2] = {0};
    for (int i = 0; i < 3000; i++) {
        unsigned dims = 1 + (unsigned)random_below(&stream, 3);
        shape local = random_shape(&stream, dims, dims == 1 ? 300 : i % 2 ? 4 : 24);
        shape global = random_shape(&stream, dims, 40);
        if (random_below(&stream, 3))
            global = shape_round_up(global, local);

        bool accepted = clEnqueueNDRangeKernel(context->queue, kernel, dims, NULL, global.side,
                                               local.side, 0, NULL, NULL) == CL_SUCCESS;
        if (accepted != (launch_broken_rule(&limits, global, local) == RULE_NONE))
            fail_msg("the driver %s %s over %s", accepted ? "accepts" : "refuses",
                     shape_text(local).chars, shape_text(global).chars);
        verdicts[accepted]++;
    }

    assert_true(verdicts[false] > 10 && verdicts[true] > 10);
    assert_int_equal(clFinish(context->queue), CL_SUCCESS);
    clReleaseKernel(kernel);
}

static void legality_is_the_drivers_verdict(void **state)
{
    static device_list devices;
    static device_context context;

    /* Without specialisation PoCL compiles once, rather than for each of the sizes. */
    setenv("POCL_MAX_WORK_GROUP_SIZE", "128", 1);
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 1);
    assert_int_equal(devices_list(&devices, NULL), 0);
    assert_int_equal(context_open(&context, &devices.items[0], NULL), 0);

    agree_with_the_driver(&context, "kernel void run(void) {}");
    agree_with_the_driver(
        &context, "__attribute__((reqd_work_group_size(2, 1, 1))) kernel void run(void) {}");
}

static void rules_that_the_test_device_lacks_hold_too(void **state)
{
    launch_limits limits = {.max_sides = {3, {256, 1, 1}},
                            .device_items = 256,
                            .kernel_items = 96,
                            .max_local_bytes = 100};
    shape global = {2, {1024, 1024}};

    assert_int_equal(launch_broken_rule(&limits, global, (shape){2, {4, 2}}), RULE_SIDE_TOO_LONG);
    assert_int_equal(launch_broken_rule(&limits, global, (shape){2, {0, 1}}), RULE_EMPTY_SIDE);
    assert_int_equal(launch_broken_rule(&limits, global, (shape){2, {128, 1}}),
                     RULE_ABOVE_KERNEL_LIMIT);

    limits.beyond_kernel_limit = true;
    assert_int_equal(launch_broken_rule(&limits, global, (shape){2, {128, 1}}), RULE_NONE);

    limits.local_bytes = 101;
    assert_int_equal(launch_broken_rule(&limits, global, SHAPE_AUTO), RULE_TOO_MUCH_LOCAL_MEMORY);
}

enum { LONGEST = 12, OFFSET = 3 };

static void visit(unsigned char visits[LONGEST][LONGEST][LONGEST], const launch_piece *piece)
{
    for (size_t item = 0; item < shape_volume(piece->global); item++) {
        size_t at[SHAPE_MAX_DIMS] = {0};
        size_t rest = item;

        for (unsigned d = 0; d < piece->global.dims; d++) {
            at[d] = piece->offset[d] - OFFSET + rest % piece->global.side[d];
            rest /= piece->global.side[d];
        }
        visits[at[0]][at[1]][at[2]]++;
    }
}

static void the_pieces_of_a_split_cover_each_item_once(void **state)
{
    random_stream stream = {.seed = 1};

    for (int i = 0; i < 500; i++) {
        unsigned dims = 1 + (unsigned)random_below(&stream, 3);
        shape range = random_shape(&stream, dims, LONGEST);
        shape local = random_shape(&stream, dims, 6);
        unsigned char visits[LONGEST][LONGEST][LONGEST] = {0};
        launch_piece pieces[LAUNCH_MAX_PIECES];

        size_t count =
            launch_pieces(pieces, (size_t[]){OFFSET, OFFSET, OFFSET}, range, local, MODE_SPLIT);
        for (size_t p = 0; p < count; p++) {
            assert_true(shape_divides(pieces[p].local, pieces[p].global) &&
                        shape_fits(pieces[p].local, local));
            visit(visits, &pieces[p]);
        }

        for (size_t cell = 0; cell < sizeof visits; cell++) {
            shape at = {
                3,
                {cell / LONGEST / LONGEST + 1, cell / LONGEST % LONGEST + 1, cell % LONGEST + 1}};

            assert_int_equal(((unsigned char *)visits)[cell], shape_fits(at, range));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(legality_is_the_drivers_verdict),
        cmocka_unit_test(rules_that_the_test_device_lacks_hold_too),
        cmocka_unit_test(the_pieces_of_a_split_cover_each_item_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
