/* The words that a profile uses for OpenCL's image formats and sampler modes. */
#include "profile/words.h"

const opencl_word channel_order_words[] = {
    {"R", CL_R, .channels = "Y"},
    {"A", CL_A, .channels = "Y"},
    {"RG", CL_RG, .channels = "RG"},
    {"RA", CL_RA, .channels = "YA"},
    {"RGB", CL_RGB, .channels = "RGB"},
    {"RGBA", CL_RGBA, .channels = "RGBA"},
    {"BGRA", CL_BGRA, .channels = "BGRA"},
    {"ARGB", CL_ARGB, .channels = "ARGB"},
    {"ABGR", CL_ABGR, .channels = "ABGR"},
    {"INTENSITY", CL_INTENSITY, .channels = "Y"},
    {"LUMINANCE", CL_LUMINANCE, .channels = "Y"},
    {"DEPTH", CL_DEPTH, .channels = "Y"},
    {"Rx", CL_Rx, .channels = "YA"},
    {"RGx", CL_RGx, .channels = "RGA"},
    {"RGBx", CL_RGBx, .channels = "RGBA"},
    {"sRGB", CL_sRGB, .channels = "RGB"},
    {"sRGBx", CL_sRGBx, .channels = "RGBA"},
    {"sRGBA", CL_sRGBA, .channels = "RGBA"},
    {"sBGRA", CL_sBGRA, .channels = "BGRA"},
    {0},
};

const opencl_word data_type_words[] = {
    {"snorm_int8", CL_SNORM_INT8, .scalar = SCALAR_CHAR, .normalized = true},
    {"snorm_int16", CL_SNORM_INT16, .scalar = SCALAR_SHORT, .normalized = true},
    {"unorm_int8", CL_UNORM_INT8, .scalar = SCALAR_UCHAR, .normalized = true},
    {"unorm_int16", CL_UNORM_INT16, .scalar = SCALAR_USHORT, .normalized = true},
    {"unorm_short_565", CL_UNORM_SHORT_565, .scalar = SCALAR_USHORT, .normalized = true,
     .packed = true},
    {"unorm_short_555", CL_UNORM_SHORT_555, .scalar = SCALAR_USHORT, .normalized = true,
     .packed = true},
    {"unorm_int_101010", CL_UNORM_INT_101010, .scalar = SCALAR_UINT, .normalized = true,
     .packed = true},
    {"unorm_int_101010_2", CL_UNORM_INT_101010_2, .scalar = SCALAR_UINT, .normalized = true,
     .packed = true},
    {"signed_int8", CL_SIGNED_INT8, .scalar = SCALAR_CHAR},
    {"signed_int16", CL_SIGNED_INT16, .scalar = SCALAR_SHORT},
    {"signed_int32", CL_SIGNED_INT32, .scalar = SCALAR_INT},
    {"unsigned_int8", CL_UNSIGNED_INT8, .scalar = SCALAR_UCHAR},
    {"unsigned_int16", CL_UNSIGNED_INT16, .scalar = SCALAR_USHORT},
    {"unsigned_int32", CL_UNSIGNED_INT32, .scalar = SCALAR_UINT},
    {"half_float", CL_HALF_FLOAT, .scalar = SCALAR_HALF},
    {"float", CL_FLOAT, .scalar = SCALAR_FLOAT},
    {0},
};

const opencl_word addressing_words[] = {
    {"none", .code = CL_ADDRESS_NONE},
    {"clamp", .code = CL_ADDRESS_CLAMP},
    {"clamp_to_edge", .code = CL_ADDRESS_CLAMP_TO_EDGE},
    {"repeat", .code = CL_ADDRESS_REPEAT},
    {"mirrored_repeat", .code = CL_ADDRESS_MIRRORED_REPEAT},
    {0},
};

const opencl_word filter_words[] = {
    {"nearest", .code = CL_FILTER_NEAREST},
    {"linear", .code = CL_FILTER_LINEAR},
    {0},
};

const opencl_word *opencl_word_for(const opencl_word *table, cl_uint code)
{
    while (table->name && table->code != code)
        table++;
    return table->name ? table : NULL;
}
