/* Judges what a launch left in a rig's memory. */
#ifndef MEASURE_JUDGE_H
#define MEASURE_JUDGE_H

#include "measure/rig.h"

/* Checks the guard bands, and then every buffer and image against what is expected of it. Where
 * nothing is expected yet, a launch that passes the rest sets the expectation. */
int judge_launch(launch_outcome *out, rig *r, error_text *error);

/* Takes the launch as the reference, unless it wrote outside its buffers. */
int judge_take_reference(launch_outcome *out, rig *r, error_text *error);

/* Checks the expectations against this launch, for more than rounding differences. */
int judge_roughly(launch_outcome *out, rig *r, error_text *error);

/* Adds to `reason` that the device lacks byte stores, if it does and the kernel writes small
 * values. */
void judge_suspect_byte_stores(error_text *reason, const rig *r);

#endif
