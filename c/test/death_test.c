/* Peers that are killed, at chosen points and at random ones. */
#include "inbox.h"

#include <unistd.h>

enum { KILLS = 15 };

static int stay_in_handler(void *unused, const pigeonhole_message *message)
{
    (void)unused, (void)message;
    stay();
}

static int stay_in_call(void *unused, const pigeonhole_message *request, pigeonhole_claim *reply)
{
    (void)reply;
    return stay_in_handler(unused, request);
}

static void stay_in_a_claim(void)
{
    pigeonhole_sender *sender = open_sender("a");
    pigeonhole_claim claim;
    OK(send_pattern(sender, 1, 0));
    OK(pigeonhole_sender_try_claim(sender, 0, 1000, &claim));
    memset(claim.data, 1, claim.capacity);
    stay();
}

TEST(a_dead_senders_half_written_message_is_erased)
{
    kill_child(spawn(stay_in_a_claim));
    pigeonhole_sender *sender = open_sender("a");
    pigeonhole_receiver *receiver = open_receiver();
    OK(send_pattern(sender, 2, 0));
    TEXT("a@64:1/0 a@128:2/0", received(receiver));
    OK(send_pattern(sender, 3, 0));
    EQUAL(1, peek("box/slots", FIRST_ENTRY + 512 + 2 * 128 + 8)); /* the count of senders that never closed */
    pigeonhole_sender_close(sender);
    pigeonhole_receiver_close(receiver);
}

static void stay_in_a_receive(void)
{
    pigeonhole_receiver_poll(open_receiver(), stay_in_handler, NULL, 1);
}

static void stand_by_and_expect_a_repeat(void)
{
    pigeonhole_receiver *receiver = NULL;
    ready();
    OK(pigeonhole_receiver_open(open_box(), &(pigeonhole_receiver_options){.standby_ns = PATIENCE}, &receiver));
    TEXT("@64:1/0! @128:2/0", received(receiver));
}

TEST(a_standby_repeats_the_message_that_was_in_hand)
{
    pigeonhole_mailbox *mailbox = open_box();
    pigeonhole_sender *sender = open_sender(NULL);
    pigeonhole_receiver *receiver = NULL;
    send_pattern(sender, 1, 0);
    send_pattern(sender, 2, 0);
    pid_t first = spawn(stay_in_a_receive);
    FAILS(BUSY, "already has a live receiver", pigeonhole_receiver_open(mailbox, NULL, &receiver));
    FAILS(TIMED_OUT, "still has a live receiver",
          pigeonhole_receiver_open(mailbox, &(pigeonhole_receiver_options){.standby_ns = 1}, &receiver));
    pid_t standby = spawn(stand_by_and_expect_a_repeat);
    AWAIT(is_locked("box/locks", (INT64_C(1) << 61) + 16 * INT64_C(0xCBF29CE4842223))); /* from the hash of "" */
    EQUAL(1, pigeonhole_has_receiver(sender));
    kill_child(first);
    join_child(standby);
    EQUAL(0, pigeonhole_has_receiver(sender));
    pigeonhole_sender_close(sender);
    pigeonhole_mailbox_close(mailbox);
}

static void stay_in_a_reply(void)
{
    pigeonhole_responder_poll(open_responder(), stay_in_call, NULL, 1);
}

TEST(a_call_whose_responder_died_does_not_run_again)
{
    pigeonhole_caller *taken = open_caller();
    pigeonhole_caller *waiting = open_caller();
    pigeonhole_message reply;
    OK(pigeonhole_start_call(taken, 1, "", 0));
    OK(pigeonhole_start_call(waiting, 2, "", 0));
    kill_child(spawn(stay_in_a_reply));
    FAILS(RESPONDER_DIED, "may have run", pigeonhole_await_reply(taken, PIGEONHOLE_FOREVER, &reply));
    FAILS(RESPONDER_DIED, "did not run", pigeonhole_await_reply(waiting, 0, &reply));
    OK(pigeonhole_start_call(taken, 3, "", 0));

    struct inbox inbox = {0};
    pigeonhole_responder *responder = open_responder();
    EQUAL(0, pigeonhole_try_reply(taken, 0, &reply));
    EQUAL(1, pigeonhole_responder_poll(responder, reply_by_tag, &inbox, ALL));
    TEXT("@2:3/0", inbox.notes);
    EQUAL(1, pigeonhole_try_reply(taken, 0, &reply));
    pigeonhole_caller_close(taken);
    pigeonhole_caller_close(waiting);
    pigeonhole_responder_close(responder);
}

static void stay_subscribed(void)
{
    open_subscriber(PIGEONHOLE_LOSSLESS, NULL);
    stay();
}

