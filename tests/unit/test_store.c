/* The store: what goes in comes out, answers follow the runs, and other files are left alone. */
#include "core/file.h"
#include "db/sql.h"
#include "db/store.h"
#include "tests/support/sample_runs.h"
#include "tests/support/unit.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char path[] = "store.db";
static error_text error;

static int start_afresh(void **state)
{
    remove(path);
    return 0;
}

/* Runs SQL as a person would, and returns the first value of its last row. */
static short_text ask(const char *sql)
{
    sqlite3 *db = NULL;
    char **cells = NULL;
    int rows = 0;
    int columns = 0;
    short_text value = {""};

    assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
    assert_int_equal(sqlite3_get_table(db, sql, &cells, &rows, &columns, NULL), SQLITE_OK);
    if (rows > 0 && cells[rows * columns])
        snprintf(value.chars, sizeof value.chars, "%s", cells[rows * columns]);

    sqlite3_free_table(cells);
    sqlite3_close(db);
    return value;
}

static void assert_sql(const char *sql, const char *expected)
{
    short_text value = ask(sql);

    assert_string_equal(value.chars, expected);
}

static int keep_last(run *record, void *context, error_text *unused)
{
    run_clear(context);
    *(run *)context = *record;
    *record = (run){0};
    return 0;
}

static int count_one(run *record, void *context, error_text *unused)
{
    ++*(size_t *)context;
    return 0;
}

static int visit_runs(run_filter filter, run_visitor *visit, void *context)
{
    store *db = NULL;
    int code = store_open(&db, path, STORE_READ, &error);

    if (code == 0)
        code = store_each_run(db, &filter, visit, context, &error);
    store_close(db);
    return code;
}

static size_t count_runs(run_filter filter)
{
    size_t count = 0;

    assert_int_equal(visit_runs(filter, count_one, &count), 0);
    return count;
}

static void save_winner(const char *local, int64_t time_us, run_stop stop)
{
    run record = sample_run_empty("blur", "64x64", time_us);

    record.stop = stop;
    sample_add_trial(&record, local, MODE_EXACT, 1000, 1);
    sample_save(path, &record);
}

static void a_run_comes_back_as_it_was_saved(void **state)
{
    run saved = sample_run("it's \"blur\"", "342x129", 7);
    run loaded = {0};
    store *db = NULL;

    saved.aliases = malloc(sizeof *saved.aliases);
    saved.aliases[saved.alias_count++] = sample_identity("binary");
    saved.copy_bytes_per_s = UINT64_MAX;
    saved.busy = true;
    sample_add_build(&saved, "{\"VEC\":4}", "-DVEC=4");

    assert_int_equal(store_open(&db, path, STORE_WRITE, &error), 0);
    assert_int_equal(store_save_run(NULL, db, &saved, &error), 0);
    store_close(db);
    assert_int_equal(visit_runs((run_filter){0}, keep_last, &loaded), 0);

    /* The static analyser does not know that a failed assertion ends the test. */
    if (!loaded.trials)
        abort();

    assert_int_equal(loaded.trial_count, 5);
    assert_string_equal(loaded.name, saved.name);
    assert_string_equal(loaded.device.name, saved.device.name);
    assert_true(shape_equal(loaded.device.max_sides, saved.device.max_sides));
    assert_string_equal(loaded.aliases[0].hex, saved.aliases[0].hex);
    assert_true(loaded.build_count == 2 && strcmp(loaded.builds[1].defines, "-DVEC=4") == 0);
    assert_true(loaded.busy && loaded.copy_bytes_per_s == UINT64_MAX);
    assert_int_equal(loaded.trials[1].what.mode, MODE_PADDED);
    assert_memory_equal(loaded.trials[1].samples_ns, saved.trials[1].samples_ns, 72);
    assert_null(loaded.trials[1].reason);
    assert_string_equal(loaded.trials[4].reason, saved.trials[4].reason);

    run_clear(&saved);
    run_clear(&loaded);
}

static void the_view_shows_the_best_single_launch(void **state)
{
    run record = sample_run_empty("blur", "1030x100", 1);

    sample_add_trial(&record, "32x8", MODE_SPLIT, 100, 1);
    sample_add_trial(&record, "10x20", MODE_EXACT, 200, 2);
    sample_add_trial(&record, "auto", MODE_AUTO, 900, 3);
    sample_save(path, &record);

    assert_sql("SELECT printf('%s %s %d %d', size, local, median_ns, baseline_median_ns) FROM best",
               "1030x100 10x20 200 900");
    assert_sql("PRAGMA journal_mode", "delete");
    assert_int_equal(strtol(ask("PRAGMA user_version").chars, NULL, 10), SQL_SCHEMA_VERSION);
}

static void the_latest_complete_run_answers_whatever_the_order(void **state)
{
    save_winner("8x8", 2, STOP_CONVERGED);
    save_winner("4x4", 1, STOP_CONVERGED);
    save_winner("2x2", 3, STOP_UNFINISHED);

    assert_sql("SELECT group_concat(local) FROM best", "8x8");
    assert_int_equal(count_runs((run_filter){0}), 3);
    assert_int_equal(count_runs((run_filter){.current_only = true}), 1);
}

static void a_failed_run_withdraws_earlier_answers(void **state)
{
    save_winner("8x8", 1, STOP_CONVERGED);
    save_winner("4x4", 2, STOP_FAILED);

    assert_sql("SELECT count(*) FROM answers", "0");
    assert_int_equal(count_runs((run_filter){.current_only = true}), 0);
}

