/* Steps 2 to 5 of "Join as a sender" in docs/format.md. */
#include "backoff.h"
#include "locks.h"
#include "mailbox.h"

#include <stdlib.h>

/** How well a slot suits a new sender, best first. */
enum fit { OWN_BACKLOG, DRAINED_SAME_NAME, DRAINED, UNALLOCATED, UNNAMED_BACKLOG, UNFIT };

struct candidate {
    uint32_t index;
    enum fit fit;
    uint64_t backlog;
};

static enum fit fit_of(const struct directory *directory, uint32_t index, const char *name)
{
    char last_name[MAX_NAME_BYTES + 1];
    uint64_t tenancy = read_sender_name(slot_at(directory, index), last_name);
    if (!is_in_service(tenancy) || epoch_of(tenancy + ONE_EPOCH) == 0) {
        return UNFIT;
    }
    if (epoch_of(tenancy) == 0) {
        return UNALLOCATED;
    }
    bool same_name = strcmp(name, last_name) == 0;
    if (is_drained(slot_at(directory, index), ring_at(directory, index))) {
        return same_name ? DRAINED_SAME_NAME : DRAINED;
    }
    if (!same_name) {
        return UNFIT;
    }
    return name[0] == '\0' ? UNNAMED_BACKLOG : OWN_BACKLOG;
}

static int compare(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    if (a->fit != b->fit) {
        return a->fit < b->fit ? -1 : 1;
    }
    if (a->backlog != b->backlog) {
        return a->backlog < b->backlog ? -1 : 1;
    }
    return a->index < b->index ? -1 : 1;
}

/** If unnamed senders have left messages in half of the slots, goes on behind some, to keep slots for named senders. */
static void share_if_crowded(struct sizes sizes, struct candidate *sorted, size_t count)
{
    size_t first = count;
    while (first > 0 && sorted[first - 1].fit == UNNAMED_BACKLOG) {
        first--;
    }
    if (first < count && 2 * (count - first) >= sizes.peers && sorted[first].backlog <= sizes.bytes / 4) {
        struct candidate shared = sorted[first];
        memmove(sorted + 1, sorted, first * sizeof *sorted);
        sorted[0] = shared;
    }
}

static size_t rank(const struct directory *directory, const char *name, struct candidate *candidates)
{
    size_t count = 0;
    for (uint32_t i = 0; i < directory->geometry.sizes.peers; i++) {
        struct slot *slot = slot_at(directory, i);
        enum fit fit = fit_of(directory, i, name);
        if (fit != UNFIT && ph_is_alive(directory, role_of(i), epoch_of(load_acquire(&slot->tenancy))) <= 0) {
            uint64_t backlog =
                fit == UNNAMED_BACKLOG ? load_acquire(&slot->position) - load_acquire(&slot->handled) : 0;
            candidates[count++] = (struct candidate){i, fit, backlog};
        }
    }
    qsort(candidates, count, sizeof *candidates, compare);
    share_if_crowded(directory->geometry.sizes, candidates, count);
    return count;
}

/** Returns 1 if the slot, whose role is locked, is ready for this sender, or else 0. */
static int prepare(const struct directory *directory, uint32_t index, const char *name, uint64_t *start)
{
    struct slot *slot = slot_at(directory, index);
    enum fit fit = fit_of(directory, index, name);
    if (fit == UNALLOCATED) {
        TRY(ph_allocate(directory, ph_fd(directory->file), part_offset(directory, index),
                        directory->geometry.part_bytes));
    }
    return fit != UNFIT &&
           take_over(slot, ring_at(directory, index), was_closed(slot, load_acquire(&slot->tenancy)), start);
}

static int try_take(pigeonhole_memory *end, uint32_t index, const char *name, uint64_t *start)
{
    /* Another newcomer may hold this name's slot for a moment, on a stale look. It will find the backlog and leave. */
    int owned = ph_try_own(end, role_of(index));
    for (struct backoff race = ph_begin_race(); owned == 0 && fit_of(end->directory, index, name) == OWN_BACKLOG;) {
        if (!ph_retry(&race)) {
            return FAIL(
                PIGEONHOLE_BUSY,
                "slot %u of %s has unread messages of '%s', but a stopped process holds it; resume or end that process",
                index, end->directory->path, name);
        }
        owned = ph_try_own(end, role_of(index));
    }
    int taken = owned > 0 ? prepare(end->directory, index, name, start) : owned;
    if (owned > 0 && taken <= 0) {
        ph_disown(end, role_of(index));
    }
    return taken;
}

int ph_take_slot(pigeonhole_memory *end, const char *name, uint64_t *start)
{
    const struct directory *directory = end->directory;
    struct candidate candidates[MAX_PEERS];
    size_t count = rank(directory, name, candidates);
    int shortage = 0; /* with no space for a new slot, one that has space may still do */
    for (size_t i = 0; i < count; i++) {
        bool is_new = candidates[i].fit == UNALLOCATED;
        int taken = is_new && shortage != 0 ? 0 : try_take(end, candidates[i].index, name, start);
        if (taken > 0) {
            return (int)candidates[i].index;
        }
        if (taken < 0) {
            TRY(is_new ? 0 : taken);
            shortage = taken;
        }
    }
    TRY(shortage);
    return FAIL(
        PIGEONHOLE_NO_FREE_SLOT,
        "all %u slots of %s have a live sender, hold another's unread messages or are out of service; close a sender, "
        "receive the messages, or create the mailbox with more senders",
        directory->geometry.sizes.peers, directory->path);
}
