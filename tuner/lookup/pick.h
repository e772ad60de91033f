/* A pick is the launch that a caller gets; the rules say which stored answers it may be. */
#ifndef LOOKUP_PICK_H
#define LOOKUP_PICK_H

#include "db/answers.h"

/* What a caller allows beyond one unpadded launch. */
enum { ALLOW_PADDING = 1, ALLOW_SPLIT = 2, ALLOWANCE_COUNT = 4 };

static inline bool mode_is_allowed(launch_mode mode, unsigned allowance)
{
    return (mode != MODE_PADDED || allowance & ALLOW_PADDING) &&
           (mode != MODE_SPLIT || allowance & ALLOW_SPLIT);
}

typedef struct {
    shape local;
    shape global; /* of a split launch, the whole range */
    launch_mode mode;
    wgtune_match match;
    wgtune_reason reason;
    bool stale;
    bool lookup_only;
    size_t result; /* unless the match is none, a position among the results that it came from */
} pick;

void pick_to_launch(wgtune_launch *out, const pick *chosen);

typedef struct {
    launch_limits limits;
    const char *driver;
    /* No kernel is built yet, so the caller gives a problem size and takes any build. */
    bool by_name;
    /* The caller's author passed NULL, and vouches for no other size. */
    bool replaces_auto;
    /* Each is NULL for any. */
    const char *function;
    const char *workload;
    const char *settings;  /* "NAME=VALUE,...", of constants or params */
    const char *constants; /* all of them, as `run.constants` */
} pick_rules;

/* Whether the result is of the kernel function and the workload that the caller means. */
bool rules_admit(const pick_rules *rules, const stored_result *result);

/* The size that a caller passes to get this result. */
shape rules_key(const pick_rules *rules, const stored_result *result);

/* Whether the answer is legal on the device and the kernel as they are now. */
bool rules_permit(const pick_rules *rules, const stored_result *result,
                  const stored_answer *answer);

bool rules_stale(const pick_rules *rules, const stored_result *result);

/* A total order by database, name and constants, which is 0 within one workload at any size. */
int results_workload_order(const stored_result *a, const stored_result *b);

/* A total order by run, the latest first, and then by build. */
int results_age_order(const stored_result *a, const stored_result *b);

#endif
