#include "mailbox.h"
#include "protocol/slot_reader.h"
#include "sweep.h"

#include <inttypes.h>

/* One sender's turn, after which the others get theirs. */
enum { MAX_PER_TURN = 256 };

struct source {
    struct slot_reader reader;
    uint64_t uncounted; /* messages that were passed since the last count */
    uint64_t named_tenancy;
    char name[MAX_NAME_BYTES +
              1]; /* a slot changes its name only when it is drained, so this is every unread message's */
};

struct pigeonhole_receiver {
    struct sweep sweep;
    bool manual_commit;
    struct source *failed;
    uint64_t failed_at;
    struct source sources[];
};

static void count_messages(struct source *source)
{
    add_to_count(&source->reader.slot->messages, source->uncounted);
    source->uncounted = 0;
}

static inline void pass(const pigeonhole_receiver *receiver, struct source *source, uint64_t end)
{
    source->reader.position = end;
    source->uncounted++;
    if (!receiver->manual_commit) {
        commit_handled(&source->reader);
    }
}

/** Leaves a message in its slot. Returns 0 if the handler deferred it. */
COLD static int leave(pigeonhole_receiver *receiver, struct source *source, uint64_t end, int verdict)
{
    TRY(ph_check_lead(&receiver->sweep));
    if (verdict == PIGEONHOLE_DEFER) {
        unmark_delivered(&source->reader);
        receiver->sweep.sleeper.has_deferred = true;
        return 0;
    }
    source->reader.delivered = greater(source->reader.delivered, end);
    receiver->failed = source;
    receiver->failed_at = source->reader.position;
    return FAIL(PIGEONHOLE_HANDLER_FAILED, "the handler returned %d for the message at %" PRIu64 " in slot %td of %s",
                verdict, end, source - receiver->sources, receiver->sweep.end.directory->path);
}

static int deliver(pigeonhole_receiver *receiver, uint32_t index, uint64_t trailer, const struct poll_request *request,
                   int limit)
{
    struct source *source = &receiver->sources[index];
    struct slot_reader *reader = &source->reader;
    pigeonhole_message message = {.slot = index, .sender_name = source->name, .memory = &receiver->sweep.end};
    int handled = 0;
    int failure = 0;
    receiver->sweep.sleeper.is_polling = true;
    do {
        uint64_t end = reader->position + reader->guess.bytes;
        prefetch_if_behind(reader->ring, &reader->guess, reader->position);
        if (UNLIKELY(load_relaxed(&reader->slot->tenancy) != source->named_tenancy)) {
            source->named_tenancy = read_sender_name(reader->slot, source->name);
        }
        message.data = payload_at(reader->ring, end);
        message.size = size_of(trailer);
        message.position = (int64_t)end;
        message.tag = tag_of(trailer);
        message.may_be_repeat = mark_delivered(reader, end);
        int verdict = request->on_message(request->context, &message);
        if (UNLIKELY(verdict != PIGEONHOLE_HANDLED)) {
            failure = leave(receiver, source, end, verdict);
            break;
        }
        pass(receiver, source, end);
    } while (++handled < limit && (trailer = next_message(reader)) != 0);
    receiver->sweep.sleeper.is_polling = false;
    if (!receiver->manual_commit) {
        count_messages(source);
    }
    count_served(&receiver->sweep, handled);
    return failure < 0 ? failure : handled;
}

static inline int poll_slots(pigeonhole_memory *end, const struct poll_request *request)
{
    pigeonhole_receiver *receiver = (pigeonhole_receiver *)end;
    TRY(begin_sweep(&receiver->sweep));
    int handled = 0;
    for (uint32_t left = receiver->sweep.busy_count; left > 0 && handled < request->limit; left--) {
        uint32_t index = next_in_turn(&receiver->sweep);
        uint64_t trailer = next_message(&receiver->sources[index].reader);
        if (trailer == 0) {
            tidy_slot(&receiver->sources[index].reader);
            continue;
        }
        int room = request->limit - handled;
        int more = deliver(receiver, index, trailer, request, room < MAX_PER_TURN ? room : MAX_PER_TURN);
        TRY(more);
        handled += more;
    }
    return handled;
}

