#include "names.h"
#include "sleeper.h"
#include "topic.h"

#include <inttypes.h>

/* Keeps a poll short while a publisher is faster than the handler. */
enum { MAX_PER_POLL = 256 };

struct pigeonhole_subscriber {
    pigeonhole_memory end;
    struct ring_reader ring;
    struct seating seating;
    word *tenancy;
    uint32_t kind;
    uint64_t repeat; /* the number of a message that a handler may have seen */
    uint64_t failed;
    struct latest_reader latest;
    bool next_sleep_is_short;
    uint64_t short_sleep_at; /* what was handled at the last short sleep */
    struct sleeper sleeper;
    uint64_t seen[]; /* the latest reader's */
};

static inline int check_current(const pigeonhole_subscriber *subscriber)
{
    return LIKELY(load_acquire(subscriber->tenancy) == subscriber->seating.tenancy)
               ? 0
               : ph_lost(subscriber->end.directory, "subscriber");
}

/** Returns 1 with a message, or else 0. */
ALWAYS_INLINE int next(pigeonhole_subscriber *subscriber, struct held *held)
{
    bool is_latest = subscriber->kind == SEAT_LATEST;
    enum finding found =
        UNLIKELY(is_latest) ? next_in_table(&subscriber->latest, held) : next_in_ring(&subscriber->ring, held);
    if (UNLIKELY(found == FOUND_DAMAGE)) {
        return ph_topic_damaged(subscriber->end.directory,
                                is_latest ? "the latest table" : "a frame, a position or a count");
    }
    return found == FOUND_MESSAGE;
}

static inline void pass(pigeonhole_subscriber *subscriber, const struct held *held)
{
    if (UNLIKELY(subscriber->kind == SEAT_LATEST)) {
        pass_in_table(&subscriber->latest, held);
    } else {
        pass_in_ring(&subscriber->ring);
    }
}

/** Leaves a message for the next poll. Returns 0 if the handler deferred it. */
COLD static int leave(pigeonhole_subscriber *subscriber, uint64_t number, int verdict)
{
    TRY(check_current(subscriber));
    if (verdict == PIGEONHOLE_DEFER) {
        if (subscriber->kind == SEAT_NAMED_CURSOR && number != subscriber->repeat) {
            store_release(&subscriber->ring.seat->delivered, number - 1);
        }
        subscriber->sleeper.has_deferred = true;
        return 0;
    }
    subscriber->repeat = number;
    subscriber->failed = number;
    return FAIL(PIGEONHOLE_HANDLER_FAILED, "the handler returned %d for message %" PRIu64 " of %s", verdict, number,
                subscriber->end.directory->path);
}

static inline int show(pigeonhole_subscriber *subscriber, const struct held *held, const struct poll_request *request)
{
    pigeonhole_message message = {
        .data = held->payload,
        .size = held->size,
        .position = (int64_t)held->number,
        .tag = held->tag,
        .sender_name = "",
        .memory = &subscriber->end,
        .may_be_repeat = held->number == subscriber->repeat,
    };
    if (subscriber->kind == SEAT_NAMED_CURSOR) {
        store_release(&subscriber->ring.seat->delivered, held->number);
        fence_release(); /* before anything that the handler does */
    }
    subscriber->sleeper.is_polling = true;
    int verdict = request->on_message(request->context, &message);
    subscriber->sleeper.is_polling = false;
    return verdict;
}

static int poll_topic(pigeonhole_memory *end, const struct poll_request *request)
{
    pigeonhole_subscriber *subscriber = (pigeonhole_subscriber *)end;
    TRY(check_current(subscriber));
    struct held held = {0};
    int limit = request->limit < MAX_PER_POLL ? request->limit : MAX_PER_POLL;
    int handled = 0;
    int result = 0;
    while (handled < limit && (result = next(subscriber, &held)) > 0) {
        int verdict = show(subscriber, &held, request);
        if (UNLIKELY(verdict != PIGEONHOLE_HANDLED)) {
            result = leave(subscriber, held.number, verdict);
            break;
        }
        pass(subscriber, &held);
        handled++;
    }
    if (handled > 0) {
        add_to_count(&subscriber->ring.seat->messages, (uint64_t)handled);
    } else if (result == 0 && subscriber->kind != SEAT_LATEST) {
        tidy_ring(&subscriber->ring);
    }
    return result < 0 ? result : handled;
}

