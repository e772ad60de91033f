/* Maps the tally, and finds and claims its rows by compare-and-swap. */
#include "capture/tally.h"

#include "capture/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define TALLY_FILE "tally-" WGTUNE_VERSION

/* The whole file is written out: on a full disk, a write to a mapped hole kills the writer. */
int tally_create(tally **out, const char *folder, uint64_t limit_bytes, error_text *error)
{
    tally *blank = calloc(1, sizeof *blank);
    if (!blank)
        return error_no_memory(error);

    struct statvfs disk;
    blank->limit_bytes = limit_bytes;
    if (statvfs(folder, &disk) == 0 && disk.f_bavail * disk.f_frsize / 2 < limit_bytes)
        blank->limit_bytes = disk.f_bavail * disk.f_frsize / 2;

    for (uint32_t i = 0; i < TALLY_MAX_LAUNCHES; i++)
        for (uint32_t v = 0; v < TALLY_MAX_VARIANTS; v++)
            blank->launches[i].variants[v].number = i * TALLY_MAX_VARIANTS + v;

    int code = folder_append(folder, TALLY_FILE, blank, sizeof *blank, error);
    free(blank);
    return code == 0 ? tally_open(out, folder, error) : code;
}

int tally_open(tally **out, const char *folder, error_text *error)
{
    char *path = text_format("%s/" TALLY_FILE, folder);
    if (!path)
        return error_no_memory(error);

    int file = open(path, O_RDWR | O_CLOEXEC);
    void *mapped = file < 0
                       ? MAP_FAILED
                       : mmap(NULL, sizeof(tally), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    int code = 0;
    if (mapped == MAP_FAILED)
        code = error_set(error, WGTUNE_ERROR_SYSTEM, "%s: %s", path, strerror(errno));

    *out = code == 0 ? mapped : NULL;
    if (file >= 0)
        close(file);
    free(path);
    return code;
}

void tally_close(tally *counts)
{
    if (counts)
        munmap(counts, sizeof *counts);
}

/* Never 0, which marks a free row. */
static uint64_t key_of(identity id)
{
    return strtoull(id.hex + IDENTITY_DIGITS / 2, NULL, 16) | 1ULL << 63;
}

static uint64_t key_of_kind(const launch_kind *kind)
{
    char text[sizeof(function_name) + 2 * sizeof(identity) + 2 * sizeof(short_text)];
    int length = snprintf(text, sizeof text, "%s %s %s %s %s", kind->function.chars,
                          kind->kernel.hex, kind->device.model.hex, shape_text(kind->range).chars,
                          shape_text(kind->local).chars);

    return key_of(identity_of_bytes(text, (size_t)length));
}

tally_launch *tally_count_launch(tally *counts, const launch_kind *kind)
{
    uint64_t key = key_of_kind(kind);

    for (uint64_t step = 0; step < TALLY_MAX_LAUNCHES; step++) {
        tally_launch *launch = &counts->launches[(key + step) % TALLY_MAX_LAUNCHES];
        uint64_t held = launch->key;

        if (held == 0 && atomic_compare_exchange_strong(&launch->key, &held, key)) {
            launch->kind = *kind;
            launch->described = true;
        }
        if (held == 0 || held == key) {
            launch->count++;
            return launch;
        }
    }

    counts->overflow_count++;
    return NULL;
}

/* A variant that stays wanted is tried at its launches 1, 2, 4, 8..., so that trying stays cheap.
 */
tally_variant *tally_claim_variant(tally_launch *launch, identity arguments)
{
    uint64_t key = key_of(arguments);

    for (size_t i = 0; i < TALLY_MAX_VARIANTS; i++) {
        tally_variant *variant = &launch->variants[i];
        uint64_t held = 0;
        if (!atomic_compare_exchange_strong(&variant->key, &held, key) && held != key)
            continue;

        uint64_t count = ++variant->count;
        variant_state wanted = VARIANT_WANTED;
        bool claimed = (count & (count - 1)) == 0 &&
                       atomic_compare_exchange_strong(&variant->state, &wanted, VARIANT_CLAIMED);
        return claimed ? variant : NULL;
    }
    return NULL;
}

void tally_settle(tally_variant *variant, variant_state state, const char *reason)
{
    snprintf(variant->reason, sizeof variant->reason, "%s", reason);
    variant->state = state;
}

/* Further variants of a launch get only half of the space, so that other kernels find room. */
int tally_reserve(tally *counts, const tally_variant *variant, uint64_t size_bytes,
                  error_text *error)
{
    bool first = variant->number % TALLY_MAX_VARIANTS == 0;
    uint64_t limit_bytes = first ? counts->limit_bytes : counts->limit_bytes / 2;
    uint64_t used_bytes = counts->used_bytes;

    do {
        if (used_bytes + size_bytes > limit_bytes)
            return error_set(error, WGTUNE_ERROR_SYSTEM,
                             "its %s of data would pass the disk limit of %s (--disk-limit, and "
                             "half of the free space)",
                             text_bytes((double)size_bytes).chars,
                             text_bytes((double)counts->limit_bytes).chars);
    } while (
        !atomic_compare_exchange_weak(&counts->used_bytes, &used_bytes, used_bytes + size_bytes));
    return 0;
}

void tally_refund(tally *counts, uint64_t size_bytes)
{
    counts->used_bytes -= size_bytes;
}

char *tally_variant_folder(const char *folder, const tally_variant *variant)
{
    return text_format("%s/%u", folder, variant->number);
}

short_text tally_workload_name(const char *function, identity kernel)
{
    short_text name;

    snprintf(name.chars, sizeof name.chars, "%.60s-%.8s", function, kernel.hex);
    return name;
}
