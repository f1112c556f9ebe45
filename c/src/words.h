/*
 * Every access to memory that peers share. The steps in protocol/ use nothing else, so that test/models can put Relacy
 * in this file's place and check those very steps.
 */
#ifndef PIGEONHOLE_WORDS_H
#define PIGEONHOLE_WORDS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if !defined(__linux__) || __SIZEOF_POINTER__ != 8 || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Pigeonhole's C library needs 64-bit little-endian Linux"
#endif

typedef _Atomic uint64_t word;

#define load_relaxed(at) atomic_load_explicit(at, memory_order_relaxed)
#define load_acquire(at) atomic_load_explicit(at, memory_order_acquire)
#define store_relaxed(at, value) atomic_store_explicit(at, value, memory_order_relaxed)
#define store_release(at, value) atomic_store_explicit(at, value, memory_order_release)
#define fetch_add(at, value) atomic_fetch_add(at, value)
#define fetch_or(at, bits) atomic_fetch_or(at, bits)
#define fetch_and(at, bits) atomic_fetch_and(at, bits)
#define exchange(at, value) atomic_exchange(at, value)
#define fence_acquire() atomic_thread_fence(memory_order_acquire)
#define fence_release() atomic_thread_fence(memory_order_release)
#define fence_full() atomic_thread_fence(memory_order_seq_cst)

/** Holds a layout to its format page. */
#define LIES_AT(type, field, offset) _Static_assert(offsetof(struct type, field) == (offset), #field)

static inline bool compare_and_set(word *at, uint64_t expected, uint64_t value)
{
    return atomic_compare_exchange_strong(at, &expected, value);
}

/** Draws a line into this core's cache. */
static inline void touch(word *at)
{
    (void)atomic_load_explicit((volatile word *)at, memory_order_relaxed);
}

/** Asks for a line that this core is about to store to, and does not wait for it. */
static inline void touch_for_writing(word *at)
{
#ifdef __x86_64__
    __asm__ volatile("prefetchw %0" : : "m"(*(const char *)at)); /* the builtin needs a compiler flag for this */
#else
    __builtin_prefetch((const void *)at, 1);
#endif
}

/** Copies a short payload by two overlapping moves, as a call would cost more than the copy. */
static inline void copy_payload(void *restrict to, const void *restrict from, size_t size)
{
    char *target = to;
    const char *source = from;
    if (size > 64) {
        memcpy(target, source, size);
    } else if (size >= 32) {
        memcpy(target, source, 32);
        memcpy(target + size - 32, source + size - 32, 32);
    } else if (size >= 16) {
        memcpy(target, source, 16);
        memcpy(target + size - 16, source + size - 16, 16);
    } else if (size >= 8) {
        memcpy(target, source, 8);
        memcpy(target + size - 8, source + size - 8, 8);
    } else {
        for (size_t i = 0; i < size; i++) {
            target[i] = source[i];
        }
    }
}

static inline void spin_pause(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#endif
