/* Tuned OpenCL work-group sizes, from `wgtune report --format c`. C99 or C++; nothing to link.
 *
 *     wgtune_table_key key = {"transpose", device_name, driver_version, {width, height}};
 *     const wgtune_table_launch *launch = wgtune_table_find(&key);
 *
 * A launch was verified only with the kernel source that it was tuned on. If there is none, or the
 * driver refuses it, launch as you would without this table. */
#ifndef WGTUNE_TABLE_H
#define WGTUNE_TABLE_H

#include <stddef.h>

typedef struct {
    const char *name;   /* of the profile */
    const char *device; /* CL_DEVICE_NAME */
    const char *driver; /* CL_DRIVER_VERSION, or NULL */
    size_t size[3];     /* the problem size; unused sides are 0 or 1 */
    int may_pad;        /* whether the kernel's arguments bound it to `size` */

    /* Each may be NULL, which matches any. */
    const char *constants; /* "radius=2" */
    const char *kernel;    /* what `wgtune id` prints */
} wgtune_table_key;

typedef struct {
    unsigned dims;
    size_t local[3]; /* local[0] == 0 means: pass NULL */
    size_t global[3];
    const char *options; /* to add when building the program */
    int needs_driver;    /* above the kernel's reported limit: only for the driver that ran it */
} wgtune_table_launch;

typedef struct {
    const char *name;
    const char *constants;
    const char *kernel;
    const char *device;
    const char *driver;
    size_t size[3];
    wgtune_table_launch unpadded; /* `dims` is 0 if there is none */
    wgtune_table_launch best;
} wgtune_table_row;

/* Ends with a row that has no name. */
static const wgtune_table_row wgtune_table[] = {
    /*@rows@*/
    {NULL, NULL, NULL, NULL, NULL, {0}, {0, {0}, {0}, NULL, 0}, {0, {0}, {0}, NULL, 0}},
};

/* Drivers pad their names with spaces, which do not count. */
static inline int wgtune_table_matches(const char *wanted, const char *stored)
{
    if (!wanted)
        return 1;

    while (*wanted == ' ' && *stored != ' ')
        wanted++;
    for (; *stored && *wanted == *stored; stored++)
        wanted++;
    while (*wanted == ' ')
        wanted++;
    return !*wanted && !*stored;
}

static inline int wgtune_table_selects(const wgtune_table_key *key, const wgtune_table_row *row)
{
    for (int dim = 0; dim < 3; dim++) {
        if ((key->size[dim] ? key->size[dim] : 1) != row->size[dim])
            return 0;
    }
    return key->name && key->device && wgtune_table_matches(key->name, row->name) &&
           wgtune_table_matches(key->device, row->device) &&
           wgtune_table_matches(key->constants, row->constants) &&
           wgtune_table_matches(key->kernel, row->kernel);
}

/* The best launch of the one row that the key selects; NULL if it selects none or several. */
static inline const wgtune_table_launch *wgtune_table_find(const wgtune_table_key *key)
{
    const wgtune_table_row *found = NULL;

    for (const wgtune_table_row *row = wgtune_table; row->name; row++) {
        if (!wgtune_table_selects(key, row))
            continue;
        if (found)
            return NULL;
        found = row;
    }
    if (!found)
        return NULL;

    const wgtune_table_launch *launch = key->may_pad ? &found->best : &found->unpadded;
    int same_driver = key->driver && wgtune_table_matches(key->driver, found->driver);

    return launch->dims && (same_driver || !launch->needs_driver) ? launch : NULL;
}

#endif
