/* The Gaussian process: its covariance, its fit and its forecasts. */
#include "search/model.h"

#include <math.h>
#include <string.h>

static const double USUAL_SCALES[SCALE_AXES + SHAPE_AXES + 1] = {
    [SCALE_JOINT] = 0.6,
    [SCALE_SIZE] = 0.3,
    [SCALE_PARAMS] = 0.3,
    [SCALE_OWN] = 0.05,
    [SCALE_AXES + AXIS_X] = 0.15,
    [SCALE_AXES + AXIS_Y] = 0.04,
    [SCALE_AXES + AXIS_Z] = 0.04,
    [SCALE_AXES + AXIS_VOLUME] = 0.2,
    [SCALE_AXES + AXIS_RAGGED] = 0.2,
    [SCALE_AXES + AXIS_AUTO] = 4,
    [SCALE_AXES + SHAPE_AXES] = 0.1,
};

/* Of a scale's logarithm: how far it may stray from the usual, and the step of one refit. */
static const double SCALE_DOUBT = 0.8;
static const double SCALE_STEP = 0.6;

/* The variance of the level that all scores share. */
static const double LEVEL_VARIANCE = 1;

/* Any change of a parameter counts this much, since the next value can be other code altogether. */
static const double PARAM_JUMP = 0.5;

static const float LEAST_VARIANCE = 1e-4F;

void trait_block_set(trait_block *block, size_t lane, const traits *from)
{
    for (unsigned axis = 0; axis < MAX_AXES; axis++)
        block->axis[axis][lane] = from->axis[axis];
    for (unsigned flaw = 0; flaw < FLAW_COUNT; flaw++)
        block->flaw[flaw][lane] = from->flaw[flaw];
}

void model_start(model *m, const trait_table *table)
{
    const unsigned first_param = SCALE_AXES + SHAPE_AXES;

    m->param_axes = table->param_axes;
    traits_flaw_doubts(m->flaw_variance, table);
    for (unsigned flaw = 0; flaw < FLAW_COUNT; flaw++)
        m->flaw_variance[flaw] *= m->flaw_variance[flaw];

    for (unsigned i = 0; i < MAX_SCALES; i++) {
        m->usual_scale[i] = (float)USUAL_SCALES[i < first_param ? i : first_param];
        m->scale[i] = m->usual_scale[i];
    }
}

void model_clear(model *m)
{
    m->count = 0;
}

void model_add(model *m, const traits *point, double score, double noise_variance)
{
    if (m->count == MODEL_MAX_POINTS)
        return;

    m->points[m->count] = *point;
    trait_block_set(&m->blocks[m->count / MODEL_LANES], m->count % MODEL_LANES, point);
    m->score[m->count] = (float)score;
    m->noise_variance[m->count] = (float)noise_variance;
    m->count++;
}

static void add_multiple(float *restrict sum, const float *restrict terms, float times)
{
    for (size_t lane = 0; lane < MODEL_LANES; lane++)
        sum[lane] += times * terms[lane];
}

/* A rational quadratic kernel, which mixes long and short scales and needs no exponential. */
static float likeness(float distance)
{
    return 1 / ((1 + distance) * (1 + distance));
}

static void covariance(float *restrict out, const model *m, const traits *point,
                       const trait_block *block)
{
    const float *weight = &m->scale[SCALE_AXES];
    float size_distance[MODEL_LANES] = {0};
    float param_distance[MODEL_LANES] = {0};

    for (unsigned axis = 0; axis < SHAPE_AXES; axis++) {
        for (size_t lane = 0; lane < MODEL_LANES; lane++) {
            float gap = block->axis[axis][lane] - point->axis[axis];

            size_distance[lane] += weight[axis] * gap * gap;
        }
    }

    for (unsigned axis = SHAPE_AXES; axis < SHAPE_AXES + m->param_axes; axis++) {
        for (size_t lane = 0; lane < MODEL_LANES; lane++) {
            float gap = fabsf(block->axis[axis][lane] - point->axis[axis]);

            param_distance[lane] += weight[axis] * (gap + (float)PARAM_JUMP * gap / (gap + 1e-3F));
        }
    }

    for (size_t lane = 0; lane < MODEL_LANES; lane++) {
        float size = likeness(size_distance[lane]);
        float params = likeness(param_distance[lane]);

        out[lane] = (float)LEVEL_VARIANCE + m->scale[SCALE_JOINT] * size * params +
                    m->scale[SCALE_SIZE] * size + m->scale[SCALE_PARAMS] * params;
    }

    for (unsigned flaw = 0; flaw < FLAW_COUNT; flaw++) {
        if (point->flaw[flaw] != 0)
            add_multiple(out, block->flaw[flaw], m->flaw_variance[flaw] * point->flaw[flaw]);
    }
}

