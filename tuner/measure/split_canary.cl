/* Must not build after split_poison.cl. If it does, the compiler ignores the poison. */
kernel void canary(global uint *out)
{
    out[0] = get_local_id(0);
}
