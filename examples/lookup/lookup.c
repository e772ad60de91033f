/* Transposes a matrix with the work-group size that `wgtune tune transpose` stored.
 *
 *     cc lookup.c $(pkg-config --cflags --libs wgtune) -o lookup
 *     ./lookup [kernels/transpose.cl [WIDTH HEIGHT]]
 */
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <wgtune.h>

#include <stdio.h>
#include <stdlib.h>

enum { MAX_PLATFORMS = 16, MAX_SOURCE_BYTES = 1 << 16, MAX_SIDE = 16384 };

static void require(int succeeded, const char *action)
{
    if (!succeeded) {
        fprintf(stderr, "lookup: cannot %s\n", action);
        exit(1);
    }
}

/* NULL if no platform has such a device. */
static cl_device_id first_device(cl_device_type type)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    cl_device_id device = NULL;

    clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
        if (clGetDeviceIDs(platforms[i], type, 1, &device, NULL) == CL_SUCCESS)
            return device;
    }
    return NULL;
}

static cl_kernel build_kernel(cl_context context, const char *path)
{
    static char text[MAX_SOURCE_BYTES];
    const char *source = text;
    FILE *file = fopen(path, "rb");

    require(file && fread(text, 1, sizeof text - 1, file) > 0, "read the kernel's source");
    fclose(file);

    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);

    require(clBuildProgram(program, 0, NULL, NULL, NULL, NULL) == CL_SUCCESS, "build the kernel");

    cl_kernel kernel = clCreateKernel(program, "transpose", NULL);

    clReleaseProgram(program);
    return kernel;
}

/* All that wgtune adds to a program. */
static void launch_tuned(cl_kernel kernel, cl_device_id device, cl_command_queue queue,
                         const size_t size[2])
{
    wgtune_bind_options options = WGTUNE_BIND_OPTIONS_INIT;
    wgtune_db *db = NULL;
    wgtune_kernel *tuned = NULL;
    wgtune_launch launch;

    /* The kernel checks x and y against its arguments, so the range may be rounded up. */
    options.allow_padding = CL_TRUE;
    require(wgtune_open(&db, NULL) == 0, "open the database");
    require(wgtune_bind(&tuned, db, kernel, device, &options) == 0, "bind the kernel");
    wgtune_close(db);

    require(wgtune_enqueue(tuned, queue, 2, NULL, size, 0, NULL, NULL) == CL_SUCCESS, "launch");

    /* The launch needs no lookup. This one is only to show the answer. */
    wgtune_lookup(&launch, tuned, 2, size);
    printf("transpose %zux%zu: ", size[0], size[1]);
    if (launch.local[0] == 0)
        printf("auto");
    else
        printf("%zux%zu", launch.local[0], launch.local[1]);
    printf(" (%s)\n", launch.match == WGTUNE_MATCH_NONE ? wgtune_strreason(launch.reason)
                                                        : "from the database");

    wgtune_unbind(tuned);
}

static void transpose(cl_device_id device, const char *path, cl_int width, cl_int height)
{
    const size_t size[2] = {(size_t)width, (size_t)height};
    size_t count = size[0] * size[1];
    size_t bytes = count * sizeof(float);
    float *matrix = malloc(bytes);

    require(matrix != NULL, "allocate the matrix");
    for (size_t i = 0; i < count; i++)
        matrix[i] = (float)i;

    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel kernel = build_kernel(context, path);
    cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, matrix, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, bytes, NULL, NULL);

    require(queue && kernel && in && out, "set up the device");
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &in);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &out);
    clSetKernelArg(kernel, 2, sizeof width, &width);
    clSetKernelArg(kernel, 3, sizeof height, &height);

    launch_tuned(kernel, device, queue, size);

    clEnqueueReadBuffer(queue, out, CL_TRUE, 0, bytes, matrix, 0, NULL, NULL);
    for (size_t i = 0; i < count; i++)
        require(matrix[i % size[0] * size[1] + i / size[0]] == (float)i, "confirm the result");

    clReleaseMemObject(in);
    clReleaseMemObject(out);
    clReleaseKernel(kernel);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    free(matrix);
}

int main(int argc, char **argv)
{
    /* The device and the size that `wgtune tune` takes by default. */
    cl_device_id gpu = first_device(CL_DEVICE_TYPE_GPU);
    cl_device_id device = gpu ? gpu : first_device(CL_DEVICE_TYPE_ALL);
    long side = gpu ? 6400 : 2048;
    long width = argc == 4 ? strtol(argv[2], NULL, 10) : side;
    long height = argc == 4 ? strtol(argv[3], NULL, 10) : side;

    if (argc == 3 || argc > 4 || width < 1 || height < 1 || width > MAX_SIDE || height > MAX_SIDE) {
        fprintf(stderr, "usage: lookup [SOURCE [WIDTH HEIGHT]], with sides up to %d\n", MAX_SIDE);
        return 2;
    }

    require(device != NULL, "find an OpenCL device");
    transpose(device, argc > 1 ? argv[1] : "kernels/transpose.cl", (cl_int)width, (cl_int)height);
    return 0;
}
