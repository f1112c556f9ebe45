/* Where the parts of a service lie. */
#pragma once

#include "directory.h"
#include "protocol/cell.h"
#include "protocol/signals.h"

struct pigeonhole_service {
    struct directory directory;
    int64_t spin_ns;
};

static inline struct cell cell_at(const struct directory *directory, uint32_t index)
{
    char *base = directory->mapping.base;
    return (struct cell){(struct cell_entry *)(base + TABLE_OFFSET) + index,
                         (word *)(base + part_offset(directory, index + 1)) - 1, directory->geometry.sizes.bytes};
}

/**
 * Returns where the payload with this trailer starts. `guess` is the length of the last one. While that holds, the
 * address does not depend on the trailer, so the processor can fetch the payload early.
 */
static inline word *guess_payload(const struct cell *cell, uint64_t trailer, volatile uint64_t *guess)
{
    if (UNLIKELY(bytes_of(trailer) != *guess)) {
        *guess = bytes_of(trailer);
    }
    return cell_payload(cell, *guess);
}