static void a_complete_run_replaces_its_checkpoint_and_stays(void **state)
{
    save_winner("2x2", 1, STOP_UNFINISHED);
    save_winner("4x4", 1, STOP_CONVERGED);
    save_winner("8x8", 1, STOP_UNFINISHED);
    save_winner("16x16", 1, STOP_CONVERGED);

    assert_sql("SELECT group_concat(local_x) FROM trials", "4");
}

static void forgetting_the_current_run_brings_back_the_one_before(void **state)
{
    store *db = NULL;
    size_t deleted = 0;

    save_winner("4x4", 1, STOP_CONVERGED);
    save_winner("8x8", 2, STOP_CONVERGED);
    assert_int_equal(store_open(&db, path, STORE_WRITE, &error), 0);

    assert_int_equal(store_forget(&deleted, db, &(run_filter){.current_only = true}, &error), 0);
    assert_int_equal(deleted, 1);
    assert_sql("SELECT local FROM best", "4x4");

    assert_int_equal(store_forget(&deleted, db, &(run_filter){.name = "blur"}, &error), 0);
    assert_sql("SELECT (SELECT count(*) FROM trials) + (SELECT count(*) FROM answers)", "0");
    store_close(db);
}

static void filters_select_by_name_device_and_size(void **state)
{
    run first = sample_run("blur", "64x64", 1);
    run second = sample_run("sharpen", "128x128", 1);
    shape size = second.size;

    second.device = sample_device("Other Card");
    sample_save(path, &first);
    sample_save(path, &second);

    assert_int_equal(count_runs((run_filter){.name = "blur"}), 1);
    assert_int_equal(count_runs((run_filter){.device = "other"}), 1);
    assert_int_equal(count_runs((run_filter){.sizes = &size, .size_count = 1}), 1);
    assert_int_equal(count_runs((run_filter){.name = "blur", .device = "other"}), 0);
}

static void reading_a_missing_database_creates_nothing(void **state)
{
    assert_int_equal(count_runs((run_filter){0}), 0);
    assert_int_not_equal(access(path, F_OK), 0);
}

static void assert_refused_untouched(const char *message)
{
    file_bytes before;
    file_bytes after;
    store *db = NULL;

    assert_int_equal(file_read(&before, path, 1 << 20, &error), 0);
    assert_int_equal(store_open(&db, path, STORE_WRITE, &error), WGTUNE_ERROR_STORE);
    assert_contains(error.message, message);
    assert_contains(error.message, path);
    assert_int_equal(file_read(&after, path, 1 << 20, &error), 0);

    assert_int_equal(before.size_bytes, after.size_bytes);
    assert_memory_equal(before.data, after.data, before.size_bytes);
    free(before.data);
    free(after.data);
}

static void a_foreign_database_is_refused_untouched(void **state)
{
    ask("CREATE TABLE recipes (dish)");
    assert_refused_untouched("not a wgtune database");
}

static void a_newer_database_is_refused_untouched(void **state)
{
    save_winner("4x4", 1, STOP_CONVERGED);
    ask("PRAGMA user_version = 999");
    assert_refused_untouched("newer wgtune");
}

static void a_damaged_run_is_an_error_not_a_crash(void **state)
{
    size_t count = 0;

    save_winner("4x4", 1, STOP_CONVERGED);
    ask("UPDATE trials SET build = 7");

    assert_int_equal(visit_runs((run_filter){0}, count_one, &count), WGTUNE_ERROR_STORE);
    assert_contains(error.message, "damaged");
}

static void a_reader_recovers_from_a_killed_writer(void **state)
{
    save_winner("4x4", 1, STOP_CONVERGED);

    pid_t writer = fork();

    if (writer == 0) {
        sqlite3 *db = NULL;

        sqlite3_open(path, &db);
        sqlite3_exec(db, "BEGIN; DELETE FROM runs", NULL, NULL, NULL);
        sqlite3_db_cacheflush(db);
        raise(SIGKILL);
    }
    waitpid(writer, NULL, 0);

    assert_int_equal(access("store.db-journal", F_OK), 0);
    assert_int_equal(count_runs((run_filter){0}), 1);
}

static void writers_that_start_together_wait_their_turn(void **state)
{
    enum { WRITERS = 8 };

    for (int i = 0; i < WRITERS; i++) {
        if (fork() == 0) {
            save_winner("4x4", i, STOP_CONVERGED);
            _exit(0);
        }
    }
    while (wait(NULL) > 0)
        continue;

    assert_int_equal(count_runs((run_filter){0}), WRITERS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_run_comes_back_as_it_was_saved, start_afresh),
        cmocka_unit_test_setup(the_view_shows_the_best_single_launch, start_afresh),
        cmocka_unit_test_setup(the_latest_complete_run_answers_whatever_the_order, start_afresh),
        cmocka_unit_test_setup(a_failed_run_withdraws_earlier_answers, start_afresh),
        cmocka_unit_test_setup(a_complete_run_replaces_its_checkpoint_and_stays, start_afresh),
        cmocka_unit_test_setup(forgetting_the_current_run_brings_back_the_one_before, start_afresh),
        cmocka_unit_test_setup(filters_select_by_name_device_and_size, start_afresh),
        cmocka_unit_test_setup(reading_a_missing_database_creates_nothing, start_afresh),
        cmocka_unit_test_setup(a_foreign_database_is_refused_untouched, start_afresh),
        cmocka_unit_test_setup(a_newer_database_is_refused_untouched, start_afresh),
        cmocka_unit_test_setup(a_damaged_run_is_an_error_not_a_crash, start_afresh),
        cmocka_unit_test_setup(a_reader_recovers_from_a_killed_writer, start_afresh),
        cmocka_unit_test_setup(writers_that_start_together_wait_their_turn, start_afresh),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
