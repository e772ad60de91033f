/* Appended to a program to learn what its typedefs and structs are, since the driver gives only
 * their names. WGTUNE_TYPES lists them as WGTUNE_TYPE(position, type). Each gets its size, and 32
 * times its scalar_kind plus its lanes if it is a built-in type, or else 0. */

#ifdef __clang__
#define WGTUNE_IS(T, U, code) (__builtin_types_compatible_p(T, U) ? (code) : 0)
#else
#define WGTUNE_IS(T, U, code) 0
#endif

#define WGTUNE_FAMILY(T, S, kind)                                                                  \
    (WGTUNE_IS(T, S, 32 * kind + 1) + WGTUNE_IS(T, S##2, 32 * kind + 2) +                          \
     WGTUNE_IS(T, S##3, 32 * kind + 3) + WGTUNE_IS(T, S##4, 32 * kind + 4) +                       \
     WGTUNE_IS(T, S##8, 32 * kind + 8) + WGTUNE_IS(T, S##16, 32 * kind + 16))

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define WGTUNE_HALF(T) WGTUNE_FAMILY(T, half, 8)
#else
#define WGTUNE_HALF(T) WGTUNE_IS(T, half, 32 * 8 + 1)
#endif

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define WGTUNE_DOUBLE(T) WGTUNE_FAMILY(T, double, 10)
#else
#define WGTUNE_DOUBLE(T) 0
#endif

#define WGTUNE_TYPE(position, T)                                                                   \
    wgtune_out[2 * position] = sizeof(T);                                                          \
    wgtune_out[2 * position + 1] = WGTUNE_FAMILY(T, char, 0) + WGTUNE_FAMILY(T, uchar, 1) +        \
                                   WGTUNE_FAMILY(T, short, 2) + WGTUNE_FAMILY(T, ushort, 3) +      \
                                   WGTUNE_FAMILY(T, int, 4) + WGTUNE_FAMILY(T, uint, 5) +          \
                                   WGTUNE_FAMILY(T, long, 6) + WGTUNE_FAMILY(T, ulong, 7) +        \
                                   WGTUNE_HALF(T) + WGTUNE_FAMILY(T, float, 9) + WGTUNE_DOUBLE(T);

kernel void wgtune_types(global uint *wgtune_out)
{
    WGTUNE_TYPES
}
