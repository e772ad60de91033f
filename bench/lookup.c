/* Times libwgtune and `wgtune query` against a database of 100,000 results, on the default device.
 * Usage: lookup WGTUNE DATABASE, where DATABASE is a scratch file that it replaces. */
#include "lookup/lookup.h"
#include "core/random.h"
#include "db/store.h"
#include "measure/clock.h"
#include "tests/support/live_kernel.h"

#include <fcntl.h>
#include <spawn.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KERNELS = 1000, SIZES = 100, PROBES = 1024, ROUNDS = 31, EXHAUSTIVE_TRIALS = 35000 };

typedef struct {
    const char *path;
    live_kernel live;
    wgtune_kernel *bound;
    sqlite3_stmt *select;
    size_t probes[PROBES][2];
    char *const *command;
} scene;

static void require(bool succeeded, const char *action)
{
    if (!succeeded) {
        fprintf(stderr, "cannot %s\n", action);
        exit(1);
    }
}

static uint64_t clock_ns(void)
{
    return (uint64_t)(clock_now_s() * 1e9);
}

static size_t tuned_side(size_t at)
{
    return 1001 + 30 * at;
}

/* The first kernel is the live one. */
static void fill_database(const scene *s)
{
    store *db = NULL;

    remove(s->path);
    require(!store_open(&db, s->path, STORE_WRITE, NULL) && !store_begin(db, NULL), "open");

    for (size_t i = 0; i < (size_t)KERNELS * SIZES; i++) {
        size_t side = tuned_side(i / KERNELS);
        char name[32];

        snprintf(name, sizeof name, "kernel%zu", i % KERNELS);
        run record = sample_run(name, shape_text((shape){2, {side, side}}).chars, 1);

        record.device = s->live.info;
        record.trial_count--;
        free(record.trials[record.trial_count].reason);
        if (i % KERNELS == 0)
            record.kernel = record.builds[0].id = live_build_identity(live_source, NULL);

        require(!store_save_run(NULL, db, &record, NULL), "save a run");
        run_clear(&record);
    }

    require(!store_commit(db, NULL), "commit");
    store_close(db);
}

/* The median over the rounds of the time of one of `repeats` calls. */
static double report(const char *label, void (*action)(scene *, size_t), scene *s, size_t repeats)
{
    uint64_t rounds_ns[ROUNDS];

    for (size_t round = 0; round < ROUNDS; round++) {
        uint64_t start_ns = clock_ns();

        for (size_t i = 0; i < repeats; i++)
            action(s, i % PROBES);
        rounds_ns[round] = clock_ns() - start_ns;
    }

    double ns =
        (double)stats_estimate((sample_view){rounds_ns, ROUNDS}).median_ns / (double)repeats;

    printf("%-48s %s\n", label, text_duration(ns).chars);
    return ns;
}

static void open_and_bind(scene *s, size_t probe)
{
    wgtune_db *db = NULL;
    wgtune_kernel *kernel = NULL;

    require(!wgtune_open(&db, s->path) &&
                !wgtune_bind(&kernel, db, s->live.kernel, s->live.device, NULL) &&
                lookup_has_answers(kernel),
            "bind");
    wgtune_close(db);
    wgtune_unbind(kernel);
}

static void look_up(scene *s, size_t probe)
{
    wgtune_launch launch;

    wgtune_lookup(&launch, s->bound, 2, s->probes[probe]);
}

static void select_row(scene *s, size_t probe)
{
    sqlite3_bind_int64(s->select, 1, (sqlite3_int64)s->probes[probe][0]);
    sqlite3_bind_int64(s->select, 2, (sqlite3_int64)s->probes[probe][1]);
    require(sqlite3_step(s->select) == SQLITE_ROW && sqlite3_column_int(s->select, 0) > 0,
            "select");
    sqlite3_reset(s->select);
}

static void enqueue(scene *s, size_t probe)
{
    wgtune_enqueue(s->bound, s->live.queue, 2, NULL, s->probes[probe], 0, NULL, NULL);
}

