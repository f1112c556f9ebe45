#include "inbox.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

static pigeonhole_mailbox *mailbox;
static pigeonhole_sender *sender;
static pigeonhole_receiver *receiver;
static pigeonhole_caller *caller;
static pigeonhole_responder *responder;
static pigeonhole_publisher *publisher;
static pigeonhole_subscriber *subscriber;
static pigeonhole_claim claim;

static void open_all(void)
{
    mailbox = open_box();
    sender = open_sender("a");
    receiver = open_receiver();
    caller = open_caller();
    responder = open_responder();
    publisher = open_publisher();
    subscriber = open_subscriber(PIGEONHOLE_LOSSLESS, NULL);
    OK(pigeonhole_receiver_fd(receiver));
}

static void close_all(void)
{
    pigeonhole_mailbox_close(mailbox);
    pigeonhole_sender_close(sender);
    pigeonhole_receiver_close(receiver);
    pigeonhole_caller_close(caller);
    pigeonhole_responder_close(responder);
    pigeonhole_publisher_close(publisher);
    pigeonhole_subscriber_close(subscriber);
}

static void try_inherited_handles(void)
{
    pigeonhole_sender *own = open_sender("child"); /* it reuses the numbers of the parent's descriptors */
    memset(claim.data, 0xFF, claim.capacity);
    FAILS(FORKED, "open it again", pigeonhole_commit(&claim, 8));
    FAILS(FORKED, "open it again", send_pattern(sender, 0, 0));
    FAILS(FORKED, "open it again", pigeonhole_has_receiver(sender));
    FAILS(FORKED, "open it again", pigeonhole_sender_open(mailbox, NULL, &(pigeonhole_sender *){NULL}));
    FAILS(FORKED, "open it again", pigeonhole_receiver_poll(receiver, note, NULL, 1));
    FAILS(FORKED, "open it again", pigeonhole_receiver_fd(receiver));
    FAILS(FORKED, "open it again", pigeonhole_receiver_prepare_wait(receiver));
    FAILS(FORKED, "open it again", pigeonhole_try_reply(caller, 0, &(pigeonhole_message){0}));
    FAILS(FORKED, "open it again", pigeonhole_start_call(caller, 0, "", 0));
    FAILS(FORKED, "open it again", pigeonhole_responder_poll(responder, reply_by_tag, NULL, 1));
    FAILS(FORKED, "open it again", publish_pattern(publisher, 0, 0));
    FAILS(FORKED, "open it again", pigeonhole_subscriber_poll(subscriber, note, NULL, 1));
    close_all();
    EQUAL(1, pigeonhole_has_receiver(own));
    OK(send_pattern(own, 2, 0));
    ready();
}

TEST(a_child_can_neither_use_nor_harm_its_parents_ends)
{
    open_all();
    OK(pigeonhole_start_call(caller, 0, "", 0));
    OK(pigeonhole_sender_try_claim(sender, 1, 8, &claim));
    memcpy(claim.data, pattern(8), 8);
    join_child(spawn(try_inherited_handles));
    OK(pigeonhole_commit(&claim, 8));
    TEXT("a@64:1/8 child@64:2/0", received(receiver));
    FAILS(NAME_TAKEN, "'a'", pigeonhole_sender_open(mailbox, "a", &(pigeonhole_sender *){NULL}));
    CHECK(exists("box/bell"));
    EQUAL(1, pigeonhole_responder_poll(responder, reply_by_tag, &(struct inbox){0}, 1));
    OK(publish_pattern(publisher, 0, 0));
    TEXT("@1:0/0", read_by(subscriber));
    close_all();
}

static void open_all_and_fork(void)
{
    open_all();
    if (fork() == 0) {
        alarm(120);
        poke("orphan", 0, (uint64_t)getpid());
        stay();
    }
    pause();
}

TEST(a_child_does_not_keep_its_dead_parents_roles)
{
    CHECK(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
    kill_child(spawn(open_all_and_fork));
    open_all();
    close_all();
    EQUAL(1, pigeonhole_mailbox_delete("box"));
    kill_child((pid_t)peek("orphan", 0));
}
