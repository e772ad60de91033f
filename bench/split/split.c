/* Times wgtune_enqueue beside a launch with a NULL local size, from the call until the queue is
 * empty, for the transpose in this folder. Usage: split DATABASE SOURCE SIZE */
#include "core/file.h"
#include "measure/clock.h"
#include "tests/support/live_kernel.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 21, MAX_SOURCE_BYTES = 1 << 16 };

/* `tuned` is NULL for the driver's choice. */
static uint64_t time_launch(const live_kernel *live, cl_kernel kernel, const wgtune_kernel *tuned,
                            shape size)
{
    double start_s = clock_now_s();
    cl_int status = tuned ? wgtune_enqueue(tuned, live->queue, 2, NULL, size.side, 0, NULL, NULL)
                          : clEnqueueNDRangeKernel(live->queue, kernel, 2, NULL, size.side, NULL, 0,
                                                   NULL, NULL);

    if (status != CL_SUCCESS || clFinish(live->queue) != CL_SUCCESS)
        abort();
    return (uint64_t)((clock_now_s() - start_s) * 1e9);
}

static void race(const live_kernel *live, cl_kernel kernel, const wgtune_kernel *tuned, shape size)
{
    uint64_t auto_ns[ROUNDS + 1];
    uint64_t tuned_ns[ROUNDS + 1];

    for (size_t round = 0; round <= ROUNDS; round++) {
        auto_ns[round] = time_launch(live, kernel, NULL, size);
        tuned_ns[round] = time_launch(live, kernel, tuned, size);
    }

    /* The first launch of a size is no sample. */
    sample_view by_driver = {auto_ns + 1, ROUNDS};
    sample_view by_wgtune = {tuned_ns + 1, ROUNDS};
    speedup gain = stats_speedup(by_wgtune, by_driver, 0);

    printf("%s on %s: auto %s, wgtune_enqueue %s: %.2fx (%.2f to %.2f)\n", shape_text(size).chars,
           live->info.name, text_duration((double)stats_estimate(by_driver).median_ns).chars,
           text_duration((double)stats_estimate(by_wgtune).median_ns).chars, gain.ratio, gain.low,
           gain.high);
}

int main(int argc, char **argv)
{
    file_bytes source;
    shape size;

    if (argc != 4 || shape_parse(&size, argv[3], NULL) < 0 || size.dims != 2 ||
        file_read(&source, argv[2], MAX_SOURCE_BYTES, NULL) < 0) {
        fputs("usage: split DATABASE SOURCE WIDTHxHEIGHT\n", stderr);
        return 2;
    }

    live_kernel live;
    wgtune_db *db = NULL;
    wgtune_kernel *tuned = NULL;
    cl_mem buffers[2];

    live_open(&live);
    cl_kernel kernel = live_build(&live, source.data, NULL);

    for (cl_uint i = 0; i < 2; i++) {
        size_t size_bytes = shape_volume(size) * sizeof(float);
        cl_int side = (cl_int)size.side[i];

        buffers[i] = clCreateBuffer(live.context, 0, size_bytes, NULL, NULL);
        clEnqueueFillBuffer(live.queue, buffers[i], &side, sizeof side, 0, size_bytes, 0, NULL,
                            NULL);
        clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]);
        clSetKernelArg(kernel, 2 + i, sizeof side, &side);
    }

    if (wgtune_open(&db, argv[1]) < 0 || wgtune_bind(&tuned, db, kernel, live.device, NULL) < 0)
        abort();
    race(&live, kernel, tuned, size);

    wgtune_unbind(tuned);
    wgtune_close(db);
    clReleaseMemObject(buffers[0]);
    clReleaseMemObject(buffers[1]);
    clReleaseKernel(kernel);
    live_close(&live);
    free(source.data);
    return 0;
}