static void run_command(scene *s, size_t probe)
{
    posix_spawn_file_actions_t silence;
    pid_t child = 0;
    int status = 0;

    posix_spawn_file_actions_init(&silence);
    posix_spawn_file_actions_addopen(&silence, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    require(!posix_spawn(&child, s->command[0], &silence, NULL, s->command, environ) &&
                waitpid(child, &status, 0) == child && status == 0,
            "run a command");
    posix_spawn_file_actions_destroy(&silence);
}

/* A launch costs microseconds, whose noise would drown what the library adds. */
static cl_int CL_API_CALL launch_nothing(cl_command_queue queue, cl_kernel kernel, cl_uint dims,
                                         const size_t *offset, const size_t *global,
                                         const size_t *local, cl_uint wait_count,
                                         const cl_event *wait_list, cl_event *event)
{
    return CL_SUCCESS;
}

/* Random tuned sizes, each moved by `shift`, which must all get `match`. */
static void aim(scene *s, size_t shift, wgtune_match match)
{
    for (size_t i = 0; i < PROBES; i++) {
        wgtune_launch launch;

        s->probes[i][0] = s->probes[i][1] = tuned_side(random_at(1, i) % (SIZES - 1)) + shift;
        wgtune_lookup(&launch, s->bound, 2, s->probes[i]);
        require(launch.match == match, "get the expected kind of answer");
    }
}

/* The least that SQL can do for a lookup: one row by primary key, from a table of these sizes. */
static double time_select(scene *s)
{
    sqlite3 *db = NULL;

    sqlite3_open(s->path, &db);
    sqlite3_exec(db,
                 "CREATE TABLE plain (x, y, local_x, local_y, PRIMARY KEY (x, y)) WITHOUT ROWID;"
                 "INSERT INTO plain SELECT size_x, size_y, local_x, local_y FROM best"
                 " WHERE name = 'kernel0'",
                 NULL, NULL, NULL);
    sqlite3_prepare_v2(db, "SELECT local_x, local_y FROM plain WHERE x = ? AND y = ?", -1,
                       &s->select, NULL);

    double ns = report("prepared SELECT", select_row, s, 2000);

    sqlite3_exec(db, "BEGIN", NULL, NULL, NULL);
    report("  while holding the file's lock throughout", select_row, s, 2000);

    sqlite3_finalize(s->select);
    sqlite3_close(db);
    return ns;
}

static void time_library(scene *s)
{
    const wgtune_bind_options options = {.allow_padding = CL_TRUE};
    opencl_api stubbed = opencl_loader;
    wgtune_db *db = NULL;

    stubbed.clEnqueueNDRangeKernel = launch_nothing;
    require(!wgtune_open(&db, s->path) && !lookup_bind(&s->bound, &stubbed, db, s->live.kernel,
                                                       s->live.device, (identity){""}, &options),
            "bind");
    wgtune_close(db);

    report("open, bind, close and unbind", open_and_bind, s, 5);

    aim(s, 0, WGTUNE_MATCH_EXACT);
    double lookup_ns = report("lookup, exact", look_up, s, 50000);
    printf("%-48s %.0fx\n", "prepared SELECT over exact lookup", time_select(s) / lookup_ns);
    report("enqueue, exact, without the driver's launch", enqueue, s, 50000);

    aim(s, 2, WGTUNE_MATCH_ESTIMATED);
    report("lookup, estimated", look_up, s, 50000);
    report("enqueue, estimated, without the driver's launch", enqueue, s, 50000);

    aim(s, 9000, WGTUNE_MATCH_NONE);
    report("lookup, no record", look_up, s, 50000);
    lookup_free(s->bound);
}

static void time_query(scene *s, char *self, char *tool)
{
    char *bare[] = {self, NULL};
    char *query[] = {tool,   "query",         "kernel0",  "--padded",        "--size", "1001x1001",
                     "--db", (char *)s->path, "--device", s->live.info.name, NULL};

    s->command = query;
    report("wgtune query, device named from the database", run_command, s, 1);

    query[8] = NULL;
    double query_ns = report("wgtune query, default device", run_command, s, 1);

    s->command = bare;
    printf("%-48s %.2fx\n", "  query over that",
           query_ns / report("bare driver start-up", run_command, s, 1));
}

static int pass_over(run *record, void *context, error_text *error)
{
    return 0;
}

static void time_exhaustive_run(const scene *s)
{
    run record = sample_run("exhaustive", "2048x2048", 1);
    store *db = NULL;

    while (record.trial_count < EXHAUSTIVE_TRIALS)
        sample_add_trial(&record, "8x8", MODE_EXACT, 200000, 0)->fresh_count = 0;

    remove(s->path);
    require(!store_open(&db, s->path, STORE_WRITE, NULL), "open");

    uint64_t start_ns = clock_ns();
    require(!store_save_run(NULL, db, &record, NULL), "save");
    uint64_t saved_ns = clock_ns();
    require(!store_each_run(db, &(run_filter){0}, pass_over, NULL, NULL), "load");

    printf("%-48s %s, %s\n", "save, load a run of 35,000 trials",
           text_duration((double)(saved_ns - start_ns)).chars,
           text_duration((double)(clock_ns() - saved_ns)).chars);
    store_close(db);
    run_clear(&record);
}

/* With no arguments the program is the yardstick for `query`: it only finds a device. */
static int start_driver(void)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;

    return clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
           clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS;
}

int main(int argc, char **argv)
{
    static scene s;

    if (argc != 3)
        return start_driver();

    s.path = argv[2];
    live_open(&s.live);
    fill_database(&s);
    printf("%s; %d kernels at %d sizes each\n", s.live.info.name, KERNELS, SIZES);

    time_library(&s);
    time_query(&s, argv[0], argv[1]);
    time_exhaustive_run(&s);

    remove(s.path);
    live_close(&s.live);
    return 0;
}
