/* How a sender or a publisher copies a payload into its frame. */
#pragma once

#include "protocol/frames.h"

/**
 * Where ascending stores would mislead the hardware's prefetcher, the whole lines go from the top down, as frames do.
 * The rest goes last, as it may share the trailer's line, which the reader is polling.
 */
static inline void copy_to_frame(void *restrict to, const void *restrict from, size_t size)
{
    if (!needs_prefetch(frame_bytes(size))) {
        copy_payload(to, from, size);
        return;
    }
    char *target = to;
    const char *source = from;
    size_t whole = size - size % LINE;
    for (size_t top = whole; top > 0; top -= LINE) {
        memcpy(target + top - LINE, source + top - LINE, LINE);
        atomic_signal_fence(memory_order_seq_cst); /* or the compiler may make one ascending copy of the loop */
    }
    copy_payload(target + whole, source + whole, size - whole);
}
