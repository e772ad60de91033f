/* Queues are hashed to read-write locks. Every command that touches memory takes its queue's for
 * reading, and a split launch for writing. */
#include "layer/queues.h"

#include "layer/layer.h"

#include <pthread.h>
#include <stdint.h>

enum { LOCK_BITS = 8, LOCK_COUNT = 1 << LOCK_BITS };

static pthread_rwlock_t locks[LOCK_COUNT];

static pthread_rwlock_t *lock_of(cl_command_queue queue)
{
    return &locks[(uintptr_t)queue * UINT64_C(0x9e3779b97f4a7c15) >> (64 - LOCK_BITS)];
}

/* It fails, and does not hang, in a callback that the driver runs within a piece's enqueue. */
bool queues_share(cl_command_queue queue)
{
    return pthread_rwlock_rdlock(lock_of(queue)) == 0;
}

bool queues_try_to_own(cl_command_queue queue)
{
    return pthread_rwlock_trywrlock(lock_of(queue)) == 0;
}

void queues_leave(cl_command_queue queue)
{
    pthread_rwlock_unlock(lock_of(queue));
}

typedef void(CL_CALLBACK *native_function)(void *);
typedef void *mapping;

#define QUEUE cl_command_queue queue
#define EVENTS cl_uint wait_count, const cl_event *wait_list, cl_event *event
#define ITS_EVENTS wait_count, wait_list, event

/* Defines guarded_<name>, which passes the call on while it shares the queue. */
#define GUARD(type, name, parameters, ...)                                                         \
    static type CL_API_CALL guarded_##name parameters                                              \
    {                                                                                              \
        bool shared = queues_share(queue);                                                         \
        type answer = layer_next.name(queue, __VA_ARGS__);                                         \
                                                                                                   \
        if (shared)                                                                                \
            queues_leave(queue);                                                                   \
        return answer;                                                                             \
    }

GUARD(cl_int, clEnqueueReadBuffer,
      (QUEUE, cl_mem buffer, cl_bool blocking, size_t offset, size_t size, void *host, EVENTS),
      buffer, blocking, offset, size, host, ITS_EVENTS)
GUARD(cl_int, clEnqueueWriteBuffer,
      (QUEUE, cl_mem buffer, cl_bool blocking, size_t offset, size_t size, const void *host,
       EVENTS),
      buffer, blocking, offset, size, host, ITS_EVENTS)
GUARD(cl_int, clEnqueueCopyBuffer,
      (QUEUE, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t size, EVENTS),
      from, to, from_offset, to_offset, size, ITS_EVENTS)
GUARD(cl_int, clEnqueueFillBuffer,
      (QUEUE, cl_mem buffer, const void *pattern, size_t pattern_size, size_t offset, size_t size,
       EVENTS),
      buffer, pattern, pattern_size, offset, size, ITS_EVENTS)
GUARD(cl_int, clEnqueueReadBufferRect,
      (QUEUE, cl_mem buffer, cl_bool blocking, const size_t *origin, const size_t *other_origin,
       const size_t *region, size_t row_bytes, size_t slice_bytes, size_t other_row_bytes,
       size_t other_slice_bytes, void *host, EVENTS),
      buffer, blocking, origin, other_origin, region, row_bytes, slice_bytes, other_row_bytes,
      other_slice_bytes, host, ITS_EVENTS)
GUARD(cl_int, clEnqueueWriteBufferRect,
      (QUEUE, cl_mem buffer, cl_bool blocking, const size_t *origin, const size_t *other_origin,
       const size_t *region, size_t row_bytes, size_t slice_bytes, size_t other_row_bytes,
       size_t other_slice_bytes, const void *host, EVENTS),
      buffer, blocking, origin, other_origin, region, row_bytes, slice_bytes, other_row_bytes,
      other_slice_bytes, host, ITS_EVENTS)
GUARD(cl_int, clEnqueueCopyBufferRect,
      (QUEUE, cl_mem from, cl_mem to, const size_t *origin, const size_t *other_origin,
       const size_t *region, size_t row_bytes, size_t slice_bytes, size_t other_row_bytes,
       size_t other_slice_bytes, EVENTS),
      from, to, origin, other_origin, region, row_bytes, slice_bytes, other_row_bytes,
      other_slice_bytes, ITS_EVENTS)
GUARD(cl_int, clEnqueueReadImage,
      (QUEUE, cl_mem image, cl_bool blocking, const size_t *origin, const size_t *region,
       size_t row_bytes, size_t slice_bytes, void *host, EVENTS),
      image, blocking, origin, region, row_bytes, slice_bytes, host, ITS_EVENTS)
GUARD(cl_int, clEnqueueWriteImage,
      (QUEUE, cl_mem image, cl_bool blocking, const size_t *origin, const size_t *region,
       size_t row_bytes, size_t slice_bytes, const void *host, EVENTS),
      image, blocking, origin, region, row_bytes, slice_bytes, host, ITS_EVENTS)
