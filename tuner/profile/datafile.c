/* Opens data files, and picks their decoder. They are mapped, so a large one is not held twice. */
#include "profile/datafile.h"

#include "core/array.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FILE_GIB = 64 };

static const struct {
    const char *extension;
    data_decoder *decode;
} formats[] = {
    {".npy", datafile_decode_npy}, {".png", datafile_decode_png}, {".pgm", datafile_decode_pgm}};

typedef struct {
    unsigned char *bytes;
    size_t size_bytes;
} mapping;

/* Maps the file, or else says why it cannot. */
static const char *map_descriptor(mapping *out, int descriptor)
{
    struct stat status;

    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "it is not a regular file";
    if (status.st_size == 0)
        return "it is empty";
    if (status.st_size > (int64_t)MAX_FILE_GIB << 30)
        return "it is larger than 64 GiB";

    void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return strerror(errno);

    *out = (mapping){bytes, (size_t)status.st_size};
    return "";
}

static int map_file(mapping *out, const char *path, error_text *error)
{
    /* Opening a pipe would otherwise wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const char *problem = map_descriptor(out, descriptor);

    if (descriptor >= 0)
        close(descriptor);
    if (!out->bytes)
        return error_set(error, WGTUNE_ERROR_INPUT, "cannot read %s: %s", path, problem);
    return 0;
}

int datafile_decode_raw(const data_target *target, const unsigned char *bytes, size_t size_bytes,
                        error_text *error)
{
    size_t item_bytes = element_bytes(target->element);
    size_t wanted_bytes = target->count * item_bytes;
    bool is_start = size_bytes < wanted_bytes && size_bytes % item_bytes == 0;

    if (size_bytes != wanted_bytes && !(is_start && target->only_sum_matters))
        return error_set(error, WGTUNE_ERROR_INPUT,
                         "it has %zu bytes of data, but the argument needs %zu", size_bytes,
                         wanted_bytes);

    memcpy(target->data, bytes, size_bytes);
    memset((char *)target->data + size_bytes, 0, wanted_bytes - size_bytes);
    return 0;
}

int datafile_read(const data_target *target, const char *path, error_text *error)
{
    const char *extension = strrchr(path, '.');
    data_decoder *decode = datafile_decode_raw;
    mapping file = {0};

    for (size_t i = 0; extension && i < COUNT_OF(formats); i++) {
        if (strcasecmp(extension, formats[i].extension) == 0)
            decode = formats[i].decode;
    }

    int result = map_file(&file, path, error);
    if (result < 0)
        return result;

    result = decode(target, file.bytes, file.size_bytes, error);
    munmap(file.bytes, file.size_bytes);
    return result < 0 ? error_wrap(error, result, "%s: ", path) : 0;
}

int datafile_fingerprint(identity *fingerprint, const char *path, error_text *error)
{
    mapping file = {0};

    int result = map_file(&file, path, error);
    if (result < 0)
        return result;

    *fingerprint = identity_extend(*fingerprint, file.bytes, file.size_bytes);
    munmap(file.bytes, file.size_bytes);
    return 0;
}
