/* Lays out a profile for people to edit. */
#ifndef PROFILE_PRINT_H
#define PROFILE_PRINT_H

#include <cjson/cJSON.h>
#include <stdio.h>

/* A line for each key, and for each argument. */
void profile_print(FILE *out, const cJSON *root);

#endif
