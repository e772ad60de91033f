/* The host's steady clock. */
#ifndef MEASURE_CLOCK_H
#define MEASURE_CLOCK_H

#include <time.h>

static inline double clock_now_s(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
