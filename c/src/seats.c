/* Taking a seat, and resuming or removing a named cursor. */
#include "backoff.h"
#include "locks.h"
#include "names.h"
#include "topic.h"

#include <unistd.h>

enum { NO_CURSOR = -1 };

static uint32_t kind_at(const struct topic_memory *memory, uint32_t index)
{
    return seat_kind(load_acquire(&memory->tenancies[index]));
}

static int find_cursor(const struct topic_memory *memory, const char *name)
{
    for (uint32_t i = 0; i < memory->seat_count && name[0] != '\0'; i++) {
        uint64_t tenancy = load_acquire(&memory->tenancies[i]);
        if (seat_kind(tenancy) == SEAT_NAMED_CURSOR) {
            char found[MAX_NAME_BYTES + 1];
            read_name(&memory->seats[i].identity, memory->seats[i].name, found);
            fence_acquire(); /* the name was whole if the seat has not changed hands */
            if (strcmp(found, name) == 0 && load_relaxed(&memory->tenancies[i]) == tenancy) {
                return (int)i;
            }
        }
    }
    return NO_CURSOR;
}

static int lock_cursor(pigeonhole_memory *end, int index, const char *name)
{
    struct backoff race = ph_begin_race();
    do {
        int owned = ph_try_own(end, role_of((uint32_t)index));
        if (owned != 0) {
            return owned < 0 ? owned : index;
        }
    } while (ph_retry(&race));
    return FAIL(PIGEONHOLE_BUSY,
                "a process that is stopped while it subscribes holds the seat of '%s' in %s; resume it, or end it",
                name, end->directory->path);
}

/** Prefers a free seat to one whose subscriber may have died. */
static int lock_any_seat(pigeonhole_memory *end, const struct topic_memory *memory)
{
    uint32_t cursors = 0;
    for (int even_if_taken = 0; even_if_taken <= 1; even_if_taken++) {
        cursors = 0;
        for (uint32_t i = 0; i < memory->seat_count; i++) {
            uint32_t kind = kind_at(memory, i);
            cursors += kind == SEAT_NAMED_CURSOR;
            int owned =
                kind == SEAT_FREE || (even_if_taken && kind != SEAT_NAMED_CURSOR) ? ph_try_own(end, role_of(i)) : 0;
            TRY(owned);
            if (owned && kind_at(memory, i) != SEAT_NAMED_CURSOR) {
                return (int)i;
            }
            if (owned) {
                ph_disown(end, role_of(i));
            }
        }
    }
    return FAIL(
        PIGEONHOLE_NO_FREE_SLOT,
        "%s has no free seat: its limit is %u subscribers, and named cursors keep %u of the seats; close a subscriber, "
        "remove a cursor, or create the topic with more subscribers",
        end->directory->path, memory->seat_count, cursors);
}

/** Walks until it has passed `count` messages or reached `far`, or to the end. Returns false for damage. */
static bool walk_on(const struct topic_memory *memory, struct place *walk, uint64_t count, uint64_t far)
{
    uint64_t trailer = 0;
    enum finding found = peek(memory, walk, &trailer);
    for (; found == FOUND_MESSAGE && walk->count < count && walk->position < far;
         found = peek(memory, walk, &trailer)) {
        pass_message(walk, trailer);
    }
    return found != FOUND_DAMAGE;
}

static bool resume(const struct topic_memory *memory, struct seat *seat, struct place *start)
{
    uint64_t handled = load_acquire(&seat->handled);
    if (!skip_to(memory, start, &memory->signals->oldest) || !walk_on(memory, start, handled, UINT64_MAX) ||
        start->count != handled) {
        return false;
    }
    store_release(&seat->cursor, start->position);
    seat->identity.pid = (uint32_t)getpid();
    return true;
}

static bool join(const struct topic_memory *memory, uint64_t epoch, uint32_t kind, pigeonhole_start from,
                 const char *name, struct seating *seating)
{
    struct seat *seat = &memory->seats[seating->index];
    struct place *start = &seating->start;
    store_relaxed(&memory->tenancies[seating->index], epoch * SEAT_EPOCH + SEAT_FREE);
    fence_release(); /* whoever reads the last tenant's name must not get this one's */
    write_identity(&seat->identity, seat->name, (uint32_t)getpid(), name);
    store_relaxed(&seat->delivered, 0);
    store_relaxed(&seat->missed, 0);
    store_relaxed(&seat->messages, 0);
    if (!skip_to(memory, start, from == PIGEONHOLE_OLDEST ? &memory->signals->oldest : &memory->signals->recent)) {
        return false;
    }
    /* A faster publisher must not keep the walk going for ever. */
    if (from == PIGEONHOLE_NEXT && !walk_on(memory, start, UINT64_MAX, start->position + memory->ring.capacity)) {
        return false;
    }
    store_release(&seat->handled, start->count);
    if (!holds_publisher(kind)) {
        return true;
    }
    seating->tenancy = epoch * SEAT_EPOCH + SEAT_LOSSLESS;
    return hold_publisher(memory, seating->index, epoch, start);
}

int ph_take_seat(pigeonhole_memory *end, uint32_t kind, pigeonhole_start start, const char *name,
                 struct seating *seating)
{
    const struct directory *directory = end->directory;
    struct topic_memory memory = ph_topic_memory(directory);
    int cursor = find_cursor(&memory, name);
    if (cursor != NO_CURSOR && kind != SEAT_NAMED_CURSOR) {
        return FAIL(PIGEONHOLE_NAME_TAKEN,
                    "the name '%s' belongs to a lossless subscriber's cursor in %s; subscribe losslessly, use another "
                    "name, or remove that cursor",
                    name, directory->path);
    }
    int index = cursor == NO_CURSOR ? lock_any_seat(end, &memory) : lock_cursor(end, cursor, name);
    TRY(index);
    seating->index = (uint32_t)index;
    uint64_t epoch = (load_acquire(&memory.tenancies[index]) + SEAT_EPOCH) / SEAT_EPOCH;
    TRY(ph_begin_epoch(end, role_of(seating->index), epoch));
    if (cursor == NO_CURSOR ? !join(&memory, epoch, kind, start, name, seating)
                            : !resume(&memory, &memory.seats[index], &seating->start)) {
        return ph_topic_damaged(directory, "a frame, a position or a count");
    }
    seating->tenancy = epoch * SEAT_EPOCH + kind;
    store_release(&memory.tenancies[index], seating->tenancy);
    fence_full(); /* either an eviction finds this tenancy, or this finds the abandonment */
    return ph_check_current(directory);
}

int pigeonhole_topic_remove_cursor(pigeonhole_topic *topic, const char *name)
{
    REQUIRE(topic);
    REQUIRE(name);
    TRY(ph_check_peer_name("subscriber", name));
    int result = 0;
    pigeonhole_memory *end = ph_new_end(&topic->directory, sizeof *end, &result);
    if (end == NULL) {
        return result;
    }
    result = ph_lock_name(end, "subscriber", name, 0);
    if (result >= 0) {
        struct topic_memory memory = ph_topic_memory(end->directory);
        int cursor = find_cursor(&memory, name);
        result = cursor != NO_CURSOR && vacate(&memory.tenancies[cursor], load_acquire(&memory.tenancies[cursor]));
    }
    ph_close_end(end);
    return result;
}
