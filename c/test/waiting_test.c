/* The backstop would hide a lost ring, so these tests look at the descriptor itself. */
#include "inbox.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

static void expect_rings(pigeonhole_sender *sender, pigeonhole_receiver *receiver)
{
    int descriptor = (int)OK(pigeonhole_receiver_fd(receiver));
    for (int i = 0; i < 3; i++) {
        CHECK(pigeonhole_receiver_prepare_wait(receiver) > 0 && !is_readable(descriptor));
        OK(send_pattern(sender, 0, 0));
        CHECK(is_readable(descriptor));
        EQUAL(0, pigeonhole_receiver_prepare_wait(receiver));
        EQUAL(1, pigeonhole_receiver_poll(receiver, note, &(struct inbox){0}, ALL));
    }
}

TEST(a_send_rings_each_receiver_in_turn_under_a_long_path)
{
    char name[200] = "";
    memset(name, 'x', sizeof name - 1);
    for (int is_long = 0; is_long <= 1; is_long++) {
        CHECK(!is_long || (mkdir(name, 0700) == 0 && chdir(name) == 0));
        pigeonhole_sender *sender = open_sender(NULL);
        for (int i = 0; i < 2; i++) {
            pigeonhole_receiver *receiver = open_receiver();
            expect_rings(sender, receiver);
            pigeonhole_receiver_close(receiver);
            CHECK(!exists("box/bell"));
        }
        pigeonhole_sender_close(sender);
    }
}

TEST(more_senders_than_connections_or_bits_all_ring)
{
    enum { SENDERS = 140 };
    pigeonhole_mailbox *mailbox = NULL;
    pigeonhole_receiver *receiver = NULL;
    pigeonhole_sender *senders[SENDERS];
    OK(pigeonhole_mailbox_open("box", &(pigeonhole_mailbox_options){.senders = SENDERS, .slot_bytes = SMALL},
                               &mailbox));
    OK(pigeonhole_receiver_open(mailbox, NULL, &receiver));
    for (int i = 0; i < SENDERS; i++) {
        OK(pigeonhole_sender_open(mailbox, NULL, &senders[i]));
        TEXT("", received(receiver));
        expect_rings(senders[i], receiver);
    }
    for (int i = 0; i < SENDERS; i++) {
        pigeonhole_sender_close(senders[i]);
    }
    pigeonhole_receiver_close(receiver);
    pigeonhole_mailbox_close(mailbox);
}

TEST(a_call_rings_in_both_directions)
{
    pigeonhole_caller *caller = open_caller();
    pigeonhole_responder *responder = open_responder();
    for (int i = 0; i < 3; i++) {
        CHECK(pigeonhole_responder_prepare_wait(responder) > 0 && !is_readable(pigeonhole_responder_fd(responder)));
        OK(pigeonhole_start_call(caller, 0, "", 0));
        CHECK(is_readable(pigeonhole_responder_fd(responder)));
        CHECK(pigeonhole_caller_prepare_wait(caller) > 0 && !is_readable(pigeonhole_caller_fd(caller)));
        EQUAL(1, pigeonhole_responder_poll(responder, reply_by_tag, &(struct inbox){0}, ALL));
        CHECK(is_readable(pigeonhole_caller_fd(caller)));
        EQUAL(0, pigeonhole_caller_prepare_wait(caller));
        EQUAL(1, pigeonhole_try_reply(caller, 0, &(pigeonhole_message){0}));
    }
    pigeonhole_caller_close(caller);
    pigeonhole_responder_close(responder);
}

