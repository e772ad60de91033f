/* The library with databases that are missing, broken, locked, newer, or one behind another. */
#include "tests/support/bound.h"

#include <pthread.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const size_t size[] = {64, 64};

/* Closes `db`. */
static wgtune_launch ask(wgtune_db *db, const char *text)
{
    shape range = sample_shape(text);
    wgtune_kernel *kernel = NULL;
    wgtune_launch launch;

    assert_int_equal(wgtune_bind(&kernel, db, live.kernel, live.device, NULL), 0);
    wgtune_close(db);

    assert_int_equal(wgtune_lookup(&launch, kernel, range.dims, range.side), 0);
    assert_int_equal(wgtune_enqueue(kernel, live.queue, 2, NULL, size, 0, NULL, NULL), CL_SUCCESS);
    assert_int_equal(clFinish(live.queue), CL_SUCCESS);
    wgtune_unbind(kernel);
    return launch;
}

static wgtune_db *opened(const char *path)
{
    wgtune_db *db = NULL;

    assert_int_equal(wgtune_open(&db, path), 0);
    return db;
}

static sqlite3 *tamper(const char *sql)
{
    sqlite3 *db = NULL;

    assert_int_equal(sqlite3_open(BOUND_DB, &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    return db;
}

static void a_missing_database_is_no_error_and_is_not_created(void **state)
{
    assert_launch(ask(opened(BOUND_DB), "64x64"), "auto", WGTUNE_REASON_NO_DATABASE);
    assert_launch(ask(opened("no/such/folder.db"), "64x64"), "auto", WGTUNE_REASON_NO_DATABASE);
    assert_int_not_equal(access(BOUND_DB, F_OK), 0);
}

static void a_foreign_truncated_or_damaged_database_gives_the_fallback(void **state)
{
    sqlite3_close(tamper("CREATE TABLE recipes (dish)"));
    assert_launch(ask(opened(BOUND_DB), "64x64"), "auto", WGTUNE_REASON_UNREADABLE);
    remove(BOUND_DB);

    bound_store("count", "64x64", "4x16", MODE_EXACT);
    sqlite3_close(tamper("UPDATE answers SET local_y = 0"));
    assert_launch(ask(opened(BOUND_DB), "64x64"), "auto", WGTUNE_REASON_UNREADABLE);

    assert_int_equal(truncate(BOUND_DB, 6000), 0);
    assert_launch(ask(opened(BOUND_DB), "64x64"), "auto", WGTUNE_REASON_UNREADABLE);
    assert_launch(ask(opened("."), "64x64"), "auto", WGTUNE_REASON_UNREADABLE);
}

static void a_stored_size_that_is_illegal_is_passed_over(void **state)
{
    bound_store("count", "64x64", "4x16", MODE_EXACT);
    sqlite3_close(tamper("UPDATE answers SET local_x = 7 WHERE rank = 1"));
    assert_launch(ask(opened(BOUND_DB), "64x64"), "auto", WGTUNE_REASON_NONE);

    sqlite3_close(
        tamper("UPDATE answers SET local_x = 4, range_x = 128, trial = 9 WHERE rank = 1"));
    assert_launch(ask(opened(BOUND_DB), "64x64"), "auto", WGTUNE_REASON_NONE);
}

static void a_locked_database_gives_the_fallback(void **state)
{
    bound_store("count", "64x64", "4x16", MODE_EXACT);
    sqlite3 *writer = tamper("BEGIN EXCLUSIVE");

    assert_launch(ask(opened(BOUND_DB), "64x64"), "auto", WGTUNE_REASON_LOCKED);
    sqlite3_close(writer);
    assert_launch(ask(opened(BOUND_DB), "64x64"), "4x16", WGTUNE_REASON_NONE);
}

static void a_newer_database_is_read_if_it_allows_this_reader(void **state)
{
    bound_store("count", "64x64", "4x16", MODE_EXACT);

    sqlite3_close(tamper("PRAGMA user_version = 999"));
    assert_launch(ask(opened(BOUND_DB), "64x64"), "4x16", WGTUNE_REASON_NONE);

    sqlite3_close(tamper("UPDATE format SET oldest_reader = 999"));
    assert_launch(ask(opened(BOUND_DB), "64x64"), "auto", WGTUNE_REASON_TOO_NEW);
}

static void store_read_only(const char *path, const char *local, const char *only_size)
{
    bound_store("count", "64x64", local, MODE_EXACT);
    bound_store("count", only_size, local, MODE_EXACT);
    assert_int_equal(rename(BOUND_DB, path), 0);
    assert_int_equal(chmod(path, 0444), 0);
}

static void the_systems_and_an_applications_database_stand_behind_the_users(void **state)
{
    store_read_only("user.db", "2x2", "2x2");
    store_read_only("system.db", "4x4", "4x4");
    store_read_only("application.db", "8x8", "8x8");
    setenv("WGTUNE_DB", "user.db", 1);
    setenv("WGTUNE_SYSTEM_DB", "system.db", 1);

    assert_launch(ask(opened(NULL), "64x64"), "2x2", WGTUNE_REASON_NONE);
    assert_launch(ask(opened(NULL), "4x4"), "4x4", WGTUNE_REASON_NONE);
    assert_launch(ask(opened("user.db"), "4x4"), "auto", WGTUNE_REASON_OTHER_SIZE);

    wgtune_db *db = opened(NULL);

    assert_int_equal(wgtune_add_database(db, "application.db"), 0);
    assert_launch(ask(db, "8x8"), "8x8", WGTUNE_REASON_NONE);
}

static cl_uint references(cl_kernel kernel)
{
    cl_uint count = 0;

    clGetKernelInfo(kernel, CL_KERNEL_REFERENCE_COUNT, sizeof count, &count, NULL);
    return count;
}

static void a_binding_retains_its_kernel_and_keeps_its_snapshot(void **state)
{
    wgtune_db *db = opened(BOUND_DB);
    wgtune_kernel *kernel = NULL;
    wgtune_launch launch;
    cl_uint before = references(live.kernel);

    bound_store("count", "64x64", "4x16", MODE_EXACT);
    assert_int_equal(wgtune_bind(&kernel, db, live.kernel, live.device, NULL), 0);
    wgtune_close(db);
    bound_store("count", "64x64", "8x8", MODE_EXACT);

    assert_int_equal(wgtune_lookup(&launch, kernel, 2, size), 0);
    assert_launch(launch, "4x16", WGTUNE_REASON_NONE);
    assert_int_equal(references(live.kernel), before + 1);
    wgtune_unbind(kernel);
    assert_int_equal(references(live.kernel), before);
}

static void a_lookup_calls_no_driver(void **state)
{
    bound_store("count", "64x64", "4x16", MODE_EXACT);
    bound_with(live.kernel, (wgtune_bind_options){0});
    driver = (opencl_api){0};

    assert_launch(bound_lookup("64x64"), "4x16", WGTUNE_REASON_NONE);
    assert_launch(bound_lookup("65x65"), "auto", WGTUNE_REASON_OTHER_SIZE);
}

/* Returns its argument if all went well. */
static void *bind_and_launch(void *db)
{
    bool good = true;

    for (int i = 0; good && i < 20; i++) {
        wgtune_kernel *own = NULL;
        wgtune_launch launch;

        good = wgtune_bind(&own, db, live.kernel, live.device, NULL) == 0 &&
               wgtune_lookup(&launch, own, 2, size) == 0 && launch.local[1] == 16 &&
               wgtune_enqueue(bound, live.queue, 2, NULL, size, 0, NULL, NULL) == CL_SUCCESS;
        wgtune_unbind(own);
    }
    return good ? db : NULL;
}

static void threads_share_a_database_and_a_binding(void **state)
{
    pthread_t threads[8];
    wgtune_db *db = opened(BOUND_DB);

    bound_store("count", "64x64", "4x16", MODE_EXACT);
    bound_with(live.kernel, (wgtune_bind_options){0});

    for (size_t i = 0; i < 8; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, bind_and_launch, db), 0);
    for (size_t i = 0; i < 8; i++) {
        void *outcome = NULL;

        pthread_join(threads[i], &outcome);
        assert_non_null(outcome);
    }

    clFinish(live.queue);
    wgtune_close(db);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_missing_database_is_no_error_and_is_not_created, bound_reset),
        cmocka_unit_test_setup(a_foreign_truncated_or_damaged_database_gives_the_fallback,
                               bound_reset),
        cmocka_unit_test_setup(a_stored_size_that_is_illegal_is_passed_over, bound_reset),
        cmocka_unit_test_setup(a_locked_database_gives_the_fallback, bound_reset),
        cmocka_unit_test_setup(a_newer_database_is_read_if_it_allows_this_reader, bound_reset),
        cmocka_unit_test_setup(the_systems_and_an_applications_database_stand_behind_the_users,
                               bound_reset),
        cmocka_unit_test_setup(a_binding_retains_its_kernel_and_keeps_its_snapshot, bound_reset),
        cmocka_unit_test_setup(a_lookup_calls_no_driver, bound_reset),
        cmocka_unit_test_setup(threads_share_a_database_and_a_binding, bound_reset),
    };

    return cmocka_run_group_tests(tests, bound_group_open, bound_group_close);
}
