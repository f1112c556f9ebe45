/* The socket that wakes a sleeper, from both sides. */
#pragma once

#include "directory.h"

/** The bell of a receiver or a responder. Any other is that of a cell or a seat, by its index. */
#define LEAD_BELL UINT32_MAX

enum { MAX_CONNECTIONS = 128 };

/** All zeros is a bell that is not bound yet. */
struct bell {
    struct descriptor events; /* the epoll set of all below */
    struct descriptor wakeups;
    struct descriptor listener;
    struct descriptor connections[MAX_CONNECTIONS];
    atomic_bool is_bound;
    ino_t inode;
};

/** Replaces the socket of that index, unless this bell is bound. */
int ph_bind_bell(struct bell *bell, const struct directory *directory, uint32_t index);

/** Reads what is waiting. Returns false if a connection has to wait for a free descriptor. */
bool ph_drain_bell(struct bell *bell);

/** Makes a bound bell readable. Safe in any thread, and in a signal handler. */
void ph_wake_bell(struct bell *bell);

void ph_close_bell(struct bell *bell, const struct directory *directory, uint32_t index);

/** A connection to a bell. All zeros is none yet. */
struct bell_pull {
    struct descriptor connection;
    uint64_t epoch;
};

/** Never waits or fails: a sleeper that it cannot reach finds the message by its backstop. */
COLD void ph_ring(struct bell_pull *pull, const struct directory *directory, uint32_t index, uint64_t epoch);
