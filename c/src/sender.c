#include "backoff.h"
#include "frame_copy.h"
#include "locks.h"
#include "mailbox.h"
#include "names.h"
#include "protocol/slot_writer.h"
#include "sizes.h"
#include "sweep.h"

#include <inttypes.h>
#include <unistd.h>

struct pigeonhole_sender {
    pigeonhole_memory end;
    struct slot_writer writer;
    uint64_t tenancy; /* 0 until it has joined */
    struct raiser raiser;
    uint32_t index;
};

static bool is_current(const pigeonhole_sender *sender)
{
    return load_relaxed(&sender->writer.slot->tenancy) == sender->tenancy;
}

static int check_current(const pigeonhole_sender *sender)
{
    if (LIKELY(is_current(sender))) {
        return 0;
    }
    if (is_in_service(load_acquire(&sender->writer.slot->tenancy))) {
        return ph_lost(sender->end.directory, "sender");
    }
    return FAIL(
        PIGEONHOLE_DAMAGED,
        "slot %u of %s is out of service: something overwrote its memory; a new sender will get another slot, and "
        "deleting the mailbox restores this one",
        sender->index, sender->end.directory->path);
}

/** Completes the last message, which says what did not happen in time. */
static int timed_out(pigeonhole_sender *sender, uint64_t position)
{
    struct slot *slot = sender->writer.slot;
    int has_receiver = pigeonhole_has_receiver(sender);
    TRY(has_receiver);
    const char *why = has_receiver ? "the receiver is attached but slow" : "no receiver is attached";
    if (has_receiver && load_acquire(&slot->delivered) >= position && load_acquire(&slot->handled) < position) {
        why = "delivered but not committed, as the receiver is attached but slow in its handler or has yet to commit";
    }
    return FAIL(PIGEONHOLE_TIMED_OUT, "%s: %s", pigeonhole_error_message(), why);
}

static int await_room(pigeonhole_sender *sender, uint64_t bytes, int64_t timeout_ns)
{
    struct backoff wait = ph_begin_wait(timeout_ns);
    do {
        int paused = ph_pause(&wait, &sender->end);
        if (paused == PIGEONHOLE_TIMED_OUT) {
            ph_describe("slot %u of %s is still full after %lld ms", sender->index, sender->end.directory->path,
                        in_milliseconds(timeout_ns));
            return timed_out(sender, sender->writer.position);
        }
        TRY(paused);
        TRY(check_current(sender));
    } while (!make_room(&sender->writer, bytes));
    return 0;
}

/** `timeout_ns` is NULL for a try. */
__attribute__((noinline)) static int reserve_slowly(pigeonhole_sender *sender, uint32_t tag, bool has_data, size_t size,
                                                    const int64_t *timeout_ns)
{
    REQUIRE(sender);
    TRY(ph_check_message(&sender->end, tag, has_data || size == 0));
    if (size > max_message_bytes(sender->writer.ring)) {
        return too_long_for_ring(sender->end.directory, size, "a slot", "slot_bytes");
    }
    TRY(check_current(sender));
    if (make_room(&sender->writer, frame_bytes(size))) {
        return 0;
    }
    TRY(check_current(sender));
    add_to_count(&sender->writer.slot->refusals, sender->end.is_retrying ? 0 : 1);
    return timeout_ns == NULL ? PIGEONHOLE_FULL : await_room(sender, frame_bytes(size), *timeout_ns);
}

static inline int reserve(pigeonhole_sender *sender, uint32_t tag, bool has_data, size_t size,
                          const int64_t *timeout_ns)
{
    if (LIKELY(sender != NULL && has_data && tag <= PIGEONHOLE_MAX_TAG &&
               size <= max_message_bytes(sender->writer.ring) && !is_claiming(&sender->end) &&
               has_room(&sender->writer, frame_bytes(size)) && is_current(sender))) {
        return 0;
    }
    return reserve_slowly(sender, tag, has_data, size, timeout_ns);
}

static inline word *reserved_payload(const pigeonhole_sender *sender, size_t size)
{
    return payload_at(sender->writer.ring, sender->writer.position + frame_bytes(size));
}

ALWAYS_INLINE int64_t send_copy(pigeonhole_sender *sender, uint32_t tag, const void *data, size_t size,
                                const int64_t *timeout_ns)
{
    TRY(reserve(sender, tag, data != NULL, size, timeout_ns));
    copy_to_frame(reserved_payload(sender, size), data, size);
    uint64_t position = append_frame(&sender->writer, message_trailer(tag, size), frame_bytes(size));
    raise_and_ring(&sender->raiser, &sender->end);
    return (int64_t)position;
}

int64_t pigeonhole_try_send(pigeonhole_sender *sender, uint32_t tag, const void *data, size_t size)
{
    return send_copy(sender, tag, data, size, NULL);
}

int64_t pigeonhole_send(pigeonhole_sender *sender, uint32_t tag, const void *data, size_t size, int64_t timeout_ns)
{
    return send_copy(sender, tag, data, size, &timeout_ns);
}

static int claim_room(pigeonhole_sender *sender, uint32_t tag, size_t capacity, const int64_t *timeout_ns,
                      pigeonhole_claim *claim)
{
    REQUIRE(claim);
    TRY(reserve(sender, tag, true, capacity, timeout_ns));
    open_claim(&sender->end, OWN_CLAIM, tag, reserved_payload(sender, capacity), capacity, claim);
    return 0;
}

