/* What the parent and the worker send each other. Both are one program, forked, so plain structs
 * do. Each request gets any number of announcements, and then one reply with STEP_DONE. */
#ifndef MEASURE_PROTOCOL_H
#define MEASURE_PROTOCOL_H

#include "measure/worker.h"

typedef enum {
    ASK_DEVICES, /* unless a helper asks, the reply is followed by a device_list */
    ASK_BEGIN,
    ASK_LIMITS,
    ASK_CAN_SPLIT,
    ASK_GROUP_BLIND,
    ASK_COMPILE,
    ASK_LAUNCH,
    ASK_CPU,
    ASK_COPY_SPEED,
    ASK_COUNT
} request_kind;

typedef struct {
    request_kind kind;
    worker_job job;
    bool only_compiles; /* a helper, which needs no reference */
    candidate candidate;
    launch_purpose purpose;
    uint64_t hopeless_ns;
    size_t cpu_device;
} request;

/* The worker announces each step before it takes it, so that the parent knows how long to wait and
 * whom to blame for a crash. */
typedef enum {
    STEP_PREPARE,
    STEP_BUILD,
    STEP_REFERENCE,
    STEP_FIRST_LAUNCH, /* which may compile */
    STEP_LAUNCH,
    STEP_CHECK,
    STEP_DONE
} worker_step;

typedef struct {
    int code; /* unless 0, the outcome's reason holds the message */
    launch_outcome outcome;
    launch_limits limits;
    uint64_t number; /* the answer to ASK_CAN_SPLIT, ASK_GROUP_BLIND and ASK_COPY_SPEED */
} reply;

/* The worker's main function (process_main). */
void worker_serve(int socket, void *context);

#endif
