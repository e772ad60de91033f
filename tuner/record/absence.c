/* Finds the program's ICD loader in /proc, and goes through the causes of a missing layer. */
#include "record/absence.h"

#include "core/file.h"
#include "core/text.h"
#include "layer/environment.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_READ_BYTES = 64 << 20 };

/* NULL if it cannot be read. Takes `path` over. */
static char *read_process_file(char *path)
{
    file_bytes file = {0};

    if (path)
        file_read(&file, path, MAX_READ_BYTES, NULL);
    free(path);
    return file.data;
}

/* A line of the memory map ends with the path of what is mapped. */
static void find_loader(absence_clues *clues, char *map)
{
    char *rest;

    for (char *line = strtok_r(map, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (strstr(line, "/libOpenCL")) {
            snprintf(clues->loader, sizeof clues->loader, "%s", strchr(line, '/'));
            return;
        }
}

void absence_observe(absence_clues *clues, pid_t pid)
{
    if (*clues->loader)
        return;

    char *map = read_process_file(text_format("/proc/%d/maps", pid));
    if (map)
        find_loader(clues, map);
    free(map);

    char *children = read_process_file(text_format("/proc/%d/task/%d/children", pid, pid));
    char *next = children;
    for (long child; next && (child = strtol(next, &next, 10)) > 0;)
        absence_observe(clues, (pid_t)child);
    free(children);
}

/* A loader that knows of layers holds the name of their variable. */
static bool ignores_layers(const char *loader)
{
    static const char variable[] = "OPENCL_LAYERS";
    file_bytes file;
    if (file_read(&file, loader, MAX_READ_BYTES, NULL) != 0)
        return false;

    bool ignores = !memmem(file.data, file.size_bytes, variable, strlen(variable));
    free(file.data);
    return ignores;
}

void absence_explain(error_text *out, const absence_clues *clues, const char *layer)
{
    if (getenv(LAYER_OFF_VARIABLE))
        error_write(out, "$" LAYER_OFF_VARIABLE " is set");
    else if (strchr(layer, ':'))
        error_write(out, "OPENCL_LAYERS cannot name %s, which has a colon", layer);
    else if (!dlopen(layer, RTLD_LAZY | RTLD_LOCAL))
        error_write(out, "%s", dlerror());
    else if (!*clues->loader)
        error_write(
            out,
            "the program was not seen to use OpenCL through an ICD loader "
            "(libOpenCL.so); if it leaves its work to a background process, have it wait for that");
    else if (ignores_layers(clues->loader))
        error_write(out,
                    "the program's ICD loader, %s, does not support layers; have it use ocl-icd "
                    "2.3 or later, for example with LD_PRELOAD",
                    clues->loader);
    else
        error_write(out,
                    "the program's ICD loader, %s, supports layers, so the program made no OpenCL "
                    "call, found no platform, dropped OPENCL_LAYERS from its environment, or ended "
                    "before its background process began; "
                    "with OCL_ICD_DEBUG=3, ocl-icd says more",
                    clues->loader);
}
