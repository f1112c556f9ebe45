#include "backoff.h"
#include "bell.h"
#include "frame_copy.h"
#include "laggards.h"
#include "sizes.h"

#include <unistd.h>

struct pigeonhole_publisher {
    pigeonhole_memory end;
    struct ring_writer writer;
    struct latest_table table;
    uint64_t epoch;
    uint32_t max_tag;
    bool has_rung; /* in this chunk */
    struct laggards laggards;
    struct bell_pull pulls[];
};

static bool is_current(const pigeonhole_publisher *publisher)
{
    return load_relaxed(&publisher->writer.memory.signals->epoch) == publisher->epoch;
}

static int check_current(const pigeonhole_publisher *publisher)
{
    return LIKELY(is_current(publisher)) ? 0 : ph_lost(publisher->end.directory, "publisher");
}

static int check_limits(const pigeonhole_publisher *publisher, uint32_t tag, size_t size)
{
    const struct directory *directory = publisher->end.directory;
    uint32_t limit = publisher->writer.memory.max_size;
    if (tag > publisher->max_tag) {
        return FAIL(PIGEONHOLE_BAD_ARGUMENT,
                    "the tag %u is beyond the latest table of %s, which has tags from 0 to %u; create the topic with "
                    "more latest_tags",
                    tag, directory->path, publisher->max_tag);
    }
    if (size > limit && publisher->table.words != NULL) {
        return FAIL(PIGEONHOLE_BAD_ARGUMENT,
                    "a message of %zu bytes is above the limit of %u in %s, which its latest table sets; create the "
                    "topic with more latest_bytes",
                    size, limit, directory->path);
    }
    return size > limit ? too_long_for_ring(directory, size, "the ring", "ring_bytes") : 0;
}

static bool find_room(pigeonhole_publisher *publisher, uint64_t bytes)
{
    struct ring_writer *writer = &publisher->writer;
    return make_ring_room(writer, bytes) ||
           (ph_drop_the_dead_if_due(&publisher->laggards, publisher->end.directory, writer->slowest) &&
            make_ring_room(writer, bytes));
}

static int await_room(pigeonhole_publisher *publisher, uint64_t bytes, int64_t timeout_ns)
{
    struct backoff wait = ph_begin_wait(timeout_ns);
    do {
        int paused = ph_pause(&wait, &publisher->end);
        if (paused == PIGEONHOLE_TIMED_OUT && !ph_drop_the_dead(publisher->end.directory)) {
            return ph_blame_the_slowest(publisher->end.directory, publisher->writer.end.count, timeout_ns);
        }
        TRY(paused == PIGEONHOLE_TIMED_OUT ? 0 : paused);
        TRY(check_current(publisher));
    } while (!find_room(publisher, bytes));
    return 0;
}

/** `timeout_ns` is NULL for a try. */
__attribute__((noinline)) static int reserve_slowly(pigeonhole_publisher *publisher, uint32_t tag, bool has_data,
                                                    size_t size, const int64_t *timeout_ns)
{
    REQUIRE(publisher);
    TRY(ph_check_message(&publisher->end, tag, has_data || size == 0));
    TRY(check_limits(publisher, tag, size));
    TRY(check_current(publisher));
    if (find_room(publisher, frame_bytes(size))) {
        return 0;
    }
    add_to_count(&publisher->writer.memory.signals->refusals, publisher->end.is_retrying ? 0 : 1);
    return timeout_ns == NULL ? PIGEONHOLE_FULL : await_room(publisher, frame_bytes(size), *timeout_ns);
}

static inline int reserve(pigeonhole_publisher *publisher, uint32_t tag, bool has_data, size_t size,
                          const int64_t *timeout_ns)
{
    if (LIKELY(publisher != NULL && has_data && tag <= publisher->max_tag &&
               size <= publisher->writer.memory.max_size && !is_claiming(&publisher->end) &&
               publisher->writer.end.position + frame_bytes(size) <= publisher->writer.limit &&
               is_current(publisher))) {
        return 0;
    }
    return reserve_slowly(publisher, tag, has_data, size, timeout_ns);
}

