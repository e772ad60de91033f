/* Sums a vector to one partial sum for each work-group. */

/* Each work-item adds ITEMS values, then the group halves its scratch memory. The halving needs a
 * power of two, which the profile states as a constraint. */
kernel void reduce(global const float *values, global float *partial, local float *scratch, uint n)
{
    const uint lane = get_local_id(0);
    float sum = 0;

    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        sum += values[i];
    scratch[lane] = sum;

    for (uint half_size = get_local_size(0) / 2; half_size > 0; half_size /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < half_size)
            scratch[lane] += scratch[lane + half_size];
    }

    if (lane == 0)
        partial[get_group_id(0)] = scratch[0];
}

/* The first work-item adds everything, and compensates for rounding as it goes. */
kernel void reduce_serial(global const float *values, global float *partial, local float *scratch,
                          uint n)
{
    float sum = 0;
    float lost = 0;

    if (get_global_id(0) > 0)
        return;

    for (uint i = 0; i < n; i++) {
        const float term = values[i] - lost;
        const float next = sum + term;

        lost = (next - sum) - term;
        sum = next;
    }
    partial[0] = sum;
}
