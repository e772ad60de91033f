/* What `wgtune record` tells the user. */
#ifndef RECORD_ACCOUNT_H
#define RECORD_ACCOUNT_H

#include "record/workload.h"

#include <cjson/cJSON.h>
#include <stdio.h>

void account_print_workload(FILE *out, const workload *work);

/* The expected gain over all workloads. */
void account_print_total(FILE *out, const workload_list *list);

cJSON *account_json(const workload_list *list);

#endif
