/* The publisher's steps on the ring: "Publish" and "Reclaim" in docs/topic-format.md. */
#pragma once

#include "topic_memory.h"

struct ring_writer {
    struct topic_memory memory;
    struct place end;
    uint64_t limit; /* frames that end at or before this have room */
    uint64_t next_chunk;
    uint64_t slowest; /* the lowest cursor of the last scan */

    /* A queue of the first boundary in each chunk, from `oldest` on. These are where the publisher may reclaim to. */
    struct place *boundaries;
    uint64_t first;
    uint64_t last;
};

/** The length of the queue, which is a power of two. */
static inline uint64_t boundary_count(const struct topic_memory *memory)
{
    return 2 * (memory->ring.capacity / memory->chunk);
}

static inline struct place *boundary(const struct ring_writer *writer, uint64_t index)
{
    return &writer->boundaries[index & (boundary_count(&writer->memory) - 1)];
}

static inline uint64_t oldest_of(const struct ring_writer *writer)
{
    return boundary(writer, writer->first)->position;
}

static inline bool remember_end(struct ring_writer *writer)
{
    if (!crosses_chunk(&writer->memory, boundary(writer, writer->last)->position, writer->end.position)) {
        return false;
    }
    *boundary(writer, ++writer->last) = writer->end;
    return true;
}

static inline uint64_t scan_cursors(struct ring_writer *writer)
{
    const struct topic_memory *memory = &writer->memory;
    writer->slowest = UINT64_MAX;
    for (uint32_t seat = 0; seat < memory->seat_count; seat++) {
        if (holds_publisher(load_acquire(&memory->tenancies[seat]))) {
            writer->slowest = lesser(writer->slowest, load_acquire(&memory->seats[seat].cursor)); /* [cursor] acquire */
        }
    }
    return writer->slowest;
}

static inline uint64_t choose_boundary(const struct ring_writer *writer, uint64_t wanted)
{
    uint64_t at = writer->first;
    while (at != writer->last && boundary(writer, at)->position < wanted &&
           boundary(writer, at + 1)->position <= writer->slowest) {
        at++;
    }
    return at;
}

/** Moves `oldest` to `wanted` or beyond, as far as the lossless subscribers allow. */
static inline void reclaim(struct ring_writer *writer, uint64_t wanted)
{
    uint64_t chosen = choose_boundary(writer, wanted);
    if (boundary(writer, chosen)->position < wanted) {
        scan_cursors(writer);
        chosen = choose_boundary(writer, wanted);
    }
    if (chosen == writer->first) {
        return;
    }
    struct place to = *boundary(writer, chosen);
    move_mark(&writer->memory.signals->intent, to);
    fence_full(); /* [join] the publisher's fence */
    if (scan_cursors(writer) >= to.position) {
        move_mark(&writer->memory.signals->oldest, to); /* [lap] before any line is touched */
        clear_lines(writer->memory.ring, oldest_of(writer), to.position);
        writer->first = chosen;
    }
}

static inline bool reclaim_for(struct ring_writer *writer, uint64_t end)
{
    struct ring ring = writer->memory.ring;
    if (end > lap_limit(ring, oldest_of(writer))) {
        reclaim(writer, end + LINE - ring.capacity);
    }
    writer->limit = straight_limit(ring, writer->end.position, oldest_of(writer));
    return end <= lap_limit(ring, oldest_of(writer));
}

static inline void publish_frame(struct ring_writer *writer, uint64_t trailer, uint64_t bytes)
{
    store_release(trailer_at(writer->memory.ring, writer->end.position), trailer); /* [frame] release */
    writer->end.position += bytes;
    fence_release(); /* the latest table follows, and must never be ahead of the ring */
}

/** Returns false if a lossless subscriber leaves no room. */
static inline bool make_ring_room(struct ring_writer *writer, uint64_t bytes)
{
    uint64_t start = start_for(writer->memory.ring, writer->end.position, bytes);
    if (!reclaim_for(writer, start + bytes)) {
        return false;
    }
    uint64_t gap = start - writer->end.position;
    if (gap != 0) {
        publish_frame(writer, padding_trailer(gap), gap);
        writer->limit = straight_limit(writer->memory.ring, start, oldest_of(writer));
    }
    return true;
}

/** Publishes a message in room that was made for a frame of `claimed` bytes. Returns its number. */
static inline uint64_t publish_message(struct ring_writer *writer, uint32_t tag, uint64_t size, uint64_t claimed)
{
    publish_frame(writer, close_claim(writer->memory.ring, writer->end.position, tag, size, claimed), claimed);
    return ++writer->end.count;
}

/** Call it after a message that has reached `next_chunk`, so that no message waits for the reclaiming. */
static inline void begin_chunk(struct ring_writer *writer)
{
    uint64_t chunk = writer->memory.chunk;
    writer->next_chunk = (writer->end.position | (chunk - 1)) + 1;
    if (remember_end(writer)) {
        move_mark(&writer->memory.signals->recent, writer->end);
    }
    reclaim_for(writer, writer->next_chunk + chunk);
}

/**
 * Walks to the end, and erases what a dead publisher left unfinished. `writer` has its memory and boundaries, and is
 * otherwise zeros. Gives the last message's trailer, or 0, and its end. Returns false if the ring is damaged.
 */
static inline bool resume_ring(struct ring_writer *writer, uint64_t *last_trailer, uint64_t *last_end)
{
    const struct topic_memory *memory = &writer->memory;
    if (!skip_to(memory, &writer->end, &memory->signals->oldest)) {
        return false;
    }
    *boundary(writer, writer->first) = writer->end;
    enum finding found = peek(memory, &writer->end, last_trailer);
    for (; found == FOUND_MESSAGE; found = peek(memory, &writer->end, last_trailer)) {
        pass_message(&writer->end, *last_trailer);
        remember_end(writer);
        *last_end = writer->end.position;
    }
    if (found == FOUND_DAMAGE || mark_position(&memory->signals->intent) > writer->end.position ||
        !is_within_lap(memory->ring, writer->end.position, oldest_of(writer))) {
        return false;
    }
    clear_lines(memory->ring, writer->end.position, oldest_of(writer) + memory->ring.capacity);
    remember_end(writer);
    return true;
}
