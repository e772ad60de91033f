/* The helpers that compile ahead. They only save time, so one that fails is simply done without. */
#include "measure/compilers.h"

#include <sched.h>

enum { MAX_HELPER_DATA_BYTES = 512 << 20 };

bool compilers_needed(const device_entry *device)
{
    return device->info.kind == DEVICE_CPU && text_contains(device->platform, "Portable Computing");
}

static unsigned spare_cores(void)
{
    cpu_set_t cores;

    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) - 1 : 0;
}

void compilers_begin(compilers *pool, const worker_job *job, const device_entry *device,
                     uint64_t total_bytes)
{
    bool pays =
        job->will_launch && compilers_needed(device) && total_bytes <= MAX_HELPER_DATA_BYTES;
    unsigned spare = pays ? spare_cores() : 0;
    request ask = {.job = *job, .only_compiles = true, .candidate = job->first};

    pool->count = spare < MAX_HELPERS ? spare : MAX_HELPERS;
    for (channel *helper = pool->helpers; helper < pool->helpers + pool->count; helper++) {
        bool is_new = !channel_is_open(helper);
        if (is_new && channel_open(helper, NULL) != 0)
            continue;

        for (ask.kind = is_new ? ASK_DEVICES : ASK_BEGIN; ask.kind <= ASK_LIMITS; ask.kind++)
            channel_send(helper, &ask);
    }
}

static void drain(channel *c, const step_timeouts *timeouts)
{
    reply ignored;
    channel_loss loss;

    while (c->pending > 0)
        channel_receive(&ignored, &loss, c, timeouts);
}

void compilers_wait(compilers *pool, const step_timeouts *timeouts)
{
    for (size_t i = 0; i < MAX_HELPERS; i++)
        drain(&pool->helpers[i], timeouts);
}

void compilers_run(compilers *pool, channel *main, const candidate *candidates, size_t count,
                   const step_timeouts *timeouts)
{
    channel *open[MAX_HELPERS + 1] = {main};
    size_t open_count = 1;

    for (channel *helper = pool->helpers; helper < pool->helpers + pool->count; helper++)
        if (channel_is_open(helper))
            open[open_count++] = helper;
    if (open_count == 1 || count < 2)
        return;

    for (size_t i = 0; i < count; i++)
        channel_send(open[i % open_count],
                     &(request){.kind = ASK_COMPILE, .candidate = candidates[i]});
    for (size_t i = 0; i < open_count; i++)
        drain(open[i], timeouts);
}

void compilers_close(compilers *pool)
{
    for (size_t i = 0; i < MAX_HELPERS; i++)
        channel_close(&pool->helpers[i]);
}
