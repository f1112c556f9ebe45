/* The ranges of the sizes that more than one kind has. */
#pragma once

#include "directory.h"

enum { MIN_RING_BYTES = 1 << 12, MAX_RING_BYTES = 1 << 30, DEFAULT_RING_BYTES = 1 << 20 };

static inline int check_range(const char *what, uint32_t value, uint32_t limit)
{
    return value >= 1 && value <= limit
               ? 0
               : FAIL(PIGEONHOLE_BAD_ARGUMENT, "%s must be from 1 to %u, not %u", what, limit, value);
}

static inline int check_ring_bytes(const char *what, uint32_t bytes)
{
    if (bytes < MIN_RING_BYTES || bytes > MAX_RING_BYTES || (bytes & (bytes - 1)) != 0) {
        return FAIL(PIGEONHOLE_BAD_ARGUMENT, "%s must be a power of two from %d to %d, not %u", what, MIN_RING_BYTES,
                    MAX_RING_BYTES, bytes);
    }
    return 0;
}

/** The least slot or ring that holds a message of this size, or else the largest. */
static inline uint32_t ring_bytes_for(size_t size)
{
    uint32_t bytes = MIN_RING_BYTES;
    while (bytes / 4 < size && bytes < MAX_RING_BYTES) {
        bytes *= 2;
    }
    return bytes;
}

/** Refuses a message that is above a quarter of a slot or a ring. */
static inline int too_long_for_ring(const struct directory *directory, size_t size, const char *part,
                                    const char *option)
{
    ph_describe("a message of %zu bytes is above the limit of %u in %s, a quarter of %s", size,
                directory->geometry.sizes.bytes / 4, directory->path, part);
    if (size > MAX_RING_BYTES / 4) {
        return FAIL(PIGEONHOLE_BAD_ARGUMENT, "%s; split it, as even the largest %s cannot hold it",
                    pigeonhole_error_message(), option);
    }
    return FAIL(PIGEONHOLE_BAD_ARGUMENT, "%s; create the %s with %s of %u or more", pigeonhole_error_message(),
                directory->kind->noun, option, ring_bytes_for(size));
}
