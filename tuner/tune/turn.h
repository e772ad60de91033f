/* Tuners on one machine take turns on a device, so that they do not spoil each other's times. */
#ifndef TUNE_TURN_H
#define TUNE_TURN_H

#include "measure/devices.h"

enum { TURN_NONE = -1 };

/* Waits for the device's lock, a file in $WGTUNE_LOCK_DIR or else /tmp, and tells `note` if it
 * must. The system frees the lock of a process that dies. Gives TURN_NONE where no lock can be had.
 */
int turn_take(const device_entry *device, void (*note)(const char *text));
void turn_end(int turn);

#endif
