#include "descriptors.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef MADV_POPULATE_READ
#define MADV_POPULATE_READ 22
#endif

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static bool watching_forks;

/* Only a child that has one thread changes this. */
static unsigned generation = 1;

static bool *owned;
static size_t owned_capacity;
static struct mapping *mappings;

static void lock(void)
{
    pthread_mutex_lock(&mutex);
}

static void unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

static void disown_in_child(void)
{
    for (size_t number = 0; number < owned_capacity; number++) {
        if (owned[number]) {
            owned[number] = false;
            close((int)number);
        }
    }
    for (struct mapping *mapping = mappings; mapping != NULL; mapping = mapping->next) {
        ph_blank(mapping);
    }
    generation++;
    unlock();
}

static void watch_forks(void)
{
    watching_forks = pthread_atfork(lock, unlock, disown_in_child) == 0;
}

void ph_hold_forks(void)
{
    pthread_once(&once, watch_forks);
    lock();
}

static bool make_room_for(size_t number)
{
    if (number >= owned_capacity) {
        size_t capacity = 2 * number + 64;
        bool *larger = realloc(owned, capacity);
        if (larger == NULL) {
            return false;
        }
        memset(larger + owned_capacity, 0, capacity - owned_capacity);
        owned = larger;
        owned_capacity = capacity;
    }
    return true;
}

struct descriptor ph_own(int number)
{
    struct descriptor descriptor = {0};
    if (number >= 0 && watching_forks && make_room_for((size_t)number)) {
        owned[number] = true;
        descriptor = (struct descriptor){number, generation};
    } else if (number >= 0) {
        close(number);
        errno = ENOMEM;
    }
    unlock();
    return descriptor;
}

int ph_fd(struct descriptor descriptor)
{
    return descriptor.generation == generation ? descriptor.number : -1;
}

void ph_close(struct descriptor *descriptor)
{
    if (ph_fd(*descriptor) >= 0) {
        int cause = errno;
        lock();
        owned[descriptor->number] = false;
        close(descriptor->number);
        unlock();
        errno = cause;
    }
    *descriptor = (struct descriptor){0};
}

bool ph_map(struct mapping *mapping, int file, size_t bytes)
{
    ph_hold_forks();
    void *base = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (base != MAP_FAILED) {
        *mapping = (struct mapping){base, bytes, mappings};
        mappings = mapping;
    }
    unlock();
    return base != MAP_FAILED;
}

void ph_blank(struct mapping *mapping)
{
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE;
    if (mapping->base != NULL &&
        mmap(mapping->base, mapping->bytes, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED) {
        /* Strict overcommit may refuse writable zeros. Readable ones still make every end stop before it writes. */
        (void)mmap(mapping->base, mapping->bytes, PROT_READ, flags, -1, 0);
    }
}

void ph_unmap(struct mapping *mapping)
{
    if (mapping->base != NULL) {
        lock();
        struct mapping **link = &mappings;
        while (*link != mapping) {
            link = &(*link)->next;
        }
        *link = mapping->next;
        munmap(mapping->base, mapping->bytes);
        unlock();
        mapping->base = NULL;
    }
}

void ph_prefault(void *start, size_t bytes)
{
    size_t into_page = (size_t)start % (size_t)getpagesize();
    (void)madvise((char *)start - into_page, bytes + into_page, MADV_POPULATE_READ); /* older kernels fault later */
}
