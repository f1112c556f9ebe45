#include "laggards.h"

#include "backoff.h"
#include "host.h"
#include "locks.h"

#include <inttypes.h>

static bool is_dead(const struct directory *directory, uint32_t seat, uint64_t tenancy)
{
    return ph_is_alive(directory, role_of(seat), tenancy / SEAT_EPOCH) == 0;
}

bool ph_drop_the_dead(const struct directory *directory)
{
    struct topic_memory memory = ph_topic_memory(directory);
    bool dropped = false;
    for (uint32_t seat = 0; seat < memory.seat_count; seat++) {
        uint64_t tenancy = load_acquire(&memory.tenancies[seat]);
        if (seat_kind(tenancy) == SEAT_LOSSLESS && is_dead(directory, seat, tenancy)) {
            dropped |= vacate(&memory.tenancies[seat], tenancy);
        }
    }
    return dropped;
}

bool ph_drop_the_dead_if_due(struct laggards *laggards, const struct directory *directory, uint64_t slowest)
{
    int64_t now = ph_now();
    if (slowest != laggards->last_cursor && now - laggards->last_look_at < PATROL_NS) {
        laggards->probe_at = now + PATROL_NS;
    }
    laggards->last_cursor = slowest;
    laggards->last_look_at = now;
    if (now < laggards->probe_at) {
        return false;
    }
    laggards->probe_at = now + PATROL_NS;
    return ph_drop_the_dead(directory);
}

int ph_blame_the_slowest(const struct directory *directory, uint64_t published, int64_t timeout_ns)
{
    struct topic_memory memory = ph_topic_memory(directory);
    uint32_t slowest = memory.seat_count;
    uint64_t lowest = UINT64_MAX;
    for (uint32_t i = 0; i < memory.seat_count; i++) {
        uint64_t cursor = load_acquire(&memory.seats[i].cursor);
        if (holds_publisher(load_acquire(&memory.tenancies[i])) && cursor < lowest) {
            slowest = i;
            lowest = cursor;
        }
    }
    ph_describe("%s is still full after %lld ms", directory->path, in_milliseconds(timeout_ns));
    if (slowest == memory.seat_count) {
        return FAIL(PIGEONHOLE_TIMED_OUT, "%s: the lossless subscriber that held it has just left; try again",
                    pigeonhole_error_message());
    }
    struct seat *seat = &memory.seats[slowest];
    char name[MAX_NAME_BYTES + 1];
    read_name(&seat->identity, seat->name, name);
    const char *remedy = is_dead(directory, slowest, load_acquire(&memory.tenancies[slowest]))
                             ? "it is not running, so restart it, or remove its cursor"
                             : "it is alive, so let it catch up, or end it";
    return FAIL(PIGEONHOLE_TIMED_OUT,
                "%s: the subscriber %s%s%sin seat %u (pid %u) is lossless and %" PRIu64 " messages behind; %s",
                pigeonhole_error_message(), name[0] != '\0' ? "'" : "", name, name[0] != '\0' ? "' " : "", slowest,
                seat->identity.pid, published - load_acquire(&seat->handled), remedy);
}
