/* One reader of many writers: how a receiver or a responder finds the busy slots or cells, and sleeps. */
#pragma once

#include "protocol/signals.h"
#include "sleeper.h"

enum { BACKSTOP_POLLS = 32, STREAM_MESSAGES = 1024 };

struct sweep;

/** What a receiver and a responder do differently. "Slot" stands for a cell too. */
struct sweep_steps {
    const char *peer;
    /** Starts to read a slot that has left epoch 0. */
    void (*attach)(struct sweep *sweep, uint32_t slot);
    bool (*has_work)(struct sweep *sweep, uint32_t slot);
    /** A number that moves whenever the slot is served. */
    uint64_t (*progress)(struct sweep *sweep, uint32_t slot);
};

/** The first member of a receiver and of a responder. */
struct sweep {
    pigeonhole_memory end;
    struct signals *signals;
    uint64_t changes; /* as last acted on */
    uint64_t flag;    /* as last listed */
    uint32_t polls;
    uint32_t busy_count;
    uint32_t turn;   /* the place in `busy` of the slot to serve first */
    uint32_t streak; /* messages since the last wait */
    uint16_t busy[MAX_PEERS];
    struct sleeper sleeper;

    const struct sweep_steps *steps;
    uint64_t epoch;
    uint64_t cooling; /* bits that were just lowered, whose slots are still polled */
    uint32_t backstop_place;
    uint32_t attached_count;
    uint16_t attached[MAX_PEERS];
    bool is_attached[MAX_PEERS];
    uint64_t last_progress[MAX_PEERS];
};

static inline struct signals *signals_of(const struct directory *directory)
{
    return (struct signals *)(directory->mapping.base + SIGNALS_OFFSET);
}

/** Takes role 0, and attaches the slots in use. */
int ph_start_sweep(struct sweep *sweep, const struct sweep_steps *steps, int64_t standby_ns, int64_t spin_ns);

/** Closes the whole end, whether or not it started. */
void ph_close_sweep(struct sweep *sweep);

static inline bool is_leading(const struct sweep *sweep)
{
    return sweep->epoch != 0 && load_acquire(&sweep->signals->epoch) == sweep->epoch;
}

/** Fails if the role is no longer this sweep's. */
int ph_check_lead(const struct sweep *sweep);

/** Makes the receiver's or the responder's next poll fail. */
void ph_evict_lead(const struct directory *directory);

/** Looks for newcomers and at a quiet slot, as is due, and lists the busy slots. */
int ph_refresh_sweep(struct sweep *sweep);

static inline int begin_sweep(struct sweep *sweep)
{
    struct signals *signals = sweep->signals;
    if (LIKELY(++sweep->polls % BACKSTOP_POLLS != 0 &&
               load_acquire(&signals->flag) == sweep->flag && /* [bit] acquire */
               load_acquire(&signals->changes) == sweep->changes)) {
        return 0;
    }
    return ph_refresh_sweep(sweep);
}

/** Returns the next busy slot. `busy_count` calls give each one once. */
static inline uint32_t next_in_turn(struct sweep *sweep)
{
    uint32_t place = sweep->turn;
    sweep->turn = place + 1 < sweep->busy_count ? place + 1 : 0;
    return sweep->busy[place];
}

/** Once a stream has begun, spares the senders their fence. */
static inline void count_served(struct sweep *sweep, int messages)
{
    if ((sweep->flag & MAY_SLEEP) != 0 && (sweep->streak += (uint32_t)messages) >= STREAM_MESSAGES) {
        stay_awake(sweep->signals);
    }
}

/** The writer's side: tells the receiver or the responder that a slot has work. */
struct raiser {
    struct signals *signals;
    uint64_t bit;
    struct bell_pull pull;
};

static inline void raise_and_ring(struct raiser *raiser, const pigeonhole_memory *end)
{
    if (UNLIKELY(raise_bit(raiser->signals, raiser->bit))) {
        ph_ring(&raiser->pull, end->directory, LEAD_BELL, load_acquire(&raiser->signals->epoch));
    }
}

static inline void announce_change(struct raiser *raiser, const pigeonhole_memory *end)
{
    fetch_add(&raiser->signals->changes, 1);
    raise_and_ring(raiser, end);
}