GUARD(cl_int, clEnqueueCopyImage,
      (QUEUE, cl_mem from, cl_mem to, const size_t *from_origin, const size_t *to_origin,
       const size_t *region, EVENTS),
      from, to, from_origin, to_origin, region, ITS_EVENTS)
GUARD(cl_int, clEnqueueFillImage,
      (QUEUE, cl_mem image, const void *colour, const size_t *origin, const size_t *region, EVENTS),
      image, colour, origin, region, ITS_EVENTS)
GUARD(cl_int, clEnqueueCopyImageToBuffer,
      (QUEUE, cl_mem from, cl_mem to, const size_t *origin, const size_t *region, size_t offset,
       EVENTS),
      from, to, origin, region, offset, ITS_EVENTS)
GUARD(cl_int, clEnqueueCopyBufferToImage,
      (QUEUE, cl_mem from, cl_mem to, size_t offset, const size_t *origin, const size_t *region,
       EVENTS),
      from, to, offset, origin, region, ITS_EVENTS)
GUARD(mapping, clEnqueueMapBuffer,
      (QUEUE, cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset, size_t size,
       EVENTS, cl_int *status),
      buffer, blocking, flags, offset, size, ITS_EVENTS, status)
GUARD(mapping, clEnqueueMapImage,
      (QUEUE, cl_mem image, cl_bool blocking, cl_map_flags flags, const size_t *origin,
       const size_t *region, size_t *row_bytes, size_t *slice_bytes, EVENTS, cl_int *status),
      image, blocking, flags, origin, region, row_bytes, slice_bytes, ITS_EVENTS, status)
GUARD(cl_int, clEnqueueUnmapMemObject, (QUEUE, cl_mem memory, void *host, EVENTS), memory, host,
      ITS_EVENTS)
GUARD(cl_int, clEnqueueTask, (QUEUE, cl_kernel kernel, EVENTS), kernel, ITS_EVENTS)
GUARD(cl_int, clEnqueueNativeKernel,
      (QUEUE, native_function function, void *args, size_t size, cl_uint count,
       const cl_mem *memories, const void **places, EVENTS),
      function, args, size, count, memories, places, ITS_EVENTS)
GUARD(cl_int, clEnqueueSVMMemcpy,
      (QUEUE, cl_bool blocking, void *to, const void *from, size_t size, EVENTS), blocking, to,
      from, size, ITS_EVENTS)
GUARD(cl_int, clEnqueueSVMMemFill,
      (QUEUE, void *to, const void *pattern, size_t pattern_size, size_t size, EVENTS), to, pattern,
      pattern_size, size, ITS_EVENTS)
GUARD(cl_int, clEnqueueSVMMap,
      (QUEUE, cl_bool blocking, cl_map_flags flags, void *memory, size_t size, EVENTS), blocking,
      flags, memory, size, ITS_EVENTS)
GUARD(cl_int, clEnqueueSVMUnmap, (QUEUE, void *memory, EVENTS), memory, ITS_EVENTS)

void queues_install(opencl_api *table)
{
    for (size_t i = 0; i < LOCK_COUNT; i++)
        pthread_rwlock_init(&locks[i], NULL);

    table->clEnqueueReadBuffer = guarded_clEnqueueReadBuffer;
    table->clEnqueueWriteBuffer = guarded_clEnqueueWriteBuffer;
    table->clEnqueueCopyBuffer = guarded_clEnqueueCopyBuffer;
    table->clEnqueueFillBuffer = guarded_clEnqueueFillBuffer;
    table->clEnqueueReadBufferRect = guarded_clEnqueueReadBufferRect;
    table->clEnqueueWriteBufferRect = guarded_clEnqueueWriteBufferRect;
    table->clEnqueueCopyBufferRect = guarded_clEnqueueCopyBufferRect;
    table->clEnqueueReadImage = guarded_clEnqueueReadImage;
    table->clEnqueueWriteImage = guarded_clEnqueueWriteImage;
    table->clEnqueueCopyImage = guarded_clEnqueueCopyImage;
    table->clEnqueueFillImage = guarded_clEnqueueFillImage;
    table->clEnqueueCopyImageToBuffer = guarded_clEnqueueCopyImageToBuffer;
    table->clEnqueueCopyBufferToImage = guarded_clEnqueueCopyBufferToImage;
    table->clEnqueueMapBuffer = guarded_clEnqueueMapBuffer;
    table->clEnqueueMapImage = guarded_clEnqueueMapImage;
    table->clEnqueueUnmapMemObject = guarded_clEnqueueUnmapMemObject;
    table->clEnqueueTask = guarded_clEnqueueTask;
    table->clEnqueueNativeKernel = guarded_clEnqueueNativeKernel;
    table->clEnqueueSVMMemcpy = guarded_clEnqueueSVMMemcpy;
    table->clEnqueueSVMMemFill = guarded_clEnqueueSVMMemFill;
    table->clEnqueueSVMMap = guarded_clEnqueueSVMMap;
    table->clEnqueueSVMUnmap = guarded_clEnqueueSVMUnmap;
}
