/* The signals of a mailbox or a service, and the steps on their global flag. */
#pragma once

#include "../words.h"

enum { SIGNALS_OFFSET = 1024, TABLE_OFFSET = 4096, FLAG_BITS = 62 };

#define MAY_SLEEP (UINT64_C(1) << 62)
#define SLEEPING (UINT64_C(1) << 63)
#define ALL_SLOTS (MAY_SLEEP - 1)

struct signals {
    word flag;
    word changes;
    word epoch;
    word pid;
    word counting_epoch;
};
LIES_AT(signals, counting_epoch, 32);

static inline uint64_t flag_bit(uint32_t slot)
{
    return UINT64_C(1) << (slot % FLAG_BITS);
}

/** Raises a bit after a frame or a request. Returns whether to ring the bell. */
static inline bool raise_bit(struct signals *signals, uint64_t bit)
{
    uint64_t flag = load_acquire(&signals->flag);
    if (__builtin_expect((flag & (bit | MAY_SLEEP)) == bit, 1)) {
        return false;
    }
    if ((flag & bit) != 0) {
        fence_full(); /* [lower] the sender's fence */
        if ((load_acquire(&signals->flag) & bit) != 0) {
            return false;
        }
    }
    return (fetch_or(&signals->flag, bit) & SLEEPING) != 0; /* [bit] release, [sleep] */
}

/** The receiver must then look at the slots of those bits once more. */
static inline void lower_bits(struct signals *signals, uint64_t bits)
{
    fetch_and(&signals->flag, ~bits);
    fence_full(); /* [lower] the receiver's fence */
}

/** Asks senders to fence. Returns whether they had not been asked. */
static inline bool announce_sleep(struct signals *signals)
{
    return (load_acquire(&signals->flag) & MAY_SLEEP) == 0 && (fetch_or(&signals->flag, MAY_SLEEP) & MAY_SLEEP) == 0;
}

/** Fails if any bit is up. */
static inline bool try_sleep(struct signals *signals)
{
    return compare_and_set(&signals->flag, MAY_SLEEP, MAY_SLEEP | SLEEPING); /* [sleep] */
}

static inline void stay_awake(struct signals *signals)
{
    fetch_and(&signals->flag, ALL_SLOTS);
}
