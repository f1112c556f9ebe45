/* A slot's entry in the slot table, and what a newcomer does with it. */
#pragma once

#include "frames.h"

enum { SLOT_ENTRY_BYTES = 2560, SENDER_RECORDS = 16, ONE_EPOCH = 256 };

struct sender_record {
    word start;
    word unclosed;
    word closed;
    struct identity identity;
    char name[MAX_NAME_BYTES];
};
LIES_AT(sender_record, name, 32);

struct slot {
    word tenancy;
    char apart_from_the_sender[120];
    word position;
    word refusals;
    word counting_epoch;
    char apart_from_the_receiver[104];
    word handled;
    word delivered;
    word messages;
    char apart_from_freed[104];
    word freed;
    char apart_from_the_records[120];
    struct sender_record records[SENDER_RECORDS];
};
LIES_AT(slot, position, 128);
LIES_AT(slot, handled, 256);
LIES_AT(slot, freed, 384);
LIES_AT(slot, records[SENDER_RECORDS], SLOT_ENTRY_BYTES);

static inline uint64_t epoch_of(uint64_t tenancy)
{
    return tenancy / ONE_EPOCH;
}

static inline bool is_in_service(uint64_t tenancy)
{
    return tenancy % ONE_EPOCH == 0;
}

static inline void take_out_of_service(struct slot *slot)
{
    fetch_or(&slot->tenancy, 1);
}

static inline struct sender_record *record_of(struct slot *slot, uint64_t tenancy)
{
    return &slot->records[epoch_of(tenancy) % SENDER_RECORDS];
}

/** Copies the name of the slot's current sender, and returns the tenancy that goes with it. */
static inline uint64_t read_sender_name(struct slot *slot, char *name)
{
    for (;;) {
        uint64_t tenancy = load_acquire(&slot->tenancy);
        struct sender_record *record = record_of(slot, tenancy);
        read_name(&record->identity, record->name, name);
        fence_acquire();
        if (epoch_of(load_relaxed(&slot->tenancy)) - epoch_of(tenancy) < SENDER_RECORDS - 1) {
            return tenancy;
        }
    }
}

static inline bool was_closed(struct slot *slot, uint64_t tenancy)
{
    return epoch_of(tenancy) == 0 || load_acquire(&record_of(slot, tenancy)->closed) != 0;
}

/** Fills the record of the epoch after `last`, and publishes that epoch. */
static inline void append_sender(struct slot *slot, uint64_t last, uint64_t start, uint32_t pid, const char *name)
{
    struct sender_record *record = record_of(slot, last + ONE_EPOCH);
    uint64_t unclosed = epoch_of(last) == 0 ? 0 : load_relaxed(&record_of(slot, last)->unclosed);
    store_relaxed(&record->start, start);
    store_relaxed(&record->unclosed, unclosed + (was_closed(slot, last) ? 0 : 1));
    store_relaxed(&record->closed, 0);
    write_identity(&record->identity, record->name, pid, name);
    fetch_add(&slot->tenancy, ONE_EPOCH);
}

static inline bool is_drained(struct slot *slot, struct ring ring)
{
    for (;;) {
        uint64_t handled = load_acquire(&slot->handled);
        if (!is_position(handled)) {
            return false;
        }
        uint64_t trailer = load_acquire(trailer_at(ring, handled));
        if (load_acquire(&slot->handled) == handled) { /* [clear] acquire */
            return trailer == 0 && load_acquire(&slot->position) <= handled;
        }
    }
}

/** Walks to the end of the slot's frames. Returns false if they are impossible. */
static inline bool find_end(struct slot *slot, struct ring ring, uint64_t *end)
{
    for (uint64_t position = load_acquire(&slot->position); is_position(position);) {
        uint64_t trailer = load_acquire(trailer_at(ring, position));
        uint64_t handled = load_acquire(&slot->handled); /* [clear] acquire: a cleared trailer shows in handled */
        if (!is_position(handled) || position > lap_limit(ring, handled)) {
            break;
        }
        if (handled > position) {
            position = handled;
        } else if (trailer == 0) {
            *end = position;
            return true;
        } else if (is_valid_frame(ring, position, trailer)) {
            position += bytes_of(trailer);
        } else {
            break;
        }
    }
    return false;
}

/** Finds where a new sender starts, and erases what a dead one left unfinished. Returns false for a damaged slot. */
static inline bool take_over(struct slot *slot, struct ring ring, bool last_closed, uint64_t *start)
{
    bool found = find_end(slot, ring, start);
    uint64_t freed = load_acquire(&slot->freed); /* [freed] acquire */
    if (!found || !is_within_lap(ring, *start, freed)) {
        take_out_of_service(slot);
        return false;
    }
    store_release(&slot->position, *start);
    if (!last_closed) {
        clear_lines(ring, *start, lesser(*start + max_message_bytes(ring) + LINE, lap_limit(ring, freed)));
    }
    return true;
}
