/*
 * Any words in the file of a mailbox, a service or a topic, its header included, at any point of their use.
 *
 * The input is a script. A step stores a word in the file, or calls the library. A call may fail, but must end, and
 * must hand out only memory that lies in the file's payload area or in the end's own room. AddressSanitizer does not
 * watch mappings, so this file checks that. The directory is "fuzzed" under $PIGEONHOLE_DIR.
 */
#include "end.h"
#include "fuzz.h"

enum { RING = 4096, TABLE = 4096, MAX_SIZE = 1024, PEERS = 2, MAX_AIMS = 256 };
enum shape { MAILBOX, SERVICE, TOPIC, SHAPES };

static const char name[] = "fuzzed";
static const char payload[MAX_SIZE + 64];

static struct {
    const uint8_t *script;
    size_t left;
    pigeonhole_mailbox *mailbox;
    pigeonhole_sender *senders[PEERS];
    pigeonhole_receiver *receiver;
    pigeonhole_service *service;
    pigeonhole_caller *callers[PEERS];
    pigeonhole_responder *responder;
    int64_t ticket;
    pigeonhole_topic *topic;
    pigeonhole_publisher *publisher;
    pigeonhole_subscriber *subscribers[PEERS];
} run;

/* One thread can win no race by waiting, so the linker's --wrap puts this in the place of ph_retry. */
bool never_retry(void *race) __asm__("__wrap_ph_retry");
bool never_retry(void *race)
{
    (void)race;
    return false;
}

static uint64_t take(size_t bytes)
{
    uint64_t value = 0;
    bytes = bytes < run.left ? bytes : run.left;
    memcpy(&value, run.script, bytes);
    run.script += bytes;
    run.left -= bytes;
    return value;
}

static size_t take_size(void)
{
    return take(2) % sizeof payload;
}

static void check_bounds(const pigeonhole_memory *end, const char *data, size_t size)
{
    const struct mapping *mapping = &end->directory->mapping;
    uintptr_t offset = (uintptr_t)data - (uintptr_t)mapping->base;
    CHECK(size <= end->directory->geometry.sizes.bytes / (end->directory->kind == &ph_service_kind ? 1 : 4));
    CHECK(offset < mapping->bytes ? offset >= TABLE && size <= mapping->bytes - offset
                                  : end->aside != NULL && (uintptr_t)data - (uintptr_t)end->aside <=
                                                              (size_t)end->directory->geometry.sizes.bytes + 64);
    if (size > 0) {
        (void)((const volatile char *)data)[size - 1];
    }
}

static int on_message(void *unused, const pigeonhole_message *message)
{
    (void)unused;
    check_bounds(message->memory, message->data, message->size);
    CHECK(strlen(message->sender_name) <= 96);
    uint64_t choice = take(1);
    return choice < 240 ? PIGEONHOLE_HANDLED : (int)(choice % 3) - 1;
}

static void fill(pigeonhole_claim *claim)
{
    check_bounds(claim->memory, claim->data, claim->capacity);
    memset(claim->data, (int)take(1), claim->capacity);
    (void)pigeonhole_commit(claim, take_size());
    pigeonhole_abort(claim);
}

static int on_call(void *unused, const pigeonhole_message *request, pigeonhole_claim *reply)
{
    int verdict = on_message(unused, request);
    if (take(1) % 2 == 0) {
        fill(reply);
    } else {
        run.ticket = pigeonhole_keep(reply);
    }
    return verdict;
}