TEST(a_publisher_rings_every_delivery)
{
    pigeonhole_publisher *publisher = open_publisher();
    for (pigeonhole_delivery delivery = PIGEONHOLE_LOSSY; delivery <= PIGEONHOLE_LATEST; delivery++) {
        pigeonhole_subscriber *subscriber = open_subscriber(delivery, NULL);
        read_by(subscriber);
        for (int i = 0; i < 3; i++) {
            CHECK(pigeonhole_subscriber_prepare_wait(subscriber) > 0 &&
                  !is_readable(pigeonhole_subscriber_fd(subscriber)));
            OK(publish_pattern(publisher, 0, 0));
            CHECK(is_readable(pigeonhole_subscriber_fd(subscriber)));
            EQUAL(0, pigeonhole_subscriber_prepare_wait(subscriber));
            EQUAL(1, pigeonhole_subscriber_poll(subscriber, note, &(struct inbox){0}, ALL));
        }
        pigeonhole_subscriber_close(subscriber);
    }
    pigeonhole_publisher_close(publisher);
}

static void *wake_once_asleep(void *receiver)
{
    AWAIT(peek("box/slots", FLAG) >> 63 != 0);
    pigeonhole_receiver_wakeup(receiver);
    return NULL;
}

TEST(a_wakeup_ends_this_wait_or_the_next)
{
    pthread_t thread = 0;
    pigeonhole_receiver *receiver = open_receiver();
    pigeonhole_receiver_wakeup(receiver);
    EQUAL(0, pigeonhole_receiver_receive(receiver, note, NULL, 1, PIGEONHOLE_FOREVER));
    CHECK(pthread_create(&thread, NULL, wake_once_asleep, receiver) == 0);
    EQUAL(0, pigeonhole_receiver_receive(receiver, note, NULL, 1, PIGEONHOLE_FOREVER));
    pthread_join(thread, NULL);
    CHECK(pigeonhole_receiver_prepare_wait(receiver) > 0 && !is_readable(pigeonhole_receiver_fd(receiver)));
    pigeonhole_receiver_wakeup(receiver);
    CHECK(is_readable(pigeonhole_receiver_fd(receiver)));
    pigeonhole_receiver_close(receiver);
}

static void do_nothing(int number)
{
    (void)number;
}

static void signal_the_parent_for_ever(void)
{
    ready();
    while (kill(getppid(), SIGUSR1) == 0) {
        usleep(2000);
    }
}

TEST(a_signal_interrupts_every_wait)
{
    pigeonhole_mailbox *mailbox = open_box();
    pigeonhole_receiver *receiver = open_receiver();
    pigeonhole_sender *sender = open_sender(NULL);
    pigeonhole_caller *caller = open_caller();
    pigeonhole_message reply;
    CHECK(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART}, NULL) == 0);
    pid_t child = spawn(signal_the_parent_for_ever);
    FAILS(INTERRUPTED, "a signal", pigeonhole_receiver_receive(receiver, note, NULL, 1, PIGEONHOLE_FOREVER));
    FAILS(INTERRUPTED, "a signal",
          pigeonhole_receiver_open(mailbox, &(pigeonhole_receiver_options){.standby_ns = PIGEONHOLE_FOREVER},
                                   &(pigeonhole_receiver *){NULL}));
    AWAIT(send_pattern(sender, 0, 1000) == PIGEONHOLE_FULL);
    FAILS(INTERRUPTED, "a signal", pigeonhole_send(sender, 0, pattern(1000), 1000, PIGEONHOLE_FOREVER));
    FAILS(INTERRUPTED, "a signal", pigeonhole_call(caller, 3, "", 0, PIGEONHOLE_FOREVER, &reply));
    kill_child(child);

    pigeonhole_responder *responder = open_responder();
    EQUAL(1, pigeonhole_responder_poll(responder, reply_by_tag, &(struct inbox){0}, ALL));
    OK(pigeonhole_await_reply(caller, 0, &reply));
    EQUAL(3, reply.size);
    pigeonhole_responder_close(responder);
    pigeonhole_caller_close(caller);
    pigeonhole_sender_close(sender);
    pigeonhole_receiver_close(receiver);
    pigeonhole_mailbox_close(mailbox);
}
