/* Reads PNG and PGM pictures into buffers and images. Samples are taken as stored, without gamma
 * correction, and a picture's size is checked before any of it is decoded. */
#include "profile/datafile.h"

#include <ctype.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIDE = 1000000, MAX_SAMPLE = 65535 };

typedef struct {
    size_t width;
    size_t height;
    unsigned channel_count; /* grey, grey and alpha, RGB, RGBA */
    unsigned max_sample;
    const char *wanted; /* a letter for each channel of the target */
    size_t stride;      /* scalars from one pixel of the target to the next */
} picture;

static int fit_picture(picture *pic, const data_target *target, error_text *error)
{
    static const char *const by_count[] = {NULL, "Y", "YA", "RGB", "RGBA"};
    element_type element = target->element;
    size_t pixels = pic->width * pic->height;
    bool interleaved = element.lanes == 1 && !target->channels && target->count != pixels;
    size_t lanes = interleaved ? pic->channel_count : element.lanes;

    if (element.is_struct || lanes > 4 || (target->channels && strlen(target->channels) != lanes))
        return error_set(error, WGTUNE_ERROR_INPUT, "a picture cannot fill this type");

    if (target->count != pixels * (interleaved ? lanes : 1) ||
        (target->channels && target->extent.side[0] != pic->width))
        return error_set(
            error, WGTUNE_ERROR_INPUT, "the picture is %zux%zu, but the argument has %s elements",
            pic->width, pic->height,
            shape_text(target->channels ? target->extent : shape_of(1, &target->count)).chars);

    pic->wanted = target->channels ? target->channels : by_count[lanes];
    pic->stride = interleaved ? lanes : element.stored_lanes;
    memset(target->data, 0, target->count * element_bytes(element));
    return 0;
}

static unsigned channel_of(const picture *pic, const unsigned *samples, char letter)
{
    if (letter == 'A')
        return pic->channel_count % 2 ? pic->max_sample : samples[pic->channel_count - 1];
    if (pic->channel_count < 3)
        return samples[0];

    /* The weights of ITU-R BT.601. */
    if (letter == 'Y')
        return (299 * samples[0] + 587 * samples[1] + 114 * samples[2] + 500) / 1000;
    return samples[letter == 'R' ? 0 : 1 + (letter == 'B')];
}

static int store_pixel(const data_target *target, const picture *pic, size_t pixel,
                       const unsigned *samples, error_text *error)
{
    scalar_kind kind = target->element.scalar;
    const scalar_type *type = &scalar_types[kind];

    for (size_t lane = 0; pic->wanted[lane]; lane++) {
        unsigned sample = channel_of(pic, samples, pic->wanted[lane]);
        double fraction = (double)sample / pic->max_sample;
        size_t index = pixel * pic->stride + lane;

        if (type->is_float)
            scalar_store(kind, target->data, index, fraction);
        else if (target->normalized)
            scalar_store(kind, target->data, index,
                         fraction * ((1 << (8 * type->size_bytes - type->is_signed)) - 1));
        else if (!scalar_store_integer(kind, target->data, index, sample))
            return error_set(error, WGTUNE_ERROR_INPUT, "its sample %u does not fit the type %s",
                             sample, type->name);
    }
    return 0;
}

/* Both formats keep samples above 255 in two bytes, the high one first. */
static size_t packed_bytes(const picture *pic)
{
    return pic->width * pic->height * pic->channel_count * (pic->max_sample > 255 ? 2 : 1);
}

static int store_packed(const data_target *target, const picture *pic, const unsigned char *bytes,
                        error_text *error)
{
    int result = 0;

    for (size_t pixel = 0; pixel < pic->width * pic->height && result == 0; pixel++) {
        unsigned samples[4] = {0};

        for (unsigned channel = 0; channel < pic->channel_count; channel++) {
            samples[channel] = *bytes++;
            if (pic->max_sample > 255)
                samples[channel] = samples[channel] << 8 | *bytes++;
        }
        result = store_pixel(target, pic, pixel, samples, error);
    }
    return result;
}

typedef struct {
    const unsigned char *at;
    const unsigned char *end;
} byte_cursor;

static bool pgm_number(unsigned *out, byte_cursor *text, unsigned max)
{
    for (bool in_comment = false; text->at < text->end; text->at++) {
        in_comment = *text->at == '#' || (in_comment && *text->at != '\n' && *text->at != '\r');
        if (!in_comment && !isspace(*text->at))
            break;
    }

    const unsigned char *start = text->at;
    for (*out = 0; text->at < text->end && isdigit(*text->at) && *out <= max; text->at++)
        *out = *out * 10 + (unsigned)(*text->at - '0');
    return text->at > start && *out <= max;
}