/* Fills in one column of the factor, from the block that holds the diagonal downwards. */
static void factor_column(model *m, size_t at)
{
    float *column = m->factor[at];

    for (size_t row = at - at % MODEL_LANES; row < m->count; row += MODEL_LANES) {
        float sum[MODEL_LANES];

        covariance(sum, m, &m->points[at], &m->blocks[row / MODEL_LANES]);
        for (size_t earlier = 0; earlier < at; earlier++)
            add_multiple(sum, &m->factor[earlier][row], -m->factor[earlier][at]);
        memcpy(&column[row], sum, sizeof sum);
    }

    float variance = column[at] + m->scale[SCALE_OWN] + m->noise_variance[at];

    column[at] = sqrtf(fmaxf(variance, LEAST_VARIANCE));
    for (size_t row = at + 1; row < m->count; row++)
        column[row] /= column[at];
    for (size_t row = m->count; row % MODEL_LANES != 0; row++)
        column[row] = 0;
}

/* Factors the covariance, and returns how unlikely the scores and the scales are together. */
static double factor(model *m)
{
    double misfit = 0;

    for (size_t at = 0; at < m->count; at++) {
        float rest = m->score[at];

        factor_column(m, at);
        for (size_t earlier = 0; earlier < at; earlier++)
            rest -= m->factor[earlier][at] * m->solved[earlier];
        m->solved[at] = rest / m->factor[at][at];
        misfit += m->solved[at] * m->solved[at] / 2 + logf(m->factor[at][at]);
    }

    for (unsigned i = 0; i < MAX_SCALES; i++) {
        double strayed = logf(m->scale[i] / m->usual_scale[i]) / SCALE_DOUBT;

        misfit += strayed * strayed / 2;
    }
    return misfit;
}

/* Each refit tries the next scale in turn: upwards on one pass over them, downwards on the next. */
void model_fit(model *m, unsigned refits)
{
    unsigned scales = SCALE_AXES + SHAPE_AXES + m->param_axes;
    double misfit = factor(m);
    bool factored = true;

    for (unsigned i = 0; i < refits; i++, m->refits++) {
        float *scale = &m->scale[m->refits % scales];
        float before = *scale;

        *scale *= (float)exp(m->refits / scales % 2 ? -SCALE_STEP : SCALE_STEP);
        double changed = factor(m);

        factored = changed < misfit;
        if (factored)
            misfit = changed;
        else
            *scale = before;
    }

    if (!factored)
        factor(m);
}

void model_forecast(forecast_block *out, const model *m, const trait_block *block)
{
    float solved[MODEL_MAX_POINTS][MODEL_LANES];
    float mean[MODEL_LANES] = {0};
    float variance[MODEL_LANES];

    for (size_t lane = 0; lane < MODEL_LANES; lane++) {
        variance[lane] = (float)LEVEL_VARIANCE + m->scale[SCALE_JOINT] + m->scale[SCALE_SIZE] +
                         m->scale[SCALE_PARAMS] + m->scale[SCALE_OWN];
    }
    for (unsigned flaw = 0; flaw < FLAW_COUNT; flaw++) {
        for (size_t lane = 0; lane < MODEL_LANES; lane++)
            variance[lane] +=
                m->flaw_variance[flaw] * block->flaw[flaw][lane] * block->flaw[flaw][lane];
    }

    for (size_t at = 0; at < m->count; at++) {
        float sum[MODEL_LANES];

        covariance(sum, m, &m->points[at], block);
        for (size_t earlier = 0; earlier < at; earlier++)
            add_multiple(sum, solved[earlier], -m->factor[earlier][at]);

        for (size_t lane = 0; lane < MODEL_LANES; lane++) {
            solved[at][lane] = sum[lane] / m->factor[at][at];
            mean[lane] += solved[at][lane] * m->solved[at];
            variance[lane] -= solved[at][lane] * solved[at][lane];
        }
    }

    for (size_t lane = 0; lane < MODEL_LANES; lane++) {
        out->mean[lane] = mean[lane];
        out->deviation[lane] = sqrtf(fmaxf(variance[lane], LEAST_VARIANCE));
    }
}
