/* A real kernel for the library's tests and benchmarks. */
#include "tests/support/live_kernel.h"

#include "core/source.h"
#include "measure/devices.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char live_source[] = "kernel void run(global int *visits)\n"
                           "{\n"
                           "    atomic_inc(&visits[get_global_id(1) * 128 + get_global_id(0)]);\n"
                           "}\n";

static void require(bool succeeded, const char *action)
{
    if (!succeeded) {
        fprintf(stderr, "cannot %s\n", action);
        abort();
    }
}

void live_open(live_kernel *out)
{
    static device_list devices;
    size_t index = 0;

    require(devices_list(&devices, NULL) == 0 &&
                devices_choose_one(&index, &devices, NULL, NULL) == 0,
            "find a device");

    out->device = devices.items[index].id;
    out->info = devices.items[index].info;
    out->context = clCreateContext(NULL, 1, &out->device, NULL, NULL, NULL);
    out->queue = clCreateCommandQueue(out->context, out->device, 0, NULL);
    out->visits = clCreateBuffer(out->context, 0, LIVE_CELLS * sizeof(cl_int), NULL, NULL);
    require(out->queue && out->visits, "set up the device");
    out->kernel = live_build(out, live_source, NULL);
}

void live_close(live_kernel *live)
{
    clReleaseKernel(live->kernel);
    clReleaseMemObject(live->visits);
    clReleaseCommandQueue(live->queue);
    clReleaseContext(live->context);
}

static cl_kernel kernel_of(const live_kernel *live, cl_program program, const char *options)
{
    require(clBuildProgram(program, 0, NULL, options, NULL, NULL) == CL_SUCCESS, "build");

    cl_kernel kernel = clCreateKernel(program, "run", NULL);

    require(clSetKernelArg(kernel, 0, sizeof(cl_mem), &live->visits) == CL_SUCCESS, "set visits");
    clReleaseProgram(program);
    return kernel;
}

cl_kernel live_build(const live_kernel *live, const char *source, const char *options)
{
    return kernel_of(live, clCreateProgramWithSource(live->context, 1, &source, NULL, NULL),
                     options);
}

cl_kernel live_build_from_binary(const live_kernel *live, cl_kernel kernel)
{
    cl_program program = NULL;
    size_t size_bytes = 0;

    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size_bytes, &size_bytes, NULL);

    unsigned char *binary = malloc(size_bytes + 1);

    clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    program = clCreateProgramWithBinary(live->context, 1, &live->device, &size_bytes,
                                        (const unsigned char **)&binary, NULL, NULL);
    free(binary);
    return kernel_of(live, program, NULL);
}

identity live_build_identity(const char *source, const char *options)
{
    identity id;

    require(source_kernel_identity(&id, source_identity(source, strlen(source)), "run", options,
                                   NULL) == 0,
            "identify the kernel");
    return id;
}

run live_run(const live_kernel *live, const char *source, const char *name, const char *size)
{
    static int64_t time_us;
    run record = sample_run_empty(name, size, ++time_us);

    record.device = live->info;
    record.kernel = live_build_identity(source, NULL);
    record.builds[0].id = record.kernel;
    record.builds[0].kernel_items = 0;
    return record;
}
