/* The lossless subscribers that a full ring waits for. */
#pragma once

#include "protocol/ring_writer.h"
#include "topic.h"

/** All zeros probes at the first chance. */
struct laggards {
    uint64_t last_cursor;
    int64_t last_look_at;
    int64_t probe_at;
};

/** Frees the seats of the dead that have no name. Returns whether there were any. */
bool ph_drop_the_dead(const struct directory *directory);

/** The same, but only once the slowest cursor has stood still for a while. */
bool ph_drop_the_dead_if_due(struct laggards *laggards, const struct directory *directory, uint64_t slowest);

/** Fails with a timeout that names the slowest. */
int ph_blame_the_slowest(const struct directory *directory, uint64_t published, int64_t timeout_ns);
