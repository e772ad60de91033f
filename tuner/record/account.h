/* What `wgtune record` tells the user. */
#ifndef RECORD_ACCOUNT_H
#define RECORD_ACCOUNT_H

#include "record/recorded.h"

#include <cjson/cJSON.h>
#include <stdio.h>

void account_print_workload(FILE *out, const recorded_workload *work);

/* The expected gain over all workloads. */
void account_print_total(FILE *out, const recorded_list *list);

cJSON *account_json(const recorded_list *list);

#endif
