/* Sets `flag` if two stretches of memory differ. It stores no bytes, which some devices cannot. */
kernel void differ(global const uchar *a, ulong a_offset, global const uchar *b, ulong b_offset,
                   ulong size_bytes, global uint *flag)
{
    uint difference = 0;

    for (ulong i = get_global_id(0); i < size_bytes; i += get_global_size(0))
        difference |= a[a_offset + i] ^ b[b_offset + i];
    if (difference)
        *flag = 1;
}
