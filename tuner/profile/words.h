/* The words that a profile uses for OpenCL's image formats and sampler modes. */
#ifndef PROFILE_WORDS_H
#define PROFILE_WORDS_H

#include "core/opencl.h"
#include "profile/element.h"

/* A row of a table that ends with a NULL name. */
typedef struct {
    const char *name;
    cl_uint code;
    /* Of a channel order: what each lane holds of a picture, Y being its brightness. */
    const char *channels;
    /* Of a data type. A packed one has all channels in one scalar. */
    scalar_kind scalar;
    bool normalized;
    bool packed;
} opencl_word;

extern const opencl_word channel_order_words[];
extern const opencl_word data_type_words[];
extern const opencl_word addressing_words[];
extern const opencl_word filter_words[];

/* NULL if the table lacks the code. */
const opencl_word *opencl_word_for(const opencl_word *table, cl_uint code);

#endif
