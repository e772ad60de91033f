/* Moves particles one time step under gravity, in place. */

kernel void advance(global float4 *position, global float4 *velocity, float4 gravity, float dt,
                    uint n)
{
    const uint i = get_global_id(0);

    if (i >= n)
        return;

    velocity[i] += dt * gravity;
    position[i] += dt * velocity[i];
}

/* The same step in closed form. */
kernel void advance_closed(global float4 *position, global float4 *velocity, float4 gravity,
                           float dt, uint n)
{
    const uint i = get_global_id(0);

    if (i >= n)
        return;

    position[i] += dt * velocity[i] + dt * dt * gravity;
    velocity[i] += dt * gravity;
}
