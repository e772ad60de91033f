/* Steps in building the JSON of reports. Like cJSON's own, they accept a NULL parent. */
#ifndef REPORT_JSON_TREE_H
#define REPORT_JSON_TREE_H

#include "report/json.h"

/* Returns the new object, or NULL. */
cJSON *json_append_object(cJSON *array);

/* Adds stored text, which may be anything, as valid UTF-8 without control characters. */
void json_add_printable(cJSON *object, const char *key, const char *text);

#endif
