/* Runs the search on a recording, in place of a device. */
#ifndef REPLAY_REPLAY_H
#define REPLAY_REPLAY_H

#include "replay/recording.h"

typedef struct {
    size_t pick;          /* a configuration, or SEARCH_NONE if none that was tried works */
    size_t unpadded_pick; /* the same among exact sizes, where the recording marks any */
    size_t evaluated;
    size_t launches;
    double launched_s; /* the sum of their recorded times, which the time limit applies to */
    run_stop stop;
} replay_result;

/* Each launch draws one of the configuration's samples at random, by the settings' seed. Given a
 * number of evaluations, the search may use them however slow the recorded launches are. */
int replay_run(replay_result *out, const recording *rec, const search_settings *settings,
               error_text *error);

#endif
