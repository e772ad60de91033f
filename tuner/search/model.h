/* A Gaussian process over traits: from the scores of a few candidates, a forecast for any other. */
#ifndef SEARCH_MODEL_H
#define SEARCH_MODEL_H

#include "search/traits.h"

/* Work is done on blocks of a fixed length, which compilers turn into vector instructions. */
enum { MODEL_LANES = 16, MODEL_MAX_POINTS = 12 * MODEL_LANES };

typedef struct {
    float axis[MAX_AXES][MODEL_LANES];
    float flaw[FLAW_COUNT][MODEL_LANES];
} trait_block;

void trait_block_set(trait_block *block, size_t lane, const traits *from);

/* The settings that are fitted to the scores. One weight for each axis follows these. */
enum {
    SCALE_JOINT,  /* the variance that depends on size and parameters together */
    SCALE_SIZE,   /* on the size alone */
    SCALE_PARAMS, /* on the parameters alone */
    SCALE_OWN,    /* on nothing that the traits show */
    SCALE_AXES,
    MAX_SCALES = SCALE_AXES + MAX_AXES
};

typedef struct {
    unsigned param_axes;
    float flaw_variance[FLAW_COUNT];
    float usual_scale[MAX_SCALES];
    float scale[MAX_SCALES];
    unsigned refits;

    size_t count;
    traits points[MODEL_MAX_POINTS];
    trait_block blocks[MODEL_MAX_POINTS / MODEL_LANES];
    float score[MODEL_MAX_POINTS];
    float noise_variance[MODEL_MAX_POINTS];

    /* By columns, the Cholesky factor of the covariance; and the scores solved against it. */
    float factor[MODEL_MAX_POINTS][MODEL_MAX_POINTS];
    float solved[MODEL_MAX_POINTS];
} model;

typedef struct {
    float mean[MODEL_LANES];
    float deviation[MODEL_LANES];
} forecast_block;

void model_start(model *m, const trait_table *table);

/* Forgets the points and keeps the fitted scales. */
void model_clear(model *m);

/* A full model ignores the point. */
void model_add(model *m, const traits *point, double score, double noise_variance);

/* Prepares forecasts, after trying up to `refits` changes of scale and keeping those that help. */
void model_fit(model *m, unsigned refits);

void model_forecast(forecast_block *out, const model *m, const trait_block *block);

#endif
