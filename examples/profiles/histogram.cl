/* Counts how often each byte occurs. */

#define BINS 256

/* Each group counts in local memory, and adds its counts to the result once. */
kernel void histogram(global const uchar *bytes, global uint *counts, uint n)
{
    local uint group_counts[BINS];

    for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        group_counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&group_counts[bytes[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) {
        if (group_counts[bin] > 0)
            atomic_add(&counts[bin], group_counts[bin]);
    }
}

kernel void histogram_plain(global const uchar *bytes, global uint *counts, uint n)
{
    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&counts[bytes[i]]);
}
