/* Heat maps: the scale of colours that all share, and the map for a terminal. */
#ifndef REPORT_HEAT_H
#define REPORT_HEAT_H

#include "report/result.h"

#include <stdio.h>

/* The highest cost of each colour but the last. They are fixed, so that maps can be compared and a
 * flat landscape looks flat. */
enum { HEAT_STEPS = 10 };
extern const double heat_step_costs[HEAT_STEPS - 1];

/* Prints nothing if no explicit size was tried. */
void heat_print(FILE *out, const result *found, bool colour);

#endif
