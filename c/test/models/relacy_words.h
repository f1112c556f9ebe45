/* Takes the place of src/words.h, so that the library's own steps run under Relacy's model of C11 memory. */
#pragma once
#define PIGEONHOLE_WORDS_H

#include <cstdint>
#include <cstring>
#include <sstream>
#include <vector>

#include <relacy/relacy.hpp>

/** A twin makes one kind of access relaxed, or leaves one kind of fence out, in one function of the library. */
struct twin {
    const char *function;
    const char *access;
};

inline const twin *weakened = nullptr;

inline bool is_weakened(const char *function, const char *access)
{
    return weakened != nullptr && strcmp(weakened->function, function) == 0 && strcmp(weakened->access, access) == 0;
}

struct word : rl::atomic<uint64_t> {
    word()
    {
        store(0, rl::mo_relaxed, $);
    }
};

#define ORDER(access, order) (is_weakened(__func__, access) ? rl::mo_relaxed : rl::order)
#define FENCE(access, order) (is_weakened(__func__, access) ? (void)0 : rl::atomic_thread_fence(rl::order, $))
#define UPDATE(kind, at, value) (at)->rmw(rl::rmw_type_t<rl::kind>(), uint64_t(value), rl::mo_seq_cst, $)

#define load_relaxed(at) (at)->load(rl::mo_relaxed, $)
#define load_acquire(at) (at)->load(ORDER("load_acquire", mo_acquire), $)
#define store_relaxed(at, value) (at)->store(value, rl::mo_relaxed, $)
#define store_release(at, value) (at)->store(value, ORDER("store_release", mo_release), $)
#define fetch_add(at, value) UPDATE(rmw_type_add, at, value)
#define fetch_or(at, bits) UPDATE(rmw_type_or, at, bits)
#define fetch_and(at, bits) UPDATE(rmw_type_and, at, bits)
#define exchange(at, value) UPDATE(rmw_type_swap, at, value)
#define fence_acquire() FENCE("fence_acquire", mo_acquire)
#define fence_release() FENCE("fence_release", mo_release)
#define fence_full() FENCE("fence_full", mo_seq_cst)
#define LIES_AT(type, field, offset)

inline bool compare_and_set(word *at, uint64_t expected, uint64_t value)
{
    return (*at)($).compare_exchange_strong(expected, value, rl::mo_seq_cst);
}

inline void touch(word *)
{
}

inline void touch_for_writing(word *)
{
}

/** Word by word and relaxed, so that a copy that races with a writer is torn as it would be in memory. */
inline void copy_payload(word *to, word *from, size_t size)
{
    for (size_t i = 0; i < size / sizeof(uint64_t); i++) {
        store_relaxed(&to[i], load_relaxed(&from[i]));
    }
}

#define AWAIT(condition)                                                                                               \
    while (!(condition)) {                                                                                             \
        rl::yield(1, $);                                                                                               \
    }
