/* A lossy or lossless subscriber's steps: "Read the ring" in docs/topic-format.md. */
#pragma once

#include "topic_memory.h"

/** A message that a subscriber is about to handle. */
struct held {
    word *payload;
    uint64_t number;
    uint32_t size;
    uint32_t tag;
};

struct ring_reader {
    struct topic_memory memory;
    struct seat *seat;
    word *copy; /* where a lossy subscriber copies each message; NULL for a lossless one */
    struct place at;
    struct guess guess;
    uint64_t missed;
};

/** Makes the publisher keep all from `start` on, or from a later start if it was about to reclaim that. */
static inline bool hold_publisher(const struct topic_memory *memory, uint32_t index, uint64_t epoch,
                                  struct place *start)
{
    struct seat *seat = &memory->seats[index];
    store_relaxed(&seat->cursor, start->position);
    store_release(&memory->tenancies[index], epoch * SEAT_EPOCH + SEAT_LOSSLESS);
    fence_full(); /* [join] the subscriber's fence */
    bool is_sound = skip_to(memory, start, &memory->signals->intent);
    store_release(&seat->handled, start->count);
    store_release(&seat->cursor, start->position);
    return is_sound;
}

static inline void move_reader(struct ring_reader *reader, struct place to)
{
    if (crosses_chunk(&reader->memory, reader->at.position, to.position)) {
        store_release(&reader->seat->cursor, to.position); /* [cursor] release */
    }
    reader->at = to;
}

/** Returns false if the publisher overtook the copy. */
static inline bool hold_message(struct ring_reader *reader, uint64_t trailer, struct held *held)
{
    struct ring ring = reader->memory.ring;
    held->payload = payload_at(ring, reader->at.position + reader->guess.bytes);
    held->number = reader->at.count + 1;
    held->size = size_of(trailer);
    held->tag = tag_of(trailer);
    prefetch_if_behind(ring, &reader->guess, reader->at.position);
    if (reader->copy == NULL) {
        return true;
    }
    copy_payload(reader->copy, held->payload, held->size);
    held->payload = reader->copy;
    fence_acquire(); /* [lap] the subscriber's fence */
    return mark_position(&reader->memory.signals->oldest) <= reader->at.position;
}

static inline enum finding next_in_ring_slowly(struct ring_reader *reader, struct held *held)
{
    const struct topic_memory *memory = &reader->memory;
    struct place walk = reader->at;
    for (bool again = false;; again = true) {
        uint64_t trailer = 0;
        enum finding found = peek(memory, &walk, &trailer);
        uint64_t lost = walk.count - reader->at.count;
        if (found == FOUND_DAMAGE || (lost != 0 && reader->copy == NULL)) {
            return FOUND_DAMAGE;
        }
        if (lost != 0) {
            reader->missed += lost;
            store_relaxed(&reader->seat->missed, reader->missed);
            store_release(&reader->seat->handled, walk.count);
        }
        move_reader(reader, walk);
        if (found == FOUND_NOTHING) {
            return found;
        }
        reader->guess.bytes = bytes_of(trailer);
        reader->guess.limit = next_wrap(memory->ring, walk.position);
        if (hold_message(reader, trailer, held)) {
            return FOUND_MESSAGE;
        }
        /* The oldest frame is the next to go, and may never last through a copy. */
        if (again && !skip_to(memory, &walk, &memory->signals->recent)) {
            return FOUND_DAMAGE;
        }
    }
}

/** After an empty trailer, tells the end from a line that was reclaimed: `recent` is never below `oldest`. */
static inline bool is_overtaken(const struct ring_reader *reader)
{
    return mark_position(&reader->memory.signals->recent) > reader->at.position; /* [lap] */
}

static inline bool is_at_ring_end(const struct ring_reader *reader)
{
    return load_acquire(trailer_at(reader->memory.ring, reader->at.position)) == 0 && !is_overtaken(reader);
}

static inline enum finding next_in_ring(struct ring_reader *reader, struct held *held)
{
    uint64_t trailer = load_acquire(trailer_at(reader->memory.ring, reader->at.position)); /* [frame] acquire */
    if (trailer == 0 && !is_overtaken(reader)) {
        return FOUND_NOTHING;
    }
    if (is_as_guessed(&reader->guess, reader->at.position, trailer, reader->memory.max_size) &&
        hold_message(reader, trailer, held)) {
        return FOUND_MESSAGE;
    }
    return next_in_ring_slowly(reader, held);
}

static inline void pass_in_ring(struct ring_reader *reader)
{
    struct place next = {reader->at.position + reader->guess.bytes, reader->at.count + 1};
    store_release(&reader->seat->handled, next.count);
    move_reader(reader, next);
}

/** Uses an idle moment. */
static inline void tidy_ring(struct ring_reader *reader)
{
    if (reader->guess.idle_at != reader->at.position) {
        store_release(&reader->seat->cursor, reader->at.position); /* [cursor] release */
    }
    watch_next_frame(reader->memory.ring, &reader->guess, reader->at.position);
}
