/* wgtune_enqueue on a real device: every work-item runs exactly once, whatever the driver refuses.
 */
#include "tests/support/bound.h"

static const size_t size[] = {70, 50};

/* The launches that reached the driver. Bit n of `refusals` has the nth refused. */
static size_t launch_count;
static short_text first_local;
static unsigned refusals;

static cl_int CL_API_CALL watch(cl_command_queue queue, cl_kernel kernel, cl_uint dims,
                                const size_t *offset, const size_t *global, const size_t *local,
                                cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    if (launch_count == 0)
        first_local = shape_text(shape_of(dims, local));
    if (refusals & 1U << launch_count++)
        return CL_OUT_OF_RESOURCES;
    return clEnqueueNDRangeKernel(queue, kernel, dims, offset, global, local, wait_count, wait_list,
                                  event);
}

static void prepare(wgtune_bind_options options, unsigned refused)
{
    static const cl_int zeros[LIVE_CELLS];

    clEnqueueWriteBuffer(live.queue, live.visits, CL_TRUE, 0, sizeof zeros, zeros, 0, NULL, NULL);
    driver.clEnqueueNDRangeKernel = watch;
    launch_count = 0;
    refusals = refused;
    bound_with(live.kernel, options);
}

/* Exactly the cells of this rectangle were visited, each once. */
static void assert_visited(size_t left, size_t top, size_t width, size_t height)
{
    static cl_int visits[LIVE_CELLS];

    clEnqueueReadBuffer(live.queue, live.visits, CL_TRUE, 0, sizeof visits, visits, 0, NULL, NULL);
    for (size_t i = 0; i < LIVE_CELLS; i++)
        assert_int_equal(visits[i], i % LIVE_PITCH - left < width && i / LIVE_PITCH - top < height);
}

static cl_int launch(const size_t *offset)
{
    return wgtune_enqueue(bound, live.queue, 2, offset, size, 0, NULL, NULL);
}

static void the_stored_size_is_launched(void **state)
{
    bound_store("count", "70x50", "10x5", MODE_EXACT);
    prepare((wgtune_bind_options){0}, 0);

    assert_int_equal(launch(NULL), CL_SUCCESS);
    assert_string_equal(first_local.chars, "10x5");
    assert_visited(0, 0, 70, 50);
}

static void a_launch_with_an_offset_is_never_padded(void **state)
{
    const wgtune_bind_options padding = {.allow_padding = CL_TRUE, .fallback = {16, 8}};

    bound_store("count", "70x50", "16x8", MODE_PADDED);
    prepare(padding, 0);
    assert_int_equal(launch((size_t[]){0, 0}), CL_SUCCESS);
    assert_visited(0, 0, 80, 56);

    prepare(padding, 0);
    assert_int_equal(launch((size_t[]){0, 3}), CL_SUCCESS);
    assert_visited(0, 3, 70, 50);
}

static void a_result_for_lookup_alone_is_not_launched(void **state)
{
    run record = live_run(&live, live_source, "scratch", "70x50");

    record.lookup_only = true;
    sample_add_trial(&record, "10x5", MODE_EXACT, 1000, 1);
    sample_save(BOUND_DB, &record);
    prepare((wgtune_bind_options){.fallback = {2, 2}}, 0);

    assert_launch(bound_lookup("70x50"), "10x5", WGTUNE_REASON_NONE);
    assert_int_equal(launch(NULL), CL_SUCCESS);
    assert_string_equal(first_local.chars, "2x2");
}

static void a_refused_launch_is_retried_with_the_fallback(void **state)
{
    bound_store("count", "70x50", "10x5", MODE_EXACT);

    prepare((wgtune_bind_options){0}, 1);
    assert_int_equal(launch(NULL), CL_SUCCESS);
    assert_visited(0, 0, 70, 50);

    prepare((wgtune_bind_options){0}, 3);
    assert_int_equal(launch(NULL), CL_OUT_OF_RESOURCES);
    assert_visited(0, 0, 0, 0);
}

static void a_split_covers_the_range_once_from_its_offset(void **state)
{
    bound_store("count", "70x50", "16x8", MODE_SPLIT);
    prepare((wgtune_bind_options){0}, 0);

    assert_int_equal(launch((size_t[]){5, 9}), CL_SUCCESS);
    assert_int_equal(launch_count, 4);
    assert_visited(5, 9, 70, 50);
}

static void forbidding_splits_gives_one_command(void **state)
{
    bound_store("count", "70x50", "16x8", MODE_SPLIT);
    prepare((wgtune_bind_options){.forbid_split = CL_TRUE}, 0);

    assert_int_equal(launch(NULL), CL_SUCCESS);
    assert_int_equal(launch_count, 1);
    assert_visited(0, 0, 70, 50);
}

