/* What the search knows of a candidate before it is measured. */
#ifndef SEARCH_TRAITS_H
#define SEARCH_TRAITS_H

#include "search/search.h"

/* Candidates that are close on the axes tend to take similar times. Parameters follow these. */
enum { AXIS_X, AXIS_Y, AXIS_Z, AXIS_VOLUME, AXIS_RAGGED, AXIS_AUTO, SHAPE_AXES };
enum { MAX_PARAM_AXES = 26, MAX_AXES = SHAPE_AXES + MAX_PARAM_AXES };

/* Flaws tend to cost time, by an amount that the search learns. Each is 0 when absent. */
enum {
    FLAW_IDLE_LANES,  /* the last warp is not full */
    FLAW_PADDING,     /* work-items outside the range */
    FLAW_INEXACT,     /* any at all */
    FLAW_CUT_ROW,     /* the width does not divide the range's */
    FLAW_RAGGED,      /* rows and warps do not line up */
    FLAW_ODD_WIDTH,   /* not a power of two */
    FLAW_ODD_VOLUME,  /* not a power of two */
    FLAW_SMALL,       /* too few work-items to repay starting a group */
    FLAW_LARGE,       /* so many that few groups are resident */
    FLAW_SPARE_SLOTS, /* whole groups leave part of a compute unit empty */
    FLAW_NARROW,      /* rows too short to read memory well */
    FLAW_FEW_GROUPS,  /* compute units left without work */
    FLAW_COUNT
};

typedef struct {
    float axis[MAX_AXES];
    float flaw[FLAW_COUNT];
    float penalty; /* the expected cost of the flaws, on the scale of the model's scores */
} traits;

typedef struct {
    const search_space *space;
    unsigned dims;
    unsigned param_axes; /* the parameters that vary */
    float *build_axes;   /* for each build, the place of each value in its list, from 0 to 1 */
} trait_table;

int traits_open(trait_table *out, const search_space *space, error_text *error);
void traits_close(trait_table *table);

void traits_of(traits *out, const trait_table *table, size_t candidate_at);

/* How far the true cost of each flaw may lie from the expected one. */
void traits_flaw_doubts(float out[FLAW_COUNT], const trait_table *table);

/* The number of steps, more or less, between two builds' parameters. */
float traits_build_distance(const trait_table *table, uint32_t build, uint32_t other);

/* Whether the size may be so slow that it is better left until late, as 1x1 is. */
bool traits_doubtful(const candidate *what);

#endif
