/* The machine's OpenCL devices, and the choice among them. */
#ifndef MEASURE_DEVICES_H
#define MEASURE_DEVICES_H

#include "core/device.h"

enum { MAX_DEVICES = 64 };

#define DEVICE_NONE SIZE_MAX

typedef struct {
    device_info info;
    cl_device_id id; /* valid only in the child that listed it */
    char platform[DEVICE_TEXT_BYTES];
    identity location; /* tells two cards of one model apart, where the driver can */
    uint64_t memory_bytes;
    uint64_t max_buffer_bytes;
    uint32_t alignment_bits;
    cl_bool has_images;
    bool has_byte_stores;
} device_entry;

/* Plain data. A device's index is its position. */
typedef struct {
    size_t count;
    device_entry items[MAX_DEVICES];
} device_list;

/* Loads the drivers, so only a child (measure/process.h) may call it. With no device it fails, and
 * says what to install. */
int devices_list(device_list *out, error_text *error);

/* The same for the parent: it asks a child. */
int devices_find(device_list *out, error_text *error);

typedef struct {
    size_t count;
    size_t index[MAX_DEVICES];
} device_choice;

/* What --device selects: for "all" one device of each model, and else exactly one. NULL selects the
 * first GPU, or the first device. */
int devices_choose(device_choice *out, const device_list *list, const char *wanted,
                   error_text *error);

/* The same where "all" makes no sense. */
int devices_choose_one(size_t *out, const device_list *list, const char *wanted, error_text *error);

/* True, with the cure in `advice`, if NVIDIA's OpenCL library is installed but shows no device. */
bool devices_miss_nvidia(error_text *advice, const device_list *list);

#endif
