/* The JSON spellings that every command shares. */
#ifndef REPORT_JSON_H
#define REPORT_JSON_H

#include "core/shape.h"

#include <cjson/cJSON.h>
#include <stdio.h>

/* [4, 64], or null for auto. */
cJSON *json_shape(shape s);

/* The two ends of an interval. */
cJSON *json_pair(double low, double high);

/* Prints `value` as one line, and deletes it. */
int json_print(FILE *out, cJSON *value, error_text *error);

#endif
