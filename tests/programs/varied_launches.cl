/* The kernels of varied_launches.py. Each traps unless its arguments are just as that set them, so
 * that a capture that is not faithful cannot be tuned. */

#define I get_global_id(0)
#define EXPECT(condition)                                                                          \
    if (!(condition))                                                                              \
    __builtin_trap()

typedef struct {
    int whole;
    float part;
    char letter;
} triple;

kernel void values(global float *out, global int *none, long zero, triple t, float4 v, uchar small)
{
    EXPECT(!none && zero == 0 && t.whole == 7 && t.part == 0.5f && t.letter == 'x');
    EXPECT(v.w == 4 && small == 200);
    out[I] = I;
}

kernel void aliased(global int *a, global int *b)
{
    EXPECT(a == b && a[I] == I);
    b[I] = -1;
}

kernel void overlapping(global int *late, global int *early, global int *apart)
{
    EXPECT(late == early + 256 && late[I] == 512 + I && apart[I] == 2048 + I);
    apart[I] = early[I];
}

kernel void within_parent(global int *whole, global int *part)
{
    EXPECT(part == whole + 256 && part[I] == 256 + I);
    part[I] = 0;
}

kernel void shifted(global int *out)
{
    EXPECT(I >= 100 && out[I] == I);
    out[I] = 0;
}

kernel void sampled(read_only image2d_t flat, read_only image3d_t deep, sampler_t sampler,
                    write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 repeated = (convert_float2(at) + 0.5f) / (float2)(32, 16) + 1;

    EXPECT(read_imageui(flat, sampler, repeated).x == at.y * 32 + at.x);
    EXPECT(read_imageui(deep, (int4)(at, 2, 0)).x == 1024 + at.y * 32 + at.x);
    write_imagef(out, at, (float4)(0.5f));
}

kernel void staged(global int *data, local int *scratch)
{
    EXPECT(get_local_size(0) <= 512);
    scratch[get_local_id(0) % 2] = 1;
    data[I] += 1;
}

kernel __attribute__((reqd_work_group_size(8, 1, 1))) void fixed(global int *data)
{
    data[I] += 1;
}

kernel void gated(global int *data)
{
    data[I] += 1;
}

kernel void shared_memory(global int *data)
{
    data[I] += 1;
}

kernel void late_effect(global int *data, global const int *step)
{
    data[I] += step[0];
}
