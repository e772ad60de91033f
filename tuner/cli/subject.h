/* What the commands that take a profile work on: which sizes, on which device. */
#ifndef CLI_SUBJECT_H
#define CLI_SUBJECT_H

#include "cli/command.h"
#include "tune/workload.h"

/* The sizes from --size, or else the profile's own for the device. They are borrowed. */
int subject_sizes(const shape **out, size_t *count, const arguments *args, const profile *p,
                  const device_entry *device, error_text *error);

/* What --reference-device says: a device or DEVICE_NONE, and whether it is "none", which also
 * declines the CPU's second opinion. */
int subject_reference_device(size_t *out, const arguments *args, const device_list *devices,
                             error_text *error);
bool subject_trusts_device(const arguments *args);

/* The first operand's profile, at one size on one device. */
typedef struct {
    profile *profile;
    worker *worker;
    workload load;
} subject;

/* Close it in any case. WGTUNE_ERROR_RESULT means that the kernel does not build. */
int subject_open(subject *out, const arguments *args, bool will_launch, error_text *error);
void subject_close(subject *s);

#endif
