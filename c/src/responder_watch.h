/* How a caller learns that the responder has died. It hears of each death once, and of none from before it joined. */
#pragma once

#include "backoff.h"
#include "host.h"
#include "locks.h"
#include "sweep.h"

struct responder_watch {
    int64_t look_at;
    uint64_t watched_call;
    uint64_t suspected; /* an epoch that was found dead once, which gives a standby one period to take over */
    uint64_t reported;
};

static inline bool is_dead(const struct directory *directory, uint64_t epoch)
{
    return ph_is_alive(directory, LEAD_ROLE, epoch) == 0;
}

static inline bool has_just_died(struct responder_watch *watch, const struct directory *directory)
{
    uint64_t epoch = load_acquire(&signals_of(directory)->epoch);
    if (epoch == watch->reported || !is_dead(directory, epoch)) {
        return false;
    }
    watch->reported = epoch;
    return true;
}

/** Probes only for a call that has lasted a whole period, so that a quick call makes no system call. */
static inline bool look_for_death(struct responder_watch *watch, const struct directory *directory, uint64_t call)
{
    int64_t now = ph_now();
    if (now < watch->look_at) {
        return false;
    }
    watch->look_at = now + PATROL_NS * 3 / 4;
    uint64_t epoch = load_acquire(&signals_of(directory)->epoch);
    if (watch->watched_call != call) {
        watch->watched_call = call;
    } else if (epoch == watch->suspected) {
        return has_just_died(watch, directory);
    } else if (epoch != watch->reported && is_dead(directory, epoch)) {
        watch->suspected = epoch;
    }
    return false;
}