int pigeonhole_receiver_poll(pigeonhole_receiver *receiver, pigeonhole_handler handler, void *context, int limit)
{
    struct poll_request request = {.on_message = handler, .context = context, .limit = limit};
    REQUIRE(receiver);
    TRY(check_poll(&receiver->sweep.sleeper, &request));
    return poll_slots(&receiver->sweep.end, &request);
}

int pigeonhole_receiver_receive(pigeonhole_receiver *receiver, pigeonhole_handler handler, void *context, int limit,
                                int64_t timeout_ns)
{
    struct poll_request request = {.on_message = handler, .context = context, .limit = limit};
    REQUIRE(receiver);
    TRY(check_poll(&receiver->sweep.sleeper, &request));
    return ph_await(&receiver->sweep.sleeper, poll_slots, &request, timeout_ns);
}

int pigeonhole_receiver_commit(pigeonhole_receiver *receiver)
{
    REQUIRE(receiver);
    TRY(ph_check_lead(&receiver->sweep));
    for (uint32_t i = 0; i < receiver->sweep.attached_count; i++) {
        struct source *source = &receiver->sources[receiver->sweep.attached[i]];
        if (source->reader.handled != source->reader.position) {
            commit_handled(&source->reader);
            count_messages(source);
        }
    }
    return 0;
}

int pigeonhole_receiver_skip_failed(pigeonhole_receiver *receiver)
{
    REQUIRE(receiver);
    TRY(ph_check_not_polling(&receiver->sweep.sleeper));
    TRY(ph_check_lead(&receiver->sweep));
    struct source *source = receiver->failed;
    receiver->failed = NULL;
    if (source == NULL || next_message(&source->reader) == 0 || source->reader.position != receiver->failed_at) {
        return 0;
    }
    pass(receiver, source, source->reader.position + source->reader.guess.bytes);
    if (!receiver->manual_commit) {
        count_messages(source);
    }
    return 1;
}

void pigeonhole_receiver_wakeup(pigeonhole_receiver *receiver)
{
    if (receiver != NULL) {
        ph_wakeup(&receiver->sweep.sleeper);
    }
}

int pigeonhole_receiver_fd(pigeonhole_receiver *receiver)
{
    REQUIRE(receiver);
    return ph_sleeper_fd(&receiver->sweep.sleeper);
}

int pigeonhole_receiver_prepare_wait(pigeonhole_receiver *receiver)
{
    REQUIRE(receiver);
    return ph_prepare_wait(&receiver->sweep.sleeper);
}

static struct slot_reader *reader_of(struct sweep *sweep, uint32_t index)
{
    return &((pigeonhole_receiver *)sweep)->sources[index].reader;
}

static void attach(struct sweep *sweep, uint32_t index)
{
    attach_reader(reader_of(sweep, index), slot_at(sweep->end.directory, index), ring_at(sweep->end.directory, index));
}

static bool has_work(struct sweep *sweep, uint32_t index)
{
    return has_frame(reader_of(sweep, index));
}

static uint64_t progress(struct sweep *sweep, uint32_t index)
{
    return reader_of(sweep, index)->position;
}

int pigeonhole_receiver_open(pigeonhole_mailbox *mailbox, const pigeonhole_receiver_options *options,
                             pigeonhole_receiver **receiver)
{
    static const struct sweep_steps steps = {"receiver", attach, has_work, progress};
    pigeonhole_receiver_options stated = options != NULL ? *options : (pigeonhole_receiver_options){0};
    REQUIRE(receiver);
    *receiver = NULL;
    REQUIRE(mailbox);
    TRY(ph_check_reserved(stated.reserved));
    struct directory *directory = &mailbox->directory;
    int result = 0;
    pigeonhole_receiver *opened =
        ph_new_end(directory, sizeof *opened + directory->geometry.sizes.peers * sizeof(struct source), &result);
    if (opened == NULL || (result = ph_start_sweep(&opened->sweep, &steps, stated.standby_ns, stated.spin_ns)) < 0) {
        pigeonhole_receiver_close(opened);
        return result;
    }
    opened->manual_commit = stated.manual_commit;
    announce_counting(directory, &opened->sweep.signals->counting_epoch, opened->sweep.epoch);
    *receiver = opened;
    return 0;
}

void pigeonhole_receiver_close(pigeonhole_receiver *receiver)
{
    if (receiver != NULL) {
        ph_close_sweep(&receiver->sweep);
    }
}
