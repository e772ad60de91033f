/* Data files: raw bytes, NumPy arrays, and PNG and PGM pictures, told apart by their extensions. */
#ifndef PROFILE_DATAFILE_H
#define PROFILE_DATAFILE_H

#include "core/identity.h"
#include "core/shape.h"
#include "profile/element.h"

/* The memory that a file must fill exactly. */
typedef struct {
    void *data;
    size_t count;
    element_type element;
    bool only_sum_matters; /* a raw or .npy file may be shorter; zeros follow */

    /* Of an image. */
    shape extent;
    const char *channels; /* as in `opencl_word` */
    bool normalized;
} data_target;

/* Errors name the path. */
int datafile_read(const data_target *target, const char *path, error_text *error);
int datafile_fingerprint(identity *fingerprint, const char *path, error_text *error);

typedef int data_decoder(const data_target *target, const unsigned char *bytes, size_t size_bytes,
                         error_text *error);
data_decoder datafile_decode_raw, datafile_decode_npy, datafile_decode_png, datafile_decode_pgm;

#endif
