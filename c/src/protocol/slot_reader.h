/* The receiver's steps on one slot: "Receive" in docs/format.md. */
#pragma once

#include "slot.h"

enum { MAX_CLEARED_CHUNK = 16 << 10, IDLE_CHUNK = 4 * LINE };

struct slot_reader {
    struct ring ring;
    struct slot *slot;
    struct guess guess; /* after a message was found, its length */
    uint64_t position;  /* the start of the next frame */
    uint64_t handled;
    uint64_t freed;
    uint64_t delivered; /* messages that end at or before this may be repeats */
    uint64_t chunk;
    bool in_service;
};

static inline void give_up_slot(struct slot_reader *reader)
{
    take_out_of_service(reader->slot);
    reader->in_service = false;
    reader->guess.limit = 0;
}

static inline void free_up_to(struct slot_reader *reader, uint64_t to)
{
    fence_release(); /* [clear] release: handled is visible before any trailer vanishes */
    clear_lines(reader->ring, reader->freed, to);
    reader->freed = to;
    store_release(&reader->slot->freed, to); /* [freed] release */
}

/** `reader` starts as zeros. */
static inline void attach_reader(struct slot_reader *reader, struct slot *slot, struct ring ring)
{
    uint64_t handled = load_acquire(&slot->handled);
    uint64_t freed = load_acquire(&slot->freed);
    reader->ring = ring;
    reader->slot = slot;
    reader->guess.bytes = LINE;
    reader->chunk = lesser(MAX_CLEARED_CHUNK, ring.capacity / 8);
    if (!is_in_service(load_acquire(&slot->tenancy)) || !is_within_lap(ring, handled, freed)) {
        give_up_slot(reader);
        return;
    }
    reader->in_service = true;
    reader->position = handled;
    reader->handled = handled;
    reader->freed = freed;
    reader->delivered = load_acquire(&slot->delivered);
    free_up_to(reader, handled);
}

/** Marks as handled all that the reader has passed. */
static inline void commit_handled(struct slot_reader *reader)
{
    uint64_t passed = reader->position;
    reader->handled = passed;
    store_release(&reader->slot->handled, passed); /* [handled] release */
    if (passed - reader->freed >= reader->chunk) {
        free_up_to(reader, passed);
    }
}

static inline uint64_t next_message_slowly(struct slot_reader *reader)
{
    while (reader->in_service) {
        uint64_t start = reader->position;
        uint64_t trailer = load_acquire(trailer_at(reader->ring, start)); /* [frame] acquire */
        if (trailer == 0) {
            break;
        }
        if (!is_valid_frame(reader->ring, start, trailer) ||
            start + bytes_of(trailer) > lap_limit(reader->ring, reader->freed)) {
            give_up_slot(reader);
        } else if (is_message(trailer)) {
            reader->guess.bytes = bytes_of(trailer);
            reader->guess.limit = straight_limit(reader->ring, start, reader->freed);
            return trailer;
        } else {
            reader->position += bytes_of(trailer);
            if (reader->handled == start) {
                commit_handled(reader);
            }
        }
    }
    return 0;
}

/** Returns the checked trailer of the message at the reader's position, after any padding, or 0. */
static inline uint64_t next_message(struct slot_reader *reader)
{
    uint64_t trailer = load_acquire(trailer_at(reader->ring, reader->position)); /* [frame] acquire */
    if (trailer == 0 || is_as_guessed(&reader->guess, reader->position, trailer, max_message_bytes(reader->ring))) {
        return trailer;
    }
    return next_message_slowly(reader);
}

/** Returns whether the message that ends there may be a repeat. */
static inline bool mark_delivered(struct slot_reader *reader, uint64_t end)
{
    if (end <= reader->delivered) {
        return true;
    }
    store_release(&reader->slot->delivered, end);
    fence_release(); /* before anything that the handler does */
    return false;
}

static inline void unmark_delivered(struct slot_reader *reader)
{
    store_release(&reader->slot->delivered, greater(reader->delivered, reader->position));
}

/** Uses an idle moment. */
static inline void tidy_slot(struct slot_reader *reader)
{
    watch_next_frame(reader->ring, &reader->guess, reader->position);
    if (reader->handled - reader->freed >= IDLE_CHUNK) {
        free_up_to(reader, reader->freed + IDLE_CHUNK);
    }
}

/** Also notices a trailer that something has erased. */
static inline bool has_frame(struct slot_reader *reader)
{
    if (!reader->in_service) {
        return false;
    }
    uint64_t published = load_acquire(&reader->slot->position); /* [position] acquire */
    if (load_acquire(trailer_at(reader->ring, reader->position)) != 0) {
        return true;
    }
    if (published > reader->position) {
        give_up_slot(reader);
    }
    return false;
}
