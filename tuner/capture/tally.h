/* The tally: the table of the launches that a recorded program makes. It is a file that the tool
 * and all of the program's processes map and change without locks, so that it is right whenever and
 * however one of them ends. */
#ifndef CAPTURE_TALLY_H
#define CAPTURE_TALLY_H

#include "core/device.h"

#include <stdatomic.h>

enum { TALLY_MAX_LAUNCHES = 1024, TALLY_MAX_VARIANTS = 4, TALLY_REASON_BYTES = 256 };

typedef struct {
    char chars[512];
} function_name;

/* What a stored result is found by. Launches that agree in it get one local size. */
typedef struct {
    function_name function;
    identity kernel; /* empty, like the device, if the program has no identity */
    device_info device;
    shape range;
    shape local;
} launch_kind;

typedef enum {
    VARIANT_WANTED, /* a later launch may still be captured */
    VARIANT_CLAIMED,
    VARIANT_CAPTURED,
    VARIANT_SKIPPED
} variant_state;

/* The launches of one kind that also agree in offset, argument values and buffer sizes. */
typedef struct {
    _Atomic uint64_t key;
    _Atomic uint64_t count;
    _Atomic variant_state state;
    uint32_t number;                 /* unique in the tally */
    char reason[TALLY_REASON_BYTES]; /* why it is not captured */
} tally_variant;

typedef struct {
    _Atomic uint64_t key;
    _Atomic uint64_t count;
    atomic_bool described; /* `kind` is filled in */
    launch_kind kind;
    tally_variant variants[TALLY_MAX_VARIANTS];
} tally_launch;

typedef struct {
    uint64_t limit_bytes;
    _Atomic uint64_t used_bytes;
    _Atomic uint64_t overflow_count; /* of launches whose kind found no room */
    tally_launch launches[TALLY_MAX_LAUNCHES];
} tally;

/* Captured data is held to `limit_bytes`, and to half of the folder's free space. */
int tally_create(tally **out, const char *folder, uint64_t limit_bytes, error_text *error);
int tally_open(tally **out, const char *folder, error_text *error);
void tally_close(tally *counts);

/* NULL if the tally is full. */
tally_launch *tally_count_launch(tally *counts, const launch_kind *kind);

/* Counts a launch with those arguments. If it is to be captured, returns its variant, which the
 * caller must settle. */
tally_variant *tally_claim_variant(tally_launch *launch, identity arguments);
void tally_settle(tally_variant *variant, variant_state state, const char *reason);

/* Takes disk space for a variant, or gives it back. */
int tally_reserve(tally *counts, const tally_variant *variant, uint64_t size_bytes,
                  error_text *error);
void tally_refund(tally *counts, uint64_t size_bytes);

/* The name of a recorded kernel's profiles and results: "transpose-1a2b3c4d". */
short_text tally_workload_name(const char *function, identity kernel);

/* Where a variant's files lie. Free it. */
char *tally_variant_folder(const char *folder, const tally_variant *variant);

#endif
