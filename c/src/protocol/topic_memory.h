/* A topic's layout, its marks, and the walk over its ring: docs/topic-format.md. */
#pragma once

#include "frames.h"

enum { TOPIC_SIGNALS_OFFSET = 1024, TENANCIES_OFFSET = 2048, SLEEPER_BITS = 63, MAX_TOPIC_CHUNK = 16 << 10 };
enum { SEAT_FREE, SEAT_LOSSY, SEAT_LATEST, SEAT_LOSSLESS, SEAT_NAMED_CURSOR, SEAT_EVICTED = 128, SEAT_EPOCH = 256 };

#define FENCING (UINT64_C(1) << 63)

struct mark {
    word position; /* bit 0 says which count is in force */
    word counts[2];
    char reserved[8];
};

struct topic_signals {
    word sleepers;
    word epoch;
    word pid;
    char apart_from_the_marks[104];
    struct mark oldest;
    struct mark recent;
    char apart_from_the_intent[64];
    struct mark intent;
    char apart_from_the_count[96];
    word refusals;
};
LIES_AT(topic_signals, oldest, 1152 - TOPIC_SIGNALS_OFFSET);
LIES_AT(topic_signals, recent, 1184 - TOPIC_SIGNALS_OFFSET);
LIES_AT(topic_signals, intent, 1280 - TOPIC_SIGNALS_OFFSET);
LIES_AT(topic_signals, refusals, 1408 - TOPIC_SIGNALS_OFFSET);

struct seat {
    word cursor;
    char apart_from_the_cursor[120];
    word handled;
    word delivered;
    word missed;
    word messages;
    char apart_from_the_counts[96];
    word asleep;
    char apart_from_the_identity[120];
    struct identity identity;
    char reserved[24];
    char name[MAX_NAME_BYTES];
};
LIES_AT(seat, handled, 128);
LIES_AT(seat, asleep, 256);
LIES_AT(seat, identity, 384);
LIES_AT(seat, name[MAX_NAME_BYTES], 512);

struct topic_memory {
    struct topic_signals *signals;
    word *tenancies;
    struct seat *seats;
    struct ring ring;
    uint32_t seat_count;
    uint32_t max_size;
    uint64_t chunk; /* how far the marks and the cursors move at a time */
};

/** A frame boundary, with the count of the messages before it. */
struct place {
    uint64_t position;
    uint64_t count;
};

static inline uint32_t seat_kind(uint64_t tenancy)
{
    return (uint32_t)(tenancy % SEAT_EVICTED);
}

static inline bool holds_publisher(uint64_t tenancy)
{
    return seat_kind(tenancy) == SEAT_LOSSLESS || seat_kind(tenancy) == SEAT_NAMED_CURSOR;
}

/** Frees a seat if it still has that tenant, evicted or not. */
static inline bool vacate(word *at, uint64_t tenancy)
{
    uint64_t vacant = tenancy - tenancy % SEAT_EPOCH;
    return compare_and_set(at, tenancy, vacant) || compare_and_set(at, tenancy | SEAT_EVICTED, vacant);
}

static inline bool crosses_chunk(const struct topic_memory *memory, uint64_t from, uint64_t to)
{
    return (from ^ to) >= memory->chunk;
}

static inline uint64_t mark_position(struct mark *mark)
{
    return load_acquire(&mark->position) & ~UINT64_C(1);
}

static inline struct place read_mark(struct mark *mark)
{
    for (;;) {
        uint64_t first = load_acquire(&mark->position); /* [mark] acquire */
        struct place place = {first & ~UINT64_C(1), load_acquire(&mark->counts[first & 1])};
        if (load_relaxed(&mark->position) == first) {
            return place;
        }
    }
}

/** Does nothing but fence if the mark is that far already. */
static inline void move_mark(struct mark *mark, struct place to)
{
    uint64_t last = load_relaxed(&mark->position);
    if (to.position > last) {
        uint64_t other = ~last & 1;
        store_relaxed(&mark->counts[other], to.count);
        store_release(&mark->position, to.position | other); /* [mark] release */
    }
    fence_release(); /* [lap] the publisher's fence */
}

/** Goes on at a mark, if that is further. Returns false if the mark is impossible. */
static inline bool skip_to(const struct topic_memory *memory, struct place *walk, struct mark *mark)
{
    struct place to = read_mark(mark);
    if (!is_position(to.position) || to.position > mark_position(&memory->signals->recent)) {
        return false;
    }
    if (to.position > walk->position) {
        if (to.count < walk->count || to.count - walk->count > (to.position - walk->position) / LINE) {
            return false;
        }
        *walk = to;
    }
    return true;
}

enum finding { FOUND_DAMAGE = -1, FOUND_NOTHING, FOUND_MESSAGE };

/** Walks over any padding, and on from `oldest` if it was overtaken, to the start of a message. */
static inline enum finding peek(const struct topic_memory *memory, struct place *walk, uint64_t *trailer)
{
    struct topic_signals *signals = memory->signals;
    for (;;) {
        uint64_t published = mark_position(&signals->recent);
        uint64_t found = load_acquire(trailer_at(memory->ring, walk->position)); /* [frame] acquire */
        uint64_t oldest = mark_position(&signals->oldest); /* [lap] after any trailer, even an empty or invalid one */
        if (oldest > walk->position) {
            if (!skip_to(memory, walk, &signals->oldest)) {
                return FOUND_DAMAGE;
            }
        } else if (found == 0 && published <= walk->position) {
            return FOUND_NOTHING;
        } else if (!is_valid_frame(memory->ring, walk->position, found) ||
                   walk->position + bytes_of(found) > lap_limit(memory->ring, oldest)) {
            return FOUND_DAMAGE;
        } else if (is_message(found)) {
            *trailer = found;
            return size_of(found) <= memory->max_size ? FOUND_MESSAGE : FOUND_DAMAGE;
        } else {
            walk->position += bytes_of(found);
        }
    }
}

static inline void pass_message(struct place *walk, uint64_t trailer)
{
    walk->position += bytes_of(trailer);
    walk->count++;
}

/** Asks the publisher to ring. Returns whether it was fencing, and so is sure to see that. */
static inline bool ask_for_ring(const struct topic_memory *memory, uint32_t seat)
{
    store_relaxed(&memory->seats[seat].asleep, 1);
    uint64_t sleepers = fetch_or(&memory->signals->sleepers, UINT64_C(1) << (seat % SLEEPER_BITS));
    fence_full(); /* [wake] the subscriber's fence */
    return (sleepers & FENCING) != 0;
}

/** After a message, returns the bits of the seats to ring. */
static inline uint64_t take_sleepers(struct topic_signals *signals)
{
    if (__builtin_expect(load_acquire(&signals->sleepers) == 0, 1)) {
        return 0;
    }
    fence_full(); /* [wake] the publisher's fence */
    return load_acquire(&signals->sleepers) == FENCING ? 0 : exchange(&signals->sleepers, FENCING) & ~FENCING;
}
