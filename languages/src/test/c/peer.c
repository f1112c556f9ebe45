/* The C side of Peer.java, which describes the commands. */
#include <pigeonhole.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HANG = 1000001, FAIL = 1000002, PATIENCE_MILLIS = 50000, MAX_WORDS = 8, MAX_PAYLOAD = 8192 };

static const int64_t PATIENCE = PATIENCE_MILLIS * PIGEONHOLE_MILLISECOND;

static struct {
    pigeonhole_mailbox *mailbox;
    pigeonhole_service *service;
    pigeonhole_topic *topic;
    pigeonhole_sender *sender;
    pigeonhole_receiver *receiver;
    pigeonhole_caller *caller;
    pigeonhole_responder *responder;
    pigeonhole_publisher *publisher;
    pigeonhole_subscriber *subscriber;
} my;

static const char *words[MAX_WORDS];
static FILE *answer;
static uint32_t seen;

static bool is(const char *command)
{
    return strcmp(words[0], command) == 0;
}

static uint32_t number(int word)
{
    return (uint32_t)strtoul(words[word], NULL, 10);
}

static int64_t millis(int word)
{
    return number(word) * PIGEONHOLE_MILLISECOND;
}

static const void *pattern(size_t size)
{
    static unsigned char bytes[MAX_PAYLOAD];
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (unsigned char)(size + 7 * i);
    }
    return bytes;
}

static void describe_payload(const pigeonhole_message *message)
{
    bool intact = message->size <= MAX_PAYLOAD && memcmp(message->data, pattern(message->size), message->size) == 0;
    fprintf(answer, "length %zu%s", message->size, intact ? "" : " damaged");
}

static int on_message(void *context, const pigeonhole_message *message)
{
    (void)context;
    if (message->tag == HANG && !message->may_be_repeat) {
        puts("= hanging");
        while (true) {
            pause();
        }
    }
    fprintf(answer, "%s%s@%lld tag %u ", seen++ ? ";" : "", message->sender_name, (long long)message->position,
            message->tag);
    describe_payload(message);
    fputs(message->may_be_repeat ? " repeat" : "", answer);
    return PIGEONHOLE_HANDLED;
}

static int on_call(void *context, const pigeonhole_message *request, pigeonhole_claim *reply)
{
    on_message(context, request);
    if (request->tag == FAIL) {
        return pigeonhole_fail(reply, "refusé");
    }
    size_t size = request->size + 1;
    memcpy(reply->data, pattern(size), size);
    return (int)pigeonhole_commit(reply, size);
}

static int handle(int64_t timeout)
{
    return my.receiver     ? pigeonhole_receiver_receive(my.receiver, on_message, NULL, 256, timeout)
           : my.subscriber ? pigeonhole_subscriber_receive(my.subscriber, on_message, NULL, 256, timeout)
                           : pigeonhole_responder_receive(my.responder, on_call, NULL, 256, timeout);
}

static int read_messages(uint32_t count)
{
    int handled = 0;
    seen = 0;
    do {
        handled = handle(count > 0 ? PATIENCE : 0);
    } while (handled > 0 && (count == 0 || seen < count));
    return handled;
}

static int64_t write_message(uint32_t tag, size_t size)
{
    return my.sender ? pigeonhole_send(my.sender, tag, pattern(size), size, PATIENCE)
                     : pigeonhole_publish(my.publisher, tag, pattern(size), size, PATIENCE);
}

static int claim_room(uint32_t tag, size_t size, pigeonhole_claim *claim)
{
    return my.sender ? pigeonhole_sender_claim(my.sender, tag, size, PATIENCE, claim)
                     : pigeonhole_publisher_claim(my.publisher, tag, size, PATIENCE, claim);
}

static int64_t stream(uint32_t count)
{
    int64_t result = 0;
    for (uint32_t i = 0; i < count && result >= 0; i++) {
        size_t size = 37 * i % 1000;
        pigeonhole_claim claim;
        result = i % 3 ? write_message(i, size) : claim_room(i, 1000, &claim);
        if (i % 3 == 0 && result >= 0) {
            memcpy(claim.data, pattern(size), size);
            result = pigeonhole_commit(&claim, size);
        }
    }
    return result;
}

static int claim_ones(void)
{
    static pigeonhole_claim claim;
    int result = claim_room(number(1), number(2), &claim);
    if (result >= 0) {
        memset(claim.data, 0xFF, claim.capacity);
    }
    return result;
}

static bool is_readable(int timeout_millis)
{
    int fd = my.receiver     ? pigeonhole_receiver_fd(my.receiver)
             : my.subscriber ? pigeonhole_subscriber_fd(my.subscriber)
             : my.responder  ? pigeonhole_responder_fd(my.responder)
                             : pigeonhole_caller_fd(my.caller);
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, timeout_millis) > 0;
}

static int arm(void)
{
    int result = 0;
    do {
        result = my.receiver     ? pigeonhole_receiver_prepare_wait(my.receiver)
                 : my.subscriber ? pigeonhole_subscriber_prepare_wait(my.subscriber)
                 : my.responder  ? pigeonhole_responder_prepare_wait(my.responder)
                                 : pigeonhole_caller_prepare_wait(my.caller);
    } while (result >= 0 && is_readable(0));
    return result;
}

