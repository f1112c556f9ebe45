/* Where the parts of a mailbox lie, and how a new sender finds its slot. */
#pragma once

#include "end.h"
#include "protocol/signals.h"
#include "protocol/slot.h"

struct pigeonhole_mailbox {
    struct directory directory;
};

static inline struct slot *slot_at(const struct directory *directory, uint32_t index)
{
    return (struct slot *)(directory->mapping.base + TABLE_OFFSET) + index;
}

static inline struct ring ring_at(const struct directory *directory, uint32_t index)
{
    return (struct ring){(word *)(directory->mapping.base + part_offset(directory, index)),
                         directory->geometry.part_bytes};
}

/** Tells onlookers that the peer of this epoch keeps its counts. */
static inline void announce_counting(const struct directory *directory, word *counting_epoch, uint64_t epoch)
{
    fetch_or(&header_of(directory)->optional_features, FEATURE_COUNTS);
    store_release(counting_epoch, epoch);
}

/** Locks the role of the best slot for this name, and makes it ready. Returns its index, and where its frames end. */
int ph_take_slot(pigeonhole_memory *end, const char *name, uint64_t *start);
