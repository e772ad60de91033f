/* Usage: dump_arg PROFILE. Writes the first contents of the profile's first argument. */
#include "profile/profile.h"

#include <stdio.h>
#include <stdlib.h>

static int dump(const profile *p, error_text *error)
{
    const shape *sizes;
    profile_point at = {.size = profile_sizes(&sizes, p, DEVICE_CPU) ? sizes[0] : SHAPE_AUTO};
    arg_layout layout;

    int code = profile_arg_layout(&layout, p, 0, at, error);
    if (code != 0)
        return code;

    void *data = malloc(layout.size_bytes);
    code = data ? profile_arg_data(data, p, 0, at, error) : error_no_memory(error);
    if (code == 0)
        fwrite(data, 1, layout.size_bytes, stdout);

    free(data);
    return code;
}

int main(int argc, char **argv)
{
    profile *p = NULL;
    error_text error;

    int code = profile_load(&p, argv[argc - 1], NULL, 0, &error);
    if (code == 0)
        code = dump(p, &error);
    if (code != 0)
        fprintf(stderr, "%s\n", error.message);

    profile_free(p);
    return code == 0 ? 0 : 2;
}