static void await_reply(void)
{
    pigeonhole_message reply;
    int result = pigeonhole_await_reply(my.caller, millis(1), &reply);
    if (result >= 0) {
        describe_payload(&reply);
    } else {
        fprintf(answer, "%s %s%s", result == PIGEONHOLE_HANDLER_FAILED ? "HANDLER_THREW" : pigeonhole_code_name(result),
                pigeonhole_may_have_run(my.caller) ? "may have run" : "did not run",
                strstr(pigeonhole_error_message(), "refusé") ? ": refusé" : "");
    }
}

static void describe_sizes(void)
{
    if (my.mailbox) {
        pigeonhole_mailbox_options sizes = pigeonhole_mailbox_sizes(my.mailbox);
        fprintf(answer, "%u %u", sizes.senders, sizes.slot_bytes);
    } else if (my.service) {
        pigeonhole_service_options sizes = pigeonhole_service_sizes(my.service);
        fprintf(answer, "%u %u", sizes.callers, sizes.max_message_bytes);
    } else {
        pigeonhole_topic_options sizes = pigeonhole_topic_sizes(my.topic);
        fprintf(answer, "%u %u %u %u", sizes.subscribers, sizes.ring_bytes, sizes.latest_tags, sizes.latest_bytes);
    }
}

static int close_all(void)
{
    pigeonhole_sender_close(my.sender);
    pigeonhole_receiver_close(my.receiver);
    pigeonhole_caller_close(my.caller);
    pigeonhole_responder_close(my.responder);
    pigeonhole_publisher_close(my.publisher);
    pigeonhole_subscriber_close(my.subscriber);
    pigeonhole_mailbox_close(my.mailbox);
    pigeonhole_service_close(my.service);
    pigeonhole_topic_close(my.topic);
    memset(&my, 0, sizeof my);
    return 0;
}

static int open_directory(void)
{
    if (is("mailbox")) {
        pigeonhole_mailbox_options options = {.senders = number(2), .slot_bytes = number(3)};
        return pigeonhole_mailbox_open(words[1], &options, &my.mailbox);
    }
    if (is("service")) {
        pigeonhole_service_options options = {.callers = number(2), .max_message_bytes = number(3)};
        return pigeonhole_service_open(words[1], &options, &my.service);
    }
    pigeonhole_topic_options options = {
        .subscribers = number(2), .ring_bytes = number(3), .latest_tags = number(4), .latest_bytes = number(5)};
    return pigeonhole_topic_open(words[1], &options, &my.topic);
}

static int subscribe(void)
{
    pigeonhole_subscriber_options options = {
        .delivery = strcmp(words[1], "lossy") == 0      ? PIGEONHOLE_LOSSY
                    : strcmp(words[1], "lossless") == 0 ? PIGEONHOLE_LOSSLESS
                                                        : PIGEONHOLE_LATEST,
        .start = strcmp(words[2], "next") == 0 ? PIGEONHOLE_NEXT : PIGEONHOLE_OLDEST,
        .name = words[3],
    };
    return pigeonhole_subscriber_open(my.topic, &options, &my.subscriber);
}

/* The commands that answer "ok". */
static int64_t act(void)
{
    if (is("receiver")) {
        return pigeonhole_receiver_open(my.mailbox, &(pigeonhole_receiver_options){.standby_ns = millis(1)},
                                        &my.receiver);
    }
    return is("sender")       ? pigeonhole_sender_open(my.mailbox, words[1], &my.sender)
           : is("caller")     ? pigeonhole_caller_open(my.service, &my.caller)
           : is("responder")  ? pigeonhole_responder_open(my.service, millis(1), &my.responder)
           : is("publisher")  ? pigeonhole_publisher_open(my.topic, millis(1), &my.publisher)
           : is("subscriber") ? subscribe()
           : is("close")      ? close_all()
           : is("stream")     ? stream(number(1))
           : is("claim")      ? claim_ones()
           : is("start")      ? pigeonhole_start_call(my.caller, number(1), pattern(number(2)), number(2))
           : is("arm")        ? arm()
                              : open_directory();
}

static int64_t obey(void)
{
    int64_t result = 0;
    if (is("sizes")) {
        describe_sizes();
    } else if (is("write")) {
        result = write_message(number(1), number(2));
        fprintf(answer, "%lld", (long long)result);
    } else if (is("read") || is("poll")) {
        result = read_messages(is("read") ? number(1) : 0);
    } else if (is("missed")) {
        fprintf(answer, "%llu", (unsigned long long)pigeonhole_subscriber_missed(my.subscriber));
    } else if (is("reply")) {
        await_reply();
    } else if (is("rung")) {
        fputs(is_readable(PATIENCE_MILLIS) ? "ok" : "silence", answer);
    } else {
        result = act();
        fputs("ok", answer);
    }
    return result;
}

int main(void)
{
    char line[4096];
    setvbuf(stdout, NULL, _IOLBF, 0);
    while (fgets(line, sizeof line, stdin)) {
        for (int i = 0; i < MAX_WORDS; i++) {
            words[i] = strtok(i == 0 ? line : NULL, " \n");
        }
        char *text = NULL;
        size_t length = 0;
        answer = open_memstream(&text, &length);
        int64_t result = obey();
        fclose(answer);
        if (result < 0) {
            puts(pigeonhole_error_message());
        }
        printf("= %s\n", result < 0 ? pigeonhole_code_name(result) : text);
        free(text);
    }
    return close_all();
}