TEST(a_dead_lossless_subscriber_lets_go)
{
    pigeonhole_publisher *publisher = open_publisher();
    pid_t child = spawn(stay_subscribed);
    AWAIT(publish_pattern(publisher, 0, 1000) == PIGEONHOLE_FULL);
    kill_child(child);
    AWAIT(publish_pattern(publisher, 0, 1000) == 4);
    pigeonhole_publisher_close(publisher);
}

static void send_for_ever(void)
{
    pigeonhole_sender *sender = open_sender("a");
    ready();
    for (uint32_t tag = 0;; tag++) {
        size_t size = next_random() % 1000;
        OK(pigeonhole_send(sender, tag, pattern(size), size, PATIENCE));
    }
}

static int expect_next_tag(void *next, const pigeonhole_message *message)
{
    CHECK(has_pattern(message));
    EQUAL((*(uint32_t *)next)++, message->tag);
    return PIGEONHOLE_HANDLED;
}

TEST(senders_that_are_killed_in_a_stream_leave_whole_messages_in_order)
{
    pigeonhole_receiver *receiver = open_receiver();
    for (int i = 0; i < KILLS; i++) {
        pid_t child = spawn(send_for_ever);
        uint32_t next = 0;
        for (uint32_t wanted = 1 + next_random() % 60; next < wanted;) {
            CHECK(pigeonhole_receiver_receive(receiver, expect_next_tag, &next, ALL, PATIENCE) > 0);
        }
        kill_child(child);
        pigeonhole_sender_close(open_sender("a")); /* which raises the bit that the dead one may not have */
        OK(pigeonhole_receiver_poll(receiver, expect_next_tag, &next, ALL));
    }
    pigeonhole_receiver_close(receiver);
}

static void publish_for_ever(void)
{
    pigeonhole_publisher *publisher = open_publisher();
    ready();
    for (;;) {
        size_t size = next_random() % 1000;
        OK(pigeonhole_publish(publisher, next_random() % 4, pattern(size), size, PATIENCE));
    }
}

struct tally {
    int64_t count;
    int64_t last;
};

static int count_in_order(void *tally, const pigeonhole_message *message)
{
    struct tally *to = tally;
    CHECK(has_pattern(message) && message->position > to->last);
    to->last = message->position;
    to->count++;
    return PIGEONHOLE_HANDLED;
}

/** Returns the last number. */
static int64_t follow_killed_publishers(pigeonhole_delivery delivery, int64_t before)
{
    pigeonhole_subscriber *subscriber = open_subscriber(delivery, NULL);
    pigeonhole_subscriber *latest = open_subscriber(PIGEONHOLE_LATEST, NULL);
    struct tally tally = {0};
    for (int i = 0; i < KILLS; i++) {
        pid_t child = spawn(publish_for_ever);
        for (int64_t wanted = tally.count + 1 + next_random() % 60; tally.count < wanted;) {
            CHECK(pigeonhole_subscriber_receive(subscriber, count_in_order, &tally, 8, PATIENCE) > 0);
            OK(pigeonhole_subscriber_poll(latest, note, &(struct inbox){0}, 8));
        }
        kill_child(child);
    }
    OK(pigeonhole_subscriber_poll(subscriber, count_in_order, &tally, ALL));
    EQUAL(tally.last - before, tally.count + (int64_t)pigeonhole_subscriber_missed(subscriber));
    CHECK(delivery == PIGEONHOLE_LOSSY || pigeonhole_subscriber_missed(subscriber) == 0);
    pigeonhole_subscriber_close(subscriber);
    pigeonhole_subscriber_close(latest);
    return tally.last;
}

TEST(publishers_that_are_killed_in_a_stream_leave_no_gap_or_torn_message)
{
    int64_t last = follow_killed_publishers(PIGEONHOLE_LOSSY, follow_killed_publishers(PIGEONHOLE_LOSSLESS, 0));
    pigeonhole_publisher *publisher = open_publisher();
    EQUAL(last + 1, publish_pattern(publisher, 0, 0));
    pigeonhole_publisher_close(publisher);
}

static void respond_for_ever(void)
{
    pigeonhole_responder *responder = open_responder();
    ready();
    for (;;) {
        OK(pigeonhole_responder_receive(responder, reply_by_tag, &(struct inbox){0}, ALL, PATIENCE));
    }
}

TEST(a_caller_that_often_gives_up_gets_only_its_own_replies)
{
    pid_t child = spawn(respond_for_ever);
    pigeonhole_caller *caller = open_caller();
    for (uint32_t tag = 0; tag < 400; tag++) {
        pigeonhole_message reply;
        int result = pigeonhole_call(caller, tag, pattern(400 - tag), 400 - tag,
                                     tag % 4 == 0 ? PATIENCE : next_random() % 3000, &reply);
        CHECK(result == 0 ? reply.size == tag && has_pattern(&reply) : result == PIGEONHOLE_TIMED_OUT && tag % 4 != 0);
    }
    kill_child(child);
    pigeonhole_caller_close(caller);
}