static inline word *reserved_payload(const pigeonhole_publisher *publisher, size_t size)
{
    return payload_at(publisher->writer.memory.ring, publisher->writer.end.position + frame_bytes(size));
}

COLD static void ring_sleepers(pigeonhole_publisher *publisher, uint64_t bits)
{
    const struct topic_memory *memory = &publisher->writer.memory;
    publisher->has_rung = true;
    for (; bits != 0; bits &= bits - 1) {
        for (uint32_t seat = (uint32_t)__builtin_ctzll(bits); seat < memory->seat_count; seat += SLEEPER_BITS) {
            word *asleep = &memory->seats[seat].asleep;
            if (load_acquire(asleep) != 0 && exchange(asleep, 0) != 0) {
                ph_ring(&publisher->pulls[seat], publisher->end.directory, seat,
                        load_acquire(&memory->tenancies[seat]) / SEAT_EPOCH);
            }
        }
    }
}

/** Also stops fencing after a whole chunk in which nobody slept. */
__attribute__((noinline)) static void end_chunk(pigeonhole_publisher *publisher)
{
    word *sleepers = &publisher->writer.memory.signals->sleepers;
    begin_chunk(&publisher->writer);
    if (!publisher->has_rung && load_acquire(sleepers) == FENCING) {
        compare_and_set(sleepers, FENCING, 0);
    }
    publisher->has_rung = false;
}

ALWAYS_INLINE int64_t finish(pigeonhole_publisher *publisher, uint32_t tag, size_t size, uint64_t claimed)
{
    struct ring_writer *writer = &publisher->writer;
    uint64_t number = publish_message(writer, tag, size, claimed);
    if (publisher->table.words != NULL) {
        put_latest(&publisher->table, number, tag, payload_at(writer->memory.ring, writer->end.position), size);
    }
    uint64_t asleep = take_sleepers(writer->memory.signals);
    if (UNLIKELY(asleep != 0)) {
        ring_sleepers(publisher, asleep);
    }
    if (needs_prefetch(claimed) && writer->end.position + claimed <= writer->limit) {
        prefetch_for_writing(writer->memory.ring, writer->end.position, claimed);
    }
    if (UNLIKELY(writer->end.position >= writer->next_chunk)) {
        end_chunk(publisher);
    }
    return (int64_t)number;
}

ALWAYS_INLINE int64_t publish_copy(pigeonhole_publisher *publisher, uint32_t tag, const void *data, size_t size,
                                   const int64_t *timeout_ns)
{
    TRY(reserve(publisher, tag, data != NULL, size, timeout_ns));
    copy_to_frame(reserved_payload(publisher, size), data, size);
    return finish(publisher, tag, size, frame_bytes(size));
}

int64_t pigeonhole_try_publish(pigeonhole_publisher *publisher, uint32_t tag, const void *data, size_t size)
{
    return publish_copy(publisher, tag, data, size, NULL);
}

int64_t pigeonhole_publish(pigeonhole_publisher *publisher, uint32_t tag, const void *data, size_t size,
                           int64_t timeout_ns)
{
    return publish_copy(publisher, tag, data, size, &timeout_ns);
}

static int claim_room(pigeonhole_publisher *publisher, uint32_t tag, size_t capacity, const int64_t *timeout_ns,
                      pigeonhole_claim *claim)
{
    REQUIRE(claim);
    TRY(reserve(publisher, tag, true, capacity, timeout_ns));
    open_claim(&publisher->end, OWN_CLAIM, tag, reserved_payload(publisher, capacity), capacity, claim);
    return 0;
}

int pigeonhole_publisher_try_claim(pigeonhole_publisher *publisher, uint32_t tag, size_t capacity,
                                   pigeonhole_claim *claim)
{
    return claim_room(publisher, tag, capacity, NULL, claim);
}

int pigeonhole_publisher_claim(pigeonhole_publisher *publisher, uint32_t tag, size_t capacity, int64_t timeout_ns,
                               pigeonhole_claim *claim)
{
    return claim_room(publisher, tag, capacity, &timeout_ns, claim);
}

