/* Handle tables are glibc's search trees, under one lock. */
#include "layer/handles.h"

#include <pthread.h>
#include <search.h>
#include <stdint.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
    pthread_mutex_unlock(&lock);
}

/* A forked child may release objects as it exits, and must not find the lock taken. */
__attribute__((constructor)) static void survive_forks(void)
{
    pthread_atfork(take_lock, drop_lock, drop_lock);
}

static int order_by_handle(const void *a, const void *b)
{
    uintptr_t first = (uintptr_t)((const handle_entry *)a)->handle;
    uintptr_t second = (uintptr_t)((const handle_entry *)b)->handle;

    return (first > second) - (first < second);
}

bool handles_add(handle_table *table, const void *handle, handle_entry *entry)
{
    entry->handle = handle;
    atomic_init(&entry->references, 1);

    take_lock();
    handle_entry **node = tsearch(entry, &table->tree, order_by_handle);
    if (node && *node == entry)
        table->count++;
    else if (node)
        *node = entry; /* the earlier object was released behind the loader's back */
    drop_lock();

    if (!node)
        table->destroy(entry);
    return node != NULL;
}

void *handles_find(handle_table *table, const void *handle)
{
    if (table->count == 0)
        return NULL;

    const handle_entry wanted = {.handle = handle};

    take_lock();
    handle_entry **node = tfind(&wanted, &table->tree, order_by_handle);
    handle_entry *entry = node ? *node : NULL;
    drop_lock();
    return entry;
}

void *handles_retain(handle_table *table, const void *handle)
{
    handle_entry *entry = handles_find(table, handle);

    if (entry)
        entry->references++;
    return entry;
}

void handles_release(handle_table *table, const void *handle)
{
    handle_entry *entry = handles_find(table, handle);
    if (!entry || --entry->references > 0)
        return;

    take_lock();
    tdelete(entry, &table->tree, order_by_handle);
    table->count--;
    drop_lock();

    table->destroy(entry);
}
