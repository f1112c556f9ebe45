/* A sender's steps on its slot: "Send" in docs/format.md. */
#pragma once

#include "slot.h"

struct slot_writer {
    struct ring ring;
    struct slot *slot;
    uint64_t position;
    uint64_t limit; /* frames that end at or before this have room */
};

static inline uint64_t append_frame(struct slot_writer *writer, uint64_t trailer, uint64_t bytes)
{
    struct ring ring = writer->ring;
    struct slot *slot = writer->slot;
    uint64_t start = writer->position;
    uint64_t end = start + bytes;
    writer->position = end;
    store_release(trailer_at(ring, start), trailer); /* [frame] release */
    store_release(&slot->position, end);             /* [position] release */
    fence_release(); /* the next payload follows, so a death leaves at most one frame unfinished */
    if (needs_prefetch(bytes) && end + bytes <= writer->limit) {
        prefetch_for_writing(ring, end, bytes); /* for the next frame, so that no message waits for it */
    }
    return end;
}

static inline void append_padding(struct slot_writer *writer, uint64_t bytes)
{
    append_frame(writer, padding_trailer(bytes), bytes);
}

static inline bool has_room(const struct slot_writer *writer, uint64_t bytes)
{
    return writer->position + bytes <= writer->limit;
}

/** Looks at what the receiver has freed, and pads up to the wrap if need be. Returns false if the slot is full. */
static inline bool make_room(struct slot_writer *writer, uint64_t bytes)
{
    uint64_t freed = load_acquire(&writer->slot->freed); /* [freed] acquire */
    if (!is_within_lap(writer->ring, writer->position, freed)) {
        take_out_of_service(writer->slot);
        return false;
    }
    uint64_t start = start_for(writer->ring, writer->position, bytes);
    if (start + bytes > lap_limit(writer->ring, freed)) {
        return false;
    }
    if (start != writer->position) {
        append_padding(writer, start - writer->position);
    }
    writer->limit = straight_limit(writer->ring, start, freed);
    return true;
}

/** Publishes a message in room that was made for a frame of `claimed` bytes, which may be more than it needs. */
static inline uint64_t commit_frame(struct slot_writer *writer, uint32_t tag, uint64_t size, uint64_t claimed)
{
    return append_frame(writer, close_claim(writer->ring, writer->position, tag, size, claimed), claimed);
}