static int64_t commit_claim(pigeonhole_memory *end, struct claim claim, size_t size)
{
    pigeonhole_publisher *publisher = (pigeonhole_publisher *)end;
    TRY(check_current(publisher));
    return finish(publisher, (uint32_t)claim.subject, size, frame_bytes(claim.capacity));
}

static void abort_claim(pigeonhole_memory *end, struct claim claim)
{
    pigeonhole_publisher *publisher = (pigeonhole_publisher *)end;
    uint64_t start = publisher->writer.end.position;
    if (is_current(publisher)) {
        clear_lines(publisher->writer.memory.ring, start, start + frame_bytes(claim.capacity));
    }
}

/** The last publisher may have died between the ring and the table. Returns false if they differ by more. */
static bool finish_table(const pigeonhole_publisher *publisher, uint64_t trailer, uint64_t end)
{
    const struct latest_table *table = &publisher->table;
    uint64_t count = publisher->writer.end.count;
    if (table->words == NULL || latest_head(table) == count) {
        return true;
    }
    if (latest_head(table) != count - 1 || trailer == 0 || tag_of(trailer) >= table->tags) {
        return false;
    }
    put_latest(table, count, tag_of(trailer), payload_at(publisher->writer.memory.ring, end), size_of(trailer));
    return true;
}

static int start(pigeonhole_publisher *publisher, int64_t standby_ns)
{
    static const struct claim_steps steps = {commit_claim, abort_claim};
    const struct directory *directory = publisher->end.directory;
    struct ring_writer *writer = &publisher->writer;
    publisher->end.steps = &steps;
    writer->memory = ph_topic_memory(directory);
    publisher->table = ph_latest_table(directory);
    publisher->max_tag = publisher->table.words != NULL ? publisher->table.tags - 1 : PIGEONHOLE_MAX_TAG;
    TRY(ph_allocate_aside(&publisher->end, boundary_count(&writer->memory) * sizeof(struct place)));
    writer->boundaries = publisher->end.aside;

    struct topic_signals *signals = writer->memory.signals;
    TRY(ph_take_lead(&publisher->end, "publisher", standby_ns, &signals->epoch, &publisher->epoch));
    store_relaxed(&signals->pid, (uint64_t)getpid());
    store_release(&signals->epoch, publisher->epoch);
    fence_full(); /* either an eviction finds this epoch, or this finds the abandonment */
    TRY(ph_check_current(directory));

    uint64_t last_trailer = 0;
    uint64_t last_end = 0;
    if (!resume_ring(writer, &last_trailer, &last_end)) {
        return ph_topic_damaged(directory, "a frame, a position or a count");
    }
    if (!finish_table(publisher, last_trailer, last_end)) {
        return ph_topic_damaged(directory, "the latest table");
    }
    move_mark(&signals->recent, writer->end);
    ring_sleepers(publisher, ~FENCING); /* the last publisher may have died with a ring still to give */
    return 0;
}

int pigeonhole_publisher_open(pigeonhole_topic *topic, int64_t standby_ns, pigeonhole_publisher **publisher)
{
    REQUIRE(publisher);
    *publisher = NULL;
    REQUIRE(topic);
    struct directory *directory = &topic->directory;
    int result = 0;
    pigeonhole_publisher *opened =
        ph_new_end(directory, sizeof *opened + directory->geometry.sizes.peers * sizeof(struct bell_pull), &result);
    if (opened == NULL || (result = start(opened, standby_ns)) < 0) {
        pigeonhole_publisher_close(opened);
        return result;
    }
    *publisher = opened;
    return 0;
}

void pigeonhole_publisher_close(pigeonhole_publisher *publisher)
{
    if (publisher == NULL) {
        return;
    }
    ph_abort_own_claim(&publisher->end);
    for (uint32_t seat = 0; seat < publisher->writer.memory.seat_count; seat++) {
        ph_close(&publisher->pulls[seat].connection);
    }
    ph_close_end(&publisher->end);
}
