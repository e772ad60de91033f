/* The fixture of the library's tests. */
#include "tests/support/bound.h"

#include <stdio.h>

live_kernel live;
wgtune_kernel *bound;
opencl_api driver;

int bound_group_open(void **state)
{
    live_open(&live);
    return 0;
}

int bound_group_close(void **state)
{
    bound_reset(state);
    live_close(&live);
    return 0;
}

int bound_reset(void **state)
{
    lookup_free(bound);
    bound = NULL;
    driver = opencl_loader;
    remove(BOUND_DB);
    return 0;
}

void bound_with(cl_kernel kernel, wgtune_bind_options options)
{
    wgtune_db *db = NULL;

    lookup_free(bound);
    assert_int_equal(wgtune_open(&db, BOUND_DB), 0);
    assert_int_equal(
        lookup_bind(&bound, &driver, db, kernel, live.device, (identity){""}, &options), 0);
    wgtune_close(db);
}

void bound_store(const char *name, const char *size, const char *local, launch_mode mode)
{
    run record = live_run(&live, live_source, name, size);

    sample_add_trial(&record, local, mode, 1000, 1);
    sample_add_trial(&record, "auto", MODE_AUTO, 4000, 2);
    sample_save(BOUND_DB, &record);
}

wgtune_launch bound_lookup(const char *size)
{
    shape range = sample_shape(size);
    wgtune_launch launch;

    assert_int_equal(wgtune_lookup(&launch, bound, range.dims, range.side), 0);
    return launch;
}

void assert_launch(wgtune_launch launch, const char *local, wgtune_reason reason)
{
    short_text found = shape_text(shape_of(launch.dims, launch.local[0] ? launch.local : NULL));

    assert_string_equal(wgtune_strreason(launch.reason), wgtune_strreason(reason));
    assert_string_equal(found.chars, local);
    assert_int_equal(launch.match == WGTUNE_MATCH_NONE, reason != WGTUNE_REASON_NONE);
}
