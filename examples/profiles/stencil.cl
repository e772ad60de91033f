/* One step of heat diffusion on a 3-D grid, with a seven-point stencil and insulated walls. */

static float cell(global const float *grid, int4 extent, int x, int y, int z)
{
    const int4 at = clamp((int4)(x, y, z, 0), (int4)0, extent - 1);

    return grid[(at.z * extent.y + at.y) * extent.x + at.x];
}

kernel void diffuse(global const float *before, global float *after, int4 extent, float rate)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const int z = get_global_id(2);

    if (x >= extent.x || y >= extent.y || z >= extent.z)
        return;

    const float centre = cell(before, extent, x, y, z);
    const float around = cell(before, extent, x - 1, y, z) + cell(before, extent, x + 1, y, z) +
                         cell(before, extent, x, y - 1, z) + cell(before, extent, x, y + 1, z) +
                         cell(before, extent, x, y, z - 1) + cell(before, extent, x, y, z + 1);

    after[(z * extent.y + y) * extent.x + x] = centre + rate * (around - 6 * centre);
}
