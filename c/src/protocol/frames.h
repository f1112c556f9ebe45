/* A ring of frames, as a slot and a topic hold them: "Frames" in docs/format.md. Every offset is masked to the ring. */
#pragma once

#include "../words.h"

enum { LINE = 64, TRAILER_BYTES = 8, MAX_NAME_BYTES = 96 };
enum { FRAME_MESSAGE = 1, FRAME_PADDING = 2 };

/* The lengths of frames that gain from prefetching, and the longest that an idle reader watches. */
enum { MIN_PREFETCHED = 6 * LINE, MAX_PREFETCHED = 40 * LINE, MAX_WATCHED = 5 * LINE };

struct ring {
    word *words;
    uint64_t capacity;
};

static inline uint64_t lesser(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t greater(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t round_up(uint64_t value, uint64_t power_of_two)
{
    return (value + power_of_two - 1) & ~(power_of_two - 1);
}

/** Adds to a count that has one writer. */
static inline void add_to_count(word *count, uint64_t more)
{
    store_relaxed(count, load_relaxed(count) + more);
}

static inline bool is_position(uint64_t value)
{
    return value % LINE == 0 && value >> 62 == 0;
}

static inline uint64_t frame_bytes(uint64_t size)
{
    return round_up(size + TRAILER_BYTES, LINE);
}

static inline uint32_t size_of(uint64_t trailer)
{
    return (uint32_t)trailer;
}

static inline uint32_t tag_of(uint64_t trailer)
{
    return (uint32_t)(trailer >> 32) & 0xFFFFFF;
}

static inline uint64_t bytes_of(uint64_t trailer)
{
    return frame_bytes(size_of(trailer));
}

static inline bool is_message(uint64_t trailer)
{
    return trailer >> 56 == FRAME_MESSAGE;
}

static inline uint64_t message_trailer(uint32_t tag, uint64_t size)
{
    return (uint64_t)FRAME_MESSAGE << 56 | (uint64_t)tag << 32 | size;
}

static inline uint64_t padding_trailer(uint64_t bytes)
{
    return (uint64_t)FRAME_PADDING << 56 | (bytes - TRAILER_BYTES);
}

static inline word *trailer_at(struct ring ring, uint64_t start)
{
    return &ring.words[((0 - start - TRAILER_BYTES) & (ring.capacity - 1)) / sizeof(uint64_t)];
}

static inline word *payload_at(struct ring ring, uint64_t end)
{
    return &ring.words[((0 - end) & (ring.capacity - 1)) / sizeof(uint64_t)];
}

static inline uint64_t max_message_bytes(struct ring ring)
{
    return ring.capacity / 4;
}

static inline uint64_t next_wrap(struct ring ring, uint64_t position)
{
    return (position | (ring.capacity - 1)) + 1;
}

/** No frame ends beyond this. */
static inline uint64_t lap_limit(struct ring ring, uint64_t freed)
{
    return freed + ring.capacity - LINE;
}

/** A frame that starts at `position` and ends at or before this needs no further check. */
static inline uint64_t straight_limit(struct ring ring, uint64_t position, uint64_t freed)
{
    return lesser(lap_limit(ring, freed), next_wrap(ring, position));
}

/** Where a frame starts that must not cross the wrap. */
static inline uint64_t start_for(struct ring ring, uint64_t position, uint64_t bytes)
{
    uint64_t wrap = next_wrap(ring, position);
    return position + bytes > wrap ? wrap : position;
}

static inline bool is_within_lap(struct ring ring, uint64_t position, uint64_t freed)
{
    return is_position(position) && is_position(freed) && freed <= position && position <= lap_limit(ring, freed);
}

static inline bool is_valid_frame(struct ring ring, uint64_t start, uint64_t trailer)
{
    bool fits = is_message(trailer)
                    ? size_of(trailer) <= max_message_bytes(ring)
                    : trailer >> 56 == FRAME_PADDING && bytes_of(trailer) <= max_message_bytes(ring) + LINE;
    return fits && start + bytes_of(trailer) <= next_wrap(ring, start);
}

/** Returns the trailer that publishes a message in the room of a frame of `claimed` bytes. */
static inline uint64_t close_claim(struct ring ring, uint64_t start, uint32_t tag, uint64_t size, uint64_t claimed)
{
    uint64_t unused = claimed - frame_bytes(size);
    if (unused == 0) {
        return message_trailer(tag, size);
    }
    /* The payload lies at the low end, so the message is the second frame. The padding reveals both at once. */
    store_relaxed(trailer_at(ring, start + unused), message_trailer(tag, size));
    return padding_trailer(unused);
}

/** Zeroes the trailer word of each line, in ascending order of address, which the hardware prefetches. */
static inline void clear_lines(struct ring ring, uint64_t from, uint64_t to)
{
    for (uint64_t line = to; line > from; line -= LINE) {
        store_relaxed(trailer_at(ring, line - LINE), 0);
    }
}

static inline bool needs_prefetch(uint64_t bytes)
{
    return bytes >= MIN_PREFETCHED && bytes <= MAX_PREFETCHED;
}

/** Frames descend while payloads ascend, which misleads the hardware. So take the lines from the top down. */
static inline void prefetch_for_writing(struct ring ring, uint64_t start, uint64_t bytes)
{
    for (uint64_t below = LINE; below < bytes; below += LINE) {
        touch_for_writing(trailer_at(ring, start + below));
    }
}

static inline void prefetch_for_reading(struct ring ring, uint64_t start, uint64_t bytes)
{
    for (uint64_t below = LINE; below < bytes; below += LINE) {
        touch(trailer_at(ring, start + below));
    }
}

/** A reader's guess that the next frame is as long as the last. */
struct guess {
    uint64_t bytes;
    uint64_t limit;   /* a frame that ends beyond this is checked in full */
    uint64_t idle_at; /* where the reader last found nothing */
};

/** If this holds, the frame's end does not depend on its trailer, so the processor can fetch the payload early. */
static inline bool is_as_guessed(const struct guess *guess, uint64_t start, uint64_t trailer, uint64_t max_size)
{
    return bytes_of(trailer) == guess->bytes && is_message(trailer) && size_of(trailer) <= max_size &&
           start + guess->bytes <= guess->limit;
}

/** Prefetching speeds a stream, and would delay a lone message. */
static inline void prefetch_if_behind(struct ring ring, const struct guess *guess, uint64_t start)
{
    if (needs_prefetch(guess->bytes) && guess->idle_at != start) {
        prefetch_for_reading(ring, start, guess->bytes);
    }
}

/** Watches all lines of the expected frame, so that they cross together, and loads the line after it once. */
static inline void watch_next_frame(struct ring ring, struct guess *guess, uint64_t position)
{
    if (guess->idle_at != position) {
        guess->idle_at = position;
        touch(trailer_at(ring, position + guess->bytes));
    }
    if (guess->bytes <= MAX_WATCHED) {
        prefetch_for_reading(ring, position, guess->bytes);
    }
}

/** Who has a slot or a seat. */
struct identity {
    uint32_t pid;
    uint8_t name_bytes;
};

static inline void write_identity(struct identity *identity, char *stored, uint32_t pid, const char *name)
{
    identity->pid = pid;
    identity->name_bytes = (uint8_t)strlen(name);
    memcpy(stored, name, strnlen(name, MAX_NAME_BYTES));
}

/** `name` has room for MAX_NAME_BYTES and a terminator. */
static inline void read_name(const struct identity *identity, const char *stored, char *name)
{
    size_t length = lesser(*(const volatile uint8_t *)&identity->name_bytes, MAX_NAME_BYTES);
    memcpy(name, stored, length);
    name[length] = '\0';
}