static void no_work_runs_twice_whichever_piece_is_refused(void **state)
{
    bound_store("count", "70x50", "16x8", MODE_SPLIT);

    for (unsigned piece = 0; piece < 4; piece++) {
        prepare((wgtune_bind_options){0}, 1U << piece);
        assert_int_equal(launch(NULL), CL_SUCCESS);
        assert_visited(0, 0, 70, 50);
    }

    cl_event event = NULL;

    prepare((wgtune_bind_options){0}, ~1U);
    assert_int_equal(wgtune_enqueue(bound, live.queue, 2, NULL, size, 0, NULL, &event),
                     CL_OUT_OF_RESOURCES);
    assert_null(event);
    assert_visited(0, 0, 64, 48);
}

static void a_split_keeps_wait_list_and_event_on_an_out_of_order_queue(void **state)
{
    cl_command_queue queue = clCreateCommandQueue(live.context, live.device,
                                                  CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    cl_event gate = clCreateUserEvent(live.context, NULL);
    cl_event done = NULL;

    bound_store("count", "70x50", "16x8", MODE_SPLIT);
    prepare((wgtune_bind_options){0}, 0);
    assert_int_equal(wgtune_enqueue(bound, queue, 2, NULL, size, 1, &gate, &done), CL_SUCCESS);
    assert_int_equal(launch_count, 4);

    clFlush(queue);
    assert_visited(0, 0, 0, 0);
    clSetUserEventStatus(gate, CL_COMPLETE);
    assert_int_equal(clWaitForEvents(1, &done), CL_SUCCESS);
    assert_visited(0, 0, 70, 50);

    clReleaseEvent(done);
    clReleaseEvent(gate);
    clReleaseCommandQueue(queue);
}

static void one_event_never_times_a_split(void **state)
{
    cl_command_queue queue =
        clCreateCommandQueue(live.context, live.device, CL_QUEUE_PROFILING_ENABLE, NULL);
    const lookup_call call = {.queue = queue, .kernel = live.kernel, .dims = 2, .size = size};
    lookup_events events;

    bound_store("count", "70x50", "16x8", MODE_SPLIT);
    prepare((wgtune_bind_options){0}, 0);
    assert_int_equal(wgtune_enqueue(bound, queue, 2, NULL, size, 0, NULL, events.event), 0);
    assert_int_equal(launch_count, 1);
    clReleaseEvent(events.event[0]);

    assert_int_equal(wgtune_enqueue(bound, queue, 2, NULL, size, 0, NULL, NULL), CL_SUCCESS);
    assert_int_equal(launch_count, 1 + 4);

    assert_int_equal(lookup_enqueue(bound, &call, true, &events), CL_SUCCESS);
    assert_int_equal(events.count, 4);
    for (size_t i = 0; i < events.count; i++)
        clReleaseEvent(events.event[i]);

    clFinish(queue);
    clReleaseCommandQueue(queue);
}

static cl_int CL_API_CALL report_another_device(cl_command_queue queue, cl_uint name,
                                                size_t size_bytes, void *value, size_t *needed)
{
    memset(value, 0, size_bytes);
    return CL_SUCCESS;
}

static void a_queue_on_another_device_gets_the_fallback(void **state)
{
    bound_store("count", "70x50", "10x5", MODE_EXACT);
    driver.clGetCommandQueueInfo = report_another_device;
    prepare((wgtune_bind_options){0}, 0);

    assert_int_equal(launch(NULL), CL_SUCCESS);
    assert_string_equal(first_local.chars, "auto");
    assert_visited(0, 0, 70, 50);
}

static void bad_arguments_give_opencl_codes(void **state)
{
    prepare((wgtune_bind_options){0}, 0);

    assert_int_equal(wgtune_enqueue(NULL, live.queue, 2, NULL, size, 0, NULL, NULL),
                     CL_INVALID_KERNEL);
    assert_int_equal(wgtune_enqueue(bound, live.queue, 0, NULL, size, 0, NULL, NULL),
                     CL_INVALID_WORK_DIMENSION);
    assert_int_equal(wgtune_enqueue(bound, NULL, 2, NULL, size, 0, NULL, NULL),
                     CL_INVALID_COMMAND_QUEUE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_stored_size_is_launched, bound_reset),
        cmocka_unit_test_setup(a_launch_with_an_offset_is_never_padded, bound_reset),
        cmocka_unit_test_setup(a_result_for_lookup_alone_is_not_launched, bound_reset),
        cmocka_unit_test_setup(a_refused_launch_is_retried_with_the_fallback, bound_reset),
        cmocka_unit_test_setup(a_split_covers_the_range_once_from_its_offset, bound_reset),
        cmocka_unit_test_setup(forbidding_splits_gives_one_command, bound_reset),
        cmocka_unit_test_setup(no_work_runs_twice_whichever_piece_is_refused, bound_reset),
        cmocka_unit_test_setup(a_split_keeps_wait_list_and_event_on_an_out_of_order_queue,
                               bound_reset),
        cmocka_unit_test_setup(one_event_never_times_a_split, bound_reset),
        cmocka_unit_test_setup(a_queue_on_another_device_gets_the_fallback, bound_reset),
        cmocka_unit_test_setup(bad_arguments_give_opencl_codes, bound_reset),
    };

    return cmocka_run_group_tests(tests, bound_group_open, bound_group_close);
}