int pigeonhole_subscriber_poll(pigeonhole_subscriber *subscriber, pigeonhole_handler handler, void *context, int limit)
{
    struct poll_request request = {.on_message = handler, .context = context, .limit = limit};
    REQUIRE(subscriber);
    TRY(check_poll(&subscriber->sleeper, &request));
    return poll_topic(&subscriber->end, &request);
}

int pigeonhole_subscriber_receive(pigeonhole_subscriber *subscriber, pigeonhole_handler handler, void *context,
                                  int limit, int64_t timeout_ns)
{
    struct poll_request request = {.on_message = handler, .context = context, .limit = limit};
    REQUIRE(subscriber);
    TRY(check_poll(&subscriber->sleeper, &request));
    return ph_await(&subscriber->sleeper, poll_topic, &request, timeout_ns);
}

int pigeonhole_subscriber_skip_failed(pigeonhole_subscriber *subscriber)
{
    REQUIRE(subscriber);
    TRY(ph_check_not_polling(&subscriber->sleeper));
    TRY(check_current(subscriber));
    struct held held = {0};
    uint64_t failed = subscriber->failed;
    subscriber->failed = 0;
    int found = failed != 0 ? next(subscriber, &held) : 0;
    if (found <= 0 || held.number != failed) {
        return found < 0 ? found : 0;
    }
    pass(subscriber, &held);
    add_to_count(&subscriber->ring.seat->messages, 1);
    return 1;
}

uint64_t pigeonhole_subscriber_missed(const pigeonhole_subscriber *subscriber)
{
    return subscriber->kind == SEAT_LATEST ? subscriber->latest.missed : subscriber->ring.missed;
}

int pigeonhole_has_publisher(pigeonhole_subscriber *subscriber)
{
    REQUIRE(subscriber);
    return ph_has_lead(subscriber->end.directory, &subscriber->ring.memory.signals->epoch);
}

void pigeonhole_subscriber_wakeup(pigeonhole_subscriber *subscriber)
{
    if (subscriber != NULL) {
        ph_wakeup(&subscriber->sleeper);
    }
}

int pigeonhole_subscriber_fd(pigeonhole_subscriber *subscriber)
{
    REQUIRE(subscriber);
    return ph_sleeper_fd(&subscriber->sleeper);
}

int pigeonhole_subscriber_prepare_wait(pigeonhole_subscriber *subscriber)
{
    REQUIRE(subscriber);
    return ph_prepare_wait(&subscriber->sleeper);
}

/** A publisher that was not fencing may miss the request for a ring, so the first sleep after each message is short. */
static bool announce(pigeonhole_memory *end)
{
    pigeonhole_subscriber *subscriber = (pigeonhole_subscriber *)end;
    bool is_fencing = (load_acquire(&subscriber->ring.memory.signals->sleepers) & FENCING) != 0;
    subscriber->next_sleep_is_short =
        !is_fencing && subscriber->short_sleep_at != load_relaxed(&subscriber->ring.seat->handled);
    return subscriber->next_sleep_is_short;
}

static bool is_caught_up(const pigeonhole_subscriber *subscriber)
{
    return subscriber->kind == SEAT_LATEST ? is_at_table_end(&subscriber->latest) : is_at_ring_end(&subscriber->ring);
}

static bool try_sleep(pigeonhole_memory *end)
{
    pigeonhole_subscriber *subscriber = (pigeonhole_subscriber *)end;
    struct seat *seat = subscriber->ring.seat;
    if (!is_caught_up(subscriber)) {
        return false;
    }
    if (subscriber->kind != SEAT_LATEST) {
        tidy_ring(&subscriber->ring); /* the cursor must not lag at the end */
    }
    bool is_sure = ask_for_ring(&subscriber->ring.memory, subscriber->seating.index);
    if (subscriber->next_sleep_is_short) {
        subscriber->short_sleep_at = load_relaxed(&seat->handled);
    }
    if (is_caught_up(subscriber) && (is_sure || subscriber->short_sleep_at == load_relaxed(&seat->handled))) {
        return true;
    }
    store_relaxed(&seat->asleep, 0);
    return false;
}

