/* What every end has: its locks, its claims, and the count of those who keep its memory. */
#pragma once

#include "directory.h"

/** A claim as its end knows it. The user's copy is never trusted. */
struct claim {
    uint64_t serial;  /* 0 while none is open */
    uint64_t subject; /* the tag, or for a reply the ticket */
    size_t capacity;
};

/** A responder may write a kept call's reply inside a handler. Every other end has only the first claim. */
enum { OWN_CLAIM = 0, KEPT_CLAIM = 1, CLAIMS = 2 };

struct claim_steps {
    int64_t (*commit)(pigeonhole_memory *end, struct claim claim, size_t size);
    void (*abort)(pigeonhole_memory *end, struct claim claim); /* may be NULL */
};

/** The first member of each end, so the last release frees the whole end. */
struct pigeonhole_memory {
    struct claim claims[CLAIMS];
    uint64_t claims_made;
    const struct claim_steps *steps;
    struct directory *directory;
    struct descriptor locks;
    void *aside; /* private room for payloads, which never moves */
    int64_t patrol_at;
    bool is_retrying;
    atomic_size_t references;
};

/** Makes an end of that many bytes, with zeros after its first member. Returns NULL and a `failure`. */
void *ph_new_end(struct directory *directory, size_t bytes, int *failure);

/** Gives up the end's locks and its own reference. */
void ph_close_end(pigeonhole_memory *end);

int ph_allocate_aside(pigeonhole_memory *end, size_t bytes);

/** Returns 1, or 0 if a live peer has the role. */
int ph_try_own(pigeonhole_memory *end, uint32_t role);
void ph_disown(pigeonhole_memory *end, uint32_t role);

/** Locks the alive byte. Publish the epoch only afterwards. */
int ph_begin_epoch(pigeonhole_memory *end, uint32_t role, uint64_t epoch);

/** Takes role 0, and the alive byte of the epoch after `last`, which it gives in `epoch`. */
int ph_take_lead(pigeonhole_memory *end, const char *peer, int64_t standby_ns, word *last, uint64_t *epoch);

/** Does nothing for "". */
int ph_lock_name(pigeonhole_memory *end, const char *peer, const char *name, int64_t standby_ns);

/** Checks the files if that is due. */
int ph_patrol_files(pigeonhole_memory *end, int64_t now);

/** Checks what any message needs, but for its size. */
int ph_check_message(const pigeonhole_memory *end, uint32_t tag, bool has_data);

/** Aborts the end's own claim, if that is open. */
void ph_abort_own_claim(pigeonhole_memory *end);

/** Checks that the user's claim is open, and ends it. */
int ph_end_claim(pigeonhole_claim *handle, struct claim *claim);

/** 0 must always mean that there was no holder yet, even after garbage. */
static inline uint64_t epoch_after(uint64_t last)
{
    return last == UINT64_MAX ? 1 : last + 1;
}

static inline bool is_claiming(const pigeonhole_memory *end)
{
    return end->claims[OWN_CLAIM].serial != 0;
}

static inline void open_claim(pigeonhole_memory *end, unsigned which, uint64_t subject, void *data, size_t capacity,
                              pigeonhole_claim *handle)
{
    uint64_t serial = ++end->claims_made * CLAIMS + which;
    end->claims[which] = (struct claim){serial, subject, capacity};
    *handle = (pigeonhole_claim){data, capacity, end, serial};
}
