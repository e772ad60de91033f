/* The kernels of launcher.c. */

#define ARGS global const uint *in, global uint *out, int width, int height, int factor
#define X get_global_id(0)
#define Y get_global_id(1)

/* It has no bounds check, and adds to its output, so padding or a repeat would show. */
kernel void transpose(ARGS)
{
    out[X * height + Y] += in[Y * width + X] * factor;
}

/* No kernel of a program with these may be split. */
#ifdef SHOW_GROUPS
kernel void show_group(ARGS)
{
    out[Y * width + X] = get_local_size(0) * get_local_size(1);
}

kernel void show_group_for_two(ARGS)
{
    out[Y * width + X] = factor == 2 ? get_local_size(0) * get_local_size(1) : in[Y * width + X];
}
#endif

#ifdef SHOW_RANGE
kernel void show_range(ARGS)
{
    out[Y * width + X] += get_global_size(0) * factor;
}
#endif

kernel void write_zeros(ARGS)
{
    out[Y * width + X] = 0;
}

kernel void talk(ARGS)
{
    out[Y * width + X] = 1;
    if (X == 0 && Y == 0)
        printf("hello from the device\n");
}
