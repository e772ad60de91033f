/* The fixture of the library's tests: a live kernel, a fresh database, and one binding. */
#ifndef TESTS_BOUND_H
#define TESTS_BOUND_H

#include "lookup/lookup.h"
#include "tests/support/live_kernel.h"
#include "tests/support/unit.h"

#define BOUND_DB "bound.db"

extern live_kernel live;
extern wgtune_kernel *bound;

/* What `bound_with` calls. Each test starts with the loader's functions. */
extern opencl_api driver;

/* For cmocka: the first two around the group, the third before each test. */
int bound_group_open(void **state);
int bound_group_close(void **state);
int bound_reset(void **state);

/* Replaces `bound` with `kernel`, as BOUND_DB now describes it. */
void bound_with(cl_kernel kernel, wgtune_bind_options options);

/* Stores a run of the live kernel in which `local` beat the driver's choice. */
void bound_store(const char *name, const char *size, const char *local, launch_mode mode);

wgtune_launch bound_lookup(const char *size);

/* Checks the local size, such as "4x64" or "auto", and the reason. */
void assert_launch(wgtune_launch launch, const char *local, wgtune_reason reason);

#endif