static int choose_kind(const struct directory *directory, const pigeonhole_subscriber_options *options)
{
    TRY(ph_check_reserved(options->reserved));
    TRY(ph_check_peer_name("subscriber", options->name));
    if (options->start != PIGEONHOLE_NEXT && options->start != PIGEONHOLE_OLDEST) {
        return FAIL(PIGEONHOLE_BAD_ARGUMENT, "the start must be PIGEONHOLE_NEXT or PIGEONHOLE_OLDEST, not %d",
                    (int)options->start);
    }
    switch (options->delivery) {
    case PIGEONHOLE_LOSSY:
        return SEAT_LOSSY;
    case PIGEONHOLE_LOSSLESS:
        return options->name != NULL ? SEAT_NAMED_CURSOR : SEAT_LOSSLESS;
    case PIGEONHOLE_LATEST:
        if (directory->geometry.sizes.latest_tags == 0) {
            return FAIL(PIGEONHOLE_OPTIONS_DIFFER,
                        "%s has no latest table; create the topic with latest_tags and latest_bytes, or choose another "
                        "delivery",
                        directory->path);
        }
        return SEAT_LATEST;
    default:
        return FAIL(PIGEONHOLE_BAD_ARGUMENT,
                    "the delivery must be PIGEONHOLE_LOSSY, PIGEONHOLE_LOSSLESS or PIGEONHOLE_LATEST, not %d",
                    (int)options->delivery);
    }
}

static int join(pigeonhole_subscriber *subscriber, uint32_t kind, const pigeonhole_subscriber_options *options)
{
    static const struct sleep_steps steps = {announce, try_sleep, NULL};
    pigeonhole_memory *end = &subscriber->end;
    struct topic_memory memory = ph_topic_memory(end->directory);
    struct seating *seating = &subscriber->seating;
    subscriber->kind = kind;
    subscriber->ring.memory = memory;
    TRY(holds_publisher(kind) ? 0 : ph_allocate_aside(end, memory.max_size));
    const char *name = options->name != NULL ? options->name : "";
    TRY(ph_lock_name(end, "subscriber", name, options->standby_ns));
    TRY(ph_take_seat(end, kind, options->start, name, seating));

    struct seat *seat = &memory.seats[seating->index];
    subscriber->tenancy = &memory.tenancies[seating->index];
    subscriber->ring =
        (struct ring_reader){memory, seat, end->aside, seating->start, {.bytes = LINE, .idle_at = UINT64_MAX}, 0};
    subscriber->repeat = load_acquire(&seat->delivered) > seating->start.count ? seating->start.count + 1 : 0;
    subscriber->short_sleep_at = UINT64_MAX;
    if (kind == SEAT_LATEST) {
        struct latest_table table = ph_latest_table(end->directory);
        uint64_t head = latest_head(&table);
        subscriber->latest = (struct latest_reader){.table = table,
                                                    .seat = seat,
                                                    .copy = end->aside,
                                                    .seen = subscriber->seen,
                                                    .joined_at = head,
                                                    .through = head};
    }
    ph_init_sleeper(&subscriber->sleeper, end, &steps, seating->index, options->spin_ns);
    return 0;
}

int pigeonhole_subscriber_open(pigeonhole_topic *topic, const pigeonhole_subscriber_options *options,
                               pigeonhole_subscriber **subscriber)
{
    pigeonhole_subscriber_options stated = options != NULL ? *options : (pigeonhole_subscriber_options){0};
    REQUIRE(subscriber);
    *subscriber = NULL;
    REQUIRE(topic);
    int kind = choose_kind(&topic->directory, &stated);
    TRY(kind);
    size_t tags = kind == SEAT_LATEST ? topic->directory.geometry.sizes.latest_tags : 0;
    int result = 0;
    pigeonhole_subscriber *opened = ph_new_end(&topic->directory, sizeof *opened + tags * sizeof(uint64_t), &result);
    if (opened == NULL || (result = join(opened, (uint32_t)kind, &stated)) < 0) {
        pigeonhole_subscriber_close(opened);
        return result;
    }
    *subscriber = opened;
    return 0;
}

void pigeonhole_subscriber_close(pigeonhole_subscriber *subscriber)
{
    if (subscriber == NULL) {
        return;
    }
    struct seating *seating = &subscriber->seating;
    bool is_seated = seating->tenancy != 0 && ph_fd(subscriber->end.locks) >= 0;
    if (is_seated && seat_kind(seating->tenancy) != SEAT_NAMED_CURSOR) {
        vacate(&subscriber->ring.memory.tenancies[seating->index], seating->tenancy);
    } else if (is_seated && subscriber->tenancy != NULL && load_acquire(subscriber->tenancy) == seating->tenancy) {
        store_release(&subscriber->ring.seat->cursor, subscriber->ring.at.position); /* it may have lagged */
    }
    ph_close_sleeper(&subscriber->sleeper);
    ph_close_end(&subscriber->end);
}