int pigeonhole_sender_try_claim(pigeonhole_sender *sender, uint32_t tag, size_t capacity, pigeonhole_claim *claim)
{
    return claim_room(sender, tag, capacity, NULL, claim);
}

int pigeonhole_sender_claim(pigeonhole_sender *sender, uint32_t tag, size_t capacity, int64_t timeout_ns,
                            pigeonhole_claim *claim)
{
    return claim_room(sender, tag, capacity, &timeout_ns, claim);
}

static int64_t commit_claim(pigeonhole_memory *end, struct claim claim, size_t size)
{
    pigeonhole_sender *sender = (pigeonhole_sender *)end;
    TRY(check_current(sender));
    uint64_t position = commit_frame(&sender->writer, (uint32_t)claim.subject, size, frame_bytes(claim.capacity));
    raise_and_ring(&sender->raiser, end);
    return (int64_t)position;
}

static void abort_claim(pigeonhole_memory *end, struct claim claim)
{
    pigeonhole_sender *sender = (pigeonhole_sender *)end;
    if (is_current(sender)) {
        append_padding(&sender->writer, frame_bytes(claim.capacity));
        raise_and_ring(&sender->raiser, end); /* only the receiver can give that room back */
    }
}

int pigeonhole_is_handled(pigeonhole_sender *sender, int64_t position)
{
    REQUIRE(sender);
    if (position <= 0 || (uint64_t)position > sender->writer.position) {
        return FAIL(PIGEONHOLE_BAD_ARGUMENT,
                    "the position must be one that a send returned, up to %" PRIu64 ", not %" PRId64,
                    sender->writer.position, position);
    }
    if (load_acquire(&sender->writer.slot->handled) >= (uint64_t)position) { /* [handled] acquire */
        return 1;
    }
    return check_current(sender);
}

int pigeonhole_await_handled(pigeonhole_sender *sender, int64_t position, int64_t timeout_ns)
{
    struct backoff wait = ph_begin_wait(timeout_ns);
    int handled = pigeonhole_is_handled(sender, position);
    for (; handled == 0; handled = pigeonhole_is_handled(sender, position)) {
        int paused = ph_pause(&wait, &sender->end);
        if (paused == PIGEONHOLE_TIMED_OUT) {
            ph_describe("the message at %" PRId64 " in slot %u of %s is still not handled after %lld ms", position,
                        sender->index, sender->end.directory->path, in_milliseconds(timeout_ns));
            return timed_out(sender, (uint64_t)position);
        }
        TRY(paused);
    }
    return handled < 0 ? handled : 0;
}

int pigeonhole_has_receiver(pigeonhole_sender *sender)
{
    REQUIRE(sender);
    return ph_has_lead(sender->end.directory, &sender->raiser.signals->epoch);
}

uint32_t pigeonhole_sender_slot(const pigeonhole_sender *sender)
{
    return sender->index;
}

static int join(pigeonhole_sender *sender, const char *name, int64_t standby_ns)
{
    static const struct claim_steps steps = {commit_claim, abort_claim};
    const struct directory *directory = sender->end.directory;
    uint64_t start = 0;
    TRY(ph_lock_name(&sender->end, "sender", name, standby_ns));
    int index = ph_take_slot(&sender->end, name, &start);
    TRY(index);
    sender->end.steps = &steps;
    sender->index = (uint32_t)index;
    sender->raiser = (struct raiser){.signals = signals_of(directory), .bit = flag_bit(sender->index)};
    struct slot *slot = slot_at(directory, sender->index);
    sender->writer = (struct slot_writer){.ring = ring_at(directory, sender->index), .slot = slot, .position = start};
    ph_prefault(sender->writer.ring.words, sender->writer.ring.capacity);

    uint64_t last = epoch_of(load_acquire(&slot->tenancy)) * ONE_EPOCH;
    TRY(ph_begin_epoch(&sender->end, role_of(sender->index), epoch_of(last) + 1));
    append_sender(slot, last, start, (uint32_t)getpid(), name);
    sender->tenancy = last + ONE_EPOCH;
    announce_counting(directory, &slot->counting_epoch, epoch_of(sender->tenancy));
    announce_change(&sender->raiser, &sender->end);
    return ph_check_current(directory); /* an eviction that came before this epoch passed it over */
}

int pigeonhole_sender_open(pigeonhole_mailbox *mailbox, const char *name, pigeonhole_sender **sender)
{
    return pigeonhole_sender_stand_by(mailbox, name, 0, sender);
}

int pigeonhole_sender_stand_by(pigeonhole_mailbox *mailbox, const char *name, int64_t standby_ns,
                               pigeonhole_sender **sender)
{
    REQUIRE(sender);
    *sender = NULL;
    REQUIRE(mailbox);
    TRY(ph_check_peer_name("sender", name));
    int result = 0;
    pigeonhole_sender *opened = ph_new_end(&mailbox->directory, sizeof *opened, &result);
    if (opened == NULL || (result = join(opened, name != NULL ? name : "", standby_ns)) < 0) {
        pigeonhole_sender_close(opened);
        return result;
    }
    *sender = opened;
    return 0;
}

void pigeonhole_sender_close(pigeonhole_sender *sender)
{
    if (sender == NULL) {
        return;
    }
    ph_abort_own_claim(&sender->end);
    if (sender->tenancy != 0 && is_current(sender)) {
        store_release(&record_of(sender->writer.slot, sender->tenancy)->closed, 1);
        announce_change(&sender->raiser, &sender->end);
    }
    ph_close(&sender->raiser.pull.connection);
    ph_close_end(&sender->end);
}