static int pgm_plain_samples(const data_target *target, const picture *pic, byte_cursor text,
                             error_text *error)
{
    int result = 0;

    for (size_t pixel = 0; pixel < pic->width * pic->height && result == 0; pixel++) {
        unsigned samples[4] = {0};

        if (!pgm_number(samples, &text, pic->max_sample))
            return error_set(error, WGTUNE_ERROR_INPUT, "pixel %zu is missing or invalid", pixel);
        result = store_pixel(target, pic, pixel, samples, error);
    }
    return result;
}

static int pgm_binary_samples(const data_target *target, const picture *pic, byte_cursor rest,
                              error_text *error)
{
    size_t left_bytes = (size_t)(rest.end - rest.at);

    if (left_bytes <= packed_bytes(pic))
        return error_set(error, WGTUNE_ERROR_INPUT, "the picture is cut short");

    /* One byte ends the header, or two where a Windows program wrote it. */
    bool is_crlf = left_bytes == packed_bytes(pic) + 2 && memcmp(rest.at, "\r\n", 2) == 0;
    return store_packed(target, pic, rest.at + 1 + is_crlf, error);
}

int datafile_decode_pgm(const data_target *target, const unsigned char *bytes, size_t size_bytes,
                        error_text *error)
{
    if (size_bytes < 2 || bytes[0] != 'P' || (bytes[1] != '2' && bytes[1] != '5'))
        return error_set(error, WGTUNE_ERROR_INPUT, "it is not a PGM picture (P2 or P5)");

    byte_cursor text = {bytes + 2, bytes + size_bytes};
    unsigned width;
    unsigned height;
    unsigned max_sample;
    if (!pgm_number(&width, &text, MAX_SIDE) || !pgm_number(&height, &text, MAX_SIDE) ||
        !pgm_number(&max_sample, &text, MAX_SAMPLE) || max_sample == 0)
        return error_set(error, WGTUNE_ERROR_INPUT, "its PGM header is damaged");

    picture pic = {.width = width, .height = height, .channel_count = 1, .max_sample = max_sample};
    int result = fit_picture(&pic, target, error);
    if (result < 0)
        return result;

    return (bytes[1] == '2' ? pgm_plain_samples : pgm_binary_samples)(target, &pic, text, error);
}

typedef struct {
    byte_cursor input;
    unsigned char *samples;
    error_text *error;
} png_job;

static void supply_bytes(png_structp png, png_bytep out, size_t count)
{
    png_job *job = png_get_io_ptr(png);

    if (count > (size_t)(job->input.end - job->input.at))
        png_error(png, "the picture is cut short");
    memcpy(out, job->input.at, count);
    job->input.at += count;
}

static void on_error(png_structp png, png_const_charp message)
{
    const png_job *job = png_get_error_ptr(png);

    error_write(job->error, "%s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static int decode_png(const data_target *target, png_job *job, png_structp png, png_infop info)
{
    png_set_read_fn(png, job, supply_bytes);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    png_set_expand(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    picture pic = {.width = png_get_image_width(png, info),
                   .height = png_get_image_height(png, info),
                   .channel_count = png_get_channels(png, info),
                   .max_sample = png_get_bit_depth(png, info) == 16 ? MAX_SAMPLE : 255};
    int result = fit_picture(&pic, target, job->error);
    if (result < 0)
        return result;

    job->samples = calloc(packed_bytes(&pic), 1);
    if (!job->samples)
        return error_no_memory(job->error);

    for (int pass = 0; pass < passes; pass++) {
        for (size_t row = 0; row < pic.height; row++)
            png_read_row(png, job->samples + row * png_get_rowbytes(png, info), NULL);
    }
    return store_packed(target, &pic, job->samples, job->error);
}

/* libpng reports errors by longjmp, which must not land in a function whose variables change. */
static int try_png(const data_target *target, png_job *job, png_structp png, png_infop info)
{
    if (setjmp(png_jmpbuf(png)))
        return WGTUNE_ERROR_INPUT;
    return decode_png(target, job, png, info);
}

int datafile_decode_png(const data_target *target, const unsigned char *bytes, size_t size_bytes,
                        error_text *error)
{
    png_job job = {.input = {bytes, bytes + size_bytes}, .error = error};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &job, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    int result = info ? try_png(target, &job, png, info) : error_no_memory(error);

    png_destroy_read_struct(&png, &info, NULL);
    free(job.samples);
    return result;
}
