/* Times the fills of a large buffer against memset and memcpy, and the identity of a source. */
#include "profile/fill.h"
#include "core/source.h"
#include "core/text.h"
#include "measure/clock.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 6400 * 6400 * 4, SOURCE_BYTES = 64 << 10, REPEATS = 5 };

enum { JOB_MEMSET = SCALAR_COUNT, JOB_MEMCPY, JOB_CONSTANT, JOB_IDENTITY, JOB_COUNT };

static const char *const job_names[] = {"memset", "memcpy", "constant", "identity, 64 KiB"};

static void run_job(int job, char *buffer, const char *other)
{
    if (job == JOB_MEMSET)
        memset(buffer, 1, BUFFER_BYTES);
    else if (job == JOB_MEMCPY)
        memcpy(buffer, other, BUFFER_BYTES);
    else if (job == JOB_CONSTANT)
        fill_repeat(buffer, BUFFER_BYTES, &(float){1}, sizeof(float));
    else if (job == JOB_IDENTITY)
        source_identity(other, SOURCE_BYTES);
    else if (scalar_types[job].is_float)
        fill_random_reals(buffer, BUFFER_BYTES, (scalar_kind)job, 1, 0, 1);
    else
        fill_random_integers(buffer, BUFFER_BYTES, (scalar_kind)job, 1, 0, 99);
}

int main(void)
{
    char *buffer = malloc((size_t)2 * BUFFER_BYTES);
    if (!buffer)
        return EXIT_FAILURE;

    memset(buffer, 'a', (size_t)2 * BUFFER_BYTES);
    printf("%.0f MB, the best of %d\n", BUFFER_BYTES / 1e6, REPEATS);

    for (int job = 0; job < JOB_COUNT; job++) {
        double best_s = INFINITY;

        for (int i = 0; i < REPEATS; i++) {
            double start_s = clock_now_s();

            run_job(job, buffer, buffer + BUFFER_BYTES);
            best_s = fmin(best_s, clock_now_s() - start_s);
        }
        printf("%-17s %s\n",
               job < SCALAR_COUNT ? scalar_types[job].name : job_names[job - SCALAR_COUNT],
               text_duration(best_s * 1e9).chars);
    }

    free(buffer);
    return 0;
}