static void use_mailbox(uint64_t action, size_t peer)
{
    pigeonhole_claim claim;
    if (action == 0) {
        pigeonhole_sender_close(run.senders[peer]);
        (void)pigeonhole_sender_open(run.mailbox, take(1) % 2 == 0 ? NULL : "a", &run.senders[peer]);
    } else if (action == 1) {
        pigeonhole_receiver_close(run.receiver);
        (void)pigeonhole_receiver_open(run.mailbox, &(pigeonhole_receiver_options){.manual_commit = peer == 1},
                                       &run.receiver);
    } else if (action == 2) {
        (void)pigeonhole_try_send(run.senders[peer], 0, payload, take_size());
    } else if (action == 3 && pigeonhole_sender_try_claim(run.senders[peer], 0, take_size(), &claim) == 0) {
        fill(&claim);
    } else if (action == 4) {
        (void)pigeonhole_receiver_receive(run.receiver, on_message, NULL, 100, 0);
    } else if (action == 5) {
        (void)(peer == 0 ? pigeonhole_receiver_skip_failed(run.receiver) : pigeonhole_receiver_commit(run.receiver));
    } else if (action == 6) {
        (void)pigeonhole_receiver_prepare_wait(run.receiver);
    }
}

static void use_service(uint64_t action, size_t peer)
{
    pigeonhole_claim claim;
    pigeonhole_message reply;
    if (action == 0) {
        pigeonhole_caller_close(run.callers[peer]);
        (void)pigeonhole_caller_open(run.service, &run.callers[peer]);
    } else if (action == 1) {
        pigeonhole_responder_close(run.responder);
        (void)pigeonhole_responder_open(run.service, 0, &run.responder);
    } else if ((action == 2 && pigeonhole_caller_claim(run.callers[peer], 0, take_size(), &claim) == 0) ||
               (action == 3 && pigeonhole_claim_reply(run.responder, run.ticket, &claim) == 1)) {
        fill(&claim);
    } else if (action == 4) {
        (void)pigeonhole_responder_receive(run.responder, on_call, NULL, 100, 0);
    } else if ((action == 5 && pigeonhole_try_reply(run.callers[peer], 0, &reply) == 1) ||
               (action == 6 && pigeonhole_await_reply(run.callers[peer], 0, &reply) == 0)) {
        on_message(NULL, &reply);
    }
}

static void use_topic(uint64_t action, size_t peer)
{
    pigeonhole_claim claim;
    if (action == 0) {
        uint64_t choice = take(1);
        pigeonhole_subscriber_options options = {
            .delivery = choice % 3, .start = choice / 4 % 2, .name = choice / 8 % 2 == 0 ? NULL : "a"};
        pigeonhole_subscriber_close(run.subscribers[peer]);
        (void)pigeonhole_subscriber_open(run.topic, &options, &run.subscribers[peer]);
    } else if (action == 1) {
        pigeonhole_publisher_close(run.publisher);
        (void)pigeonhole_publisher_open(run.topic, 0, &run.publisher);
    } else if (action == 2) {
        (void)pigeonhole_publish(run.publisher, (uint32_t)peer, payload, take_size(), 0);
    } else if (action == 3 && pigeonhole_publisher_try_claim(run.publisher, 0, take_size(), &claim) == 0) {
        fill(&claim);
    } else if (action == 4) {
        (void)pigeonhole_subscriber_poll(run.subscribers[peer], on_message, NULL, 100);
    } else if (action == 5) {
        (void)pigeonhole_subscriber_skip_failed(run.subscribers[peer]);
    } else if (action == 6) {
        (void)pigeonhole_topic_remove_cursor(run.topic, "a");
    }
}

/** With `sized` it creates the file, and otherwise it takes the header's word. The ends keep their older mapping. */
static void open_again(enum shape shape, bool sized)
{
    if (shape == MAILBOX) {
        pigeonhole_mailbox_close(run.mailbox);
        (void)pigeonhole_mailbox_open(
            name, sized ? &(pigeonhole_mailbox_options){.senders = PEERS, .slot_bytes = RING} : NULL, &run.mailbox);
    } else if (shape == SERVICE) {
        pigeonhole_service_close(run.service);
        (void)pigeonhole_service_open(
            name, sized ? &(pigeonhole_service_options){.callers = PEERS, .max_message_bytes = MAX_SIZE} : NULL,
            &run.service);
    } else {
        pigeonhole_topic_options options = {
            .subscribers = PEERS, .ring_bytes = RING, .latest_tags = PEERS, .latest_bytes = MAX_SIZE};
        pigeonhole_topic_close(run.topic);
        (void)pigeonhole_topic_open(name, sized ? &options : NULL, &run.topic);
    }
}

