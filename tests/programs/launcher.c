/* An ordinary OpenCL program that knows nothing of wgtune, and prints a checksum of its output.
 *
 * Usage: launcher [OPTION...] FILE.cl KERNEL SIZE FACTOR...
 * It launches once for each FACTOR, with a new kernel object each time.
 *   -l SHAPE  state the local size        -o OPTIONS  build with these
 *   -b FILE   cache the binary there      -t COUNT    use threads, each with its own context
 *   -d        use the last device         -e          print each launch's time, from a callback
 *   -a        abort at the end */
#include "core/file.h"
#include "core/identity.h"
#include "core/shape.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_THREADS = 16, MAX_DEVICES = 8, MAX_FILE_BYTES = 1 << 24 };

static struct {
    file_bytes source;
    const char *function;
    const char *options;
    const char *cache;
    shape size;
    shape local;
    char **factors;
    bool prints_times;
    cl_device_id device;
} job;

static sem_t time_printed;

static void require(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "launcher: cannot %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static void save_binary(cl_program program)
{
    size_t size_bytes = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size_bytes, &size_bytes, NULL);

    unsigned char *binary = malloc(size_bytes);
    FILE *file = fopen(job.cache, "wb");
    require(binary && file, "save the binary");
    clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    fwrite(binary, 1, size_bytes, file);
    fclose(file);
    free(binary);
}

static cl_program build(cl_context context)
{
    file_bytes binary = {0};
    bool cached = job.cache && file_read(&binary, job.cache, MAX_FILE_BYTES, NULL) == 0;
    cl_program program =
        cached ? clCreateProgramWithBinary(context, 1, &job.device, &binary.size_bytes,
                                           (const unsigned char **)&binary.data, NULL, NULL)
               : clCreateProgramWithSource(context, 1, (const char **)&job.source.data, NULL, NULL);

    require(clBuildProgram(program, 0, NULL, job.options, NULL, NULL) == CL_SUCCESS, "build");
    if (job.cache && !cached)
        save_binary(program);
    free(binary.data);
    return program;
}

static void CL_CALLBACK print_time(cl_event event, cl_int state, void *unused)
{
    cl_ulong start_ns = 0;
    cl_ulong end_ns = 0;

    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start_ns, &start_ns, NULL);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end_ns, &end_ns, NULL);
    printf("%llu ns\n", (unsigned long long)(end_ns - start_ns));
    sem_post(&time_printed);
}

static void launch(cl_command_queue queue, cl_program program, const cl_mem *buffers, cl_int factor)
{
    const cl_int values[] = {(cl_int)job.size.side[0], (cl_int)job.size.side[1], factor};
    cl_kernel kernel = clCreateKernel(program, job.function, NULL);
    cl_event event;

    for (cl_uint i = 0; i < 2; i++)
        clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]);
    for (cl_uint i = 0; i < 3; i++)
        clSetKernelArg(kernel, 2 + i, sizeof(cl_int), &values[i]);

    const size_t *local = shape_is_auto(job.local) ? NULL : job.local.side;
    require(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, job.size.side, local, 0, NULL, &event) ==
                CL_SUCCESS,
            "launch");
    if (job.prints_times)
        clSetEventCallback(event, CL_COMPLETE, print_time, NULL);
    clReleaseEvent(event);
    clReleaseKernel(kernel);

    clFlush(queue);
    if (job.prints_times)
        sem_wait(&time_printed);
}

static void *compute(void *checksum)
{
    size_t count = shape_volume(job.size);
    size_t size_bytes = count * sizeof(cl_uint);
    cl_uint *data = calloc(count, sizeof *data);
    cl_context context = clCreateContext(NULL, 1, &job.device, NULL, NULL, NULL);
    require(data && context, "start");

    cl_mem buffers[2];
    buffers[1] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size_bytes, data, NULL);
    for (size_t i = 0; i < count; i++)
        data[i] = (cl_uint)(i * 2654435761U);
    buffers[0] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS, size_bytes,
                                data, NULL);

    cl_command_queue queue =
        clCreateCommandQueue(context, job.device, CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_program program = build(context);
    for (char **factor = job.factors; *factor; factor++)
        launch(queue, program, buffers, (cl_int)strtol(*factor, NULL, 10));

    clEnqueueReadBuffer(queue, buffers[1], CL_TRUE, 0, size_bytes, data, 0, NULL, NULL);
    *(identity *)checksum = identity_of_bytes(data, size_bytes);

    clReleaseProgram(program);
    clReleaseMemObject(buffers[0]);
    clReleaseMemObject(buffers[1]);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    free(data);
    return NULL;
}

static cl_device_id find_device(bool last)
{
    cl_platform_id platform;
    cl_device_id devices[MAX_DEVICES];
    cl_uint count;

    require(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS &&
                clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &count) ==
                    CL_SUCCESS,
            "find a device");
    return devices[last ? count - 1 : 0];
}

int main(int argc, char **argv)
{
    long thread_count = 1;
    bool aborts = false;
    bool last_device = false;

    for (int option; (option = getopt(argc, argv, "l:o:b:t:dea")) != -1;) {
        if (option == 'l')
            shape_parse(&job.local, optarg, NULL);
        job.options = option == 'o' ? optarg : job.options;
        job.cache = option == 'b' ? optarg : job.cache;
        thread_count = option == 't' ? strtol(optarg, NULL, 10) : thread_count;
        last_device |= option == 'd';
        job.prints_times |= option == 'e';
        aborts |= option == 'a';
    }

    char **operands = argv + optind;
    require(argc - optind >= 3 && thread_count <= MAX_THREADS &&
                file_read(&job.source, operands[0], MAX_FILE_BYTES, NULL) == 0 &&
                shape_parse(&job.size, operands[2], NULL) == 0,
            "understand the arguments");
    job.function = operands[1];
    job.factors = operands + 3;
    job.device = find_device(last_device);
    sem_init(&time_printed, 0, 0);

    pthread_t threads[MAX_THREADS];
    identity checksums[MAX_THREADS];
    for (long i = 0; i < thread_count; i++)
        pthread_create(&threads[i], NULL, compute, &checksums[i]);
    for (long i = 0; i < thread_count; i++) {
        pthread_join(threads[i], NULL);
        puts(checksums[i].hex);
    }

    fflush(stdout);
    if (aborts)
        abort();
    return EXIT_SUCCESS;
}
