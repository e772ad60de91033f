/* OpenCL's scalar and vector types, and their values in host memory. */
#ifndef PROFILE_ELEMENT_H
#define PROFILE_ELEMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    SCALAR_CHAR,
    SCALAR_UCHAR,
    SCALAR_SHORT,
    SCALAR_USHORT,
    SCALAR_INT,
    SCALAR_UINT,
    SCALAR_LONG,
    SCALAR_ULONG,
    SCALAR_HALF,
    SCALAR_FLOAT,
    SCALAR_DOUBLE,
    SCALAR_COUNT
} scalar_kind;

typedef struct {
    const char *name;
    size_t size_bytes;
    bool is_signed;
    bool is_float;
} scalar_type;

extern const scalar_type scalar_types[SCALAR_COUNT];

/* A struct is as many uchar lanes as it has bytes; a pixel has a lane for each channel. */
typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): there are few of them */
    scalar_kind scalar;
    size_t lanes;
    size_t stored_lanes; /* 4 for a vector of 3; else `lanes` */
    bool is_struct;
} element_type;

static inline size_t element_bytes(element_type type)
{
    return scalar_types[type.scalar].size_bytes * type.stored_lanes;
}

/* Reads "float", "uchar4" or "unsigned int"; false for any other type, such as a typedef. */
bool element_parse(element_type *out, const char *name);

/* The `index`th scalar of `data`, and its inverse, which rounds and saturates. */
double scalar_load(scalar_kind kind, const void *data, size_t index);
void scalar_store(scalar_kind kind, void *data, size_t index, double value);

/* Like `scalar_store`, but false unless the type holds the value. A floating type may round it. */
bool scalar_store_integer(scalar_kind kind, void *data, size_t index, int64_t value);
bool scalar_store_real(scalar_kind kind, void *data, size_t index, double value);

#endif