/** Most words of a file are never read. So a step mostly aims at a control word or a trailer that is in use. */
static word *aim(const struct directory *directory)
{
    word *words = (word *)directory->mapping.base;
    size_t count = directory->mapping.bytes / sizeof *words;
    size_t payloads = (directory->kind == &ph_topic_kind ? TABLE : directory->geometry.control_bytes) / sizeof *words;
    uint64_t choice = take(1) % 8;
    size_t number = take(2);
    bool at_trailer = choice % 2 == 0;
    size_t in_use[MAX_AIMS];
    size_t found = 0;
    for (size_t i = at_trailer ? payloads + 7 : 0; i < count && found < MAX_AIMS; i += at_trailer ? 8 : 1) {
        uint64_t value = load_relaxed(&words[i]);
        if (value != 0 && (uint8_t)(value >> 24) == 0 && (at_trailer || value >> 56 == 0)) { /* not a payload's fill */
            in_use[found++] = i;
        }
    }
    return &words[choice >= 2 && found > 0 ? in_use[number % found] : number % count | (at_trailer ? 7 : 0)];
}

static void store_garbage(word *at)
{
    uint64_t choice = take(1) % 4;
    uint64_t value = load_relaxed(at);
    if (choice == 0) {
        value = take(8);
    } else if (choice == 1) {
        value ^= UINT64_C(1) << take(1) % 64;
    } else {
        value += (uint64_t)(int8_t)take(1) * (choice == 2 ? 1 : 64);
    }
    store_relaxed(at, value);
}

static void close_all(void)
{
    for (size_t peer = 0; peer < PEERS; peer++) {
        pigeonhole_sender_close(run.senders[peer]);
        pigeonhole_caller_close(run.callers[peer]);
        pigeonhole_subscriber_close(run.subscribers[peer]);
    }
    pigeonhole_receiver_close(run.receiver);
    pigeonhole_responder_close(run.responder);
    pigeonhole_publisher_close(run.publisher);
    pigeonhole_mailbox_close(run.mailbox);
    pigeonhole_service_close(run.service);
    pigeonhole_topic_close(run.topic);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static void (*const use[])(uint64_t, size_t) = {use_mailbox, use_service, use_topic};
    static const struct kind *const kinds[] = {&ph_mailbox_kind, &ph_service_kind, &ph_topic_kind};
    static const uint64_t traffic[] = {2, 2, 4, 4, 5}; /* the actions that write and read */
    memset(&run, 0, sizeof run);
    run.script = data;
    run.left = size;
    enum shape shape = take(1) % SHAPES;
    CHECK(getenv("PIGEONHOLE_DIR") != NULL);
    open_again(shape, true);

    struct directory *own = NULL;
    struct wanted any = {.defaults = {1, RING, 0, 0}, .reserved = (uint64_t[4]){0}};
    CHECK(ph_open(kinds[shape], name, &any, sizeof *own, &own) == 0);
    word *words = (word *)own->mapping.base;
    uint64_t magic = load_relaxed(words);
    use[shape](0, 0);
    use[shape](0, 1);
    use[shape](1, 0);
    while (run.left > 0) {
        uint64_t step = take(1);
        uint64_t kind = step % 64;
        if (kind < 14) {
            use[shape](kind % 7, step / 64 % PEERS);
        } else if (kind < 48) {
            use[shape](traffic[kind % 5], step / 64 % PEERS);
        } else if (kind < 63) {
            store_garbage(aim(own));
        } else {
            open_again(shape, false);
        }
    }
    close_all();
    store_relaxed(words, magic);
    ph_directory_close(own);
    CHECK(ph_delete(kinds[shape], name) == 1);
    return 0;
}
