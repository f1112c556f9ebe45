#include "inbox.h"

enum { REFUSALS = FIRST_ENTRY + 136, MESSAGES = FIRST_ENTRY + 272 };

TEST(every_size_arrives_whole_over_many_laps)
{
    pigeonhole_sender *sender = open_sender(NULL);
    pigeonhole_receiver *receiver = open_receiver();
    for (uint32_t size = 0; size <= SMALL / 4; size++) {
        struct inbox inbox = {0};
        int64_t position = OK(send_pattern(sender, size, size));
        EQUAL(0, pigeonhole_is_handled(sender, position));
        EQUAL(1, pigeonhole_receiver_poll(receiver, note, &inbox, ALL));
        EQUAL(position, inbox.last_position);
        EQUAL(size, inbox.last_tag);
        OK(pigeonhole_await_handled(sender, position, 0));
    }
    EQUAL(SMALL / 4 + 1, peek("box/slots", MESSAGES));
    pigeonhole_sender_close(sender);
    pigeonhole_receiver_close(receiver);
}

TEST(a_full_slot_refuses_and_says_why)
{
    pigeonhole_sender *sender = open_sender(NULL);
    for (int i = 0; i < SMALL / 64 - 1; i++) {
        OK(send_pattern(sender, 0, 8));
    }
    EQUAL(PIGEONHOLE_FULL, send_pattern(sender, 0, 8));
    FAILS(TIMED_OUT, "still full after 1 ms: no receiver is attached",
          pigeonhole_send(sender, 0, "", 0, PIGEONHOLE_MILLISECOND));
    EQUAL(2, peek("box/slots", REFUSALS));
    pigeonhole_receiver *receiver = open_receiver();
    FAILS(TIMED_OUT, "attached but slow", pigeonhole_await_handled(sender, 64, 0));
    EQUAL(20, pigeonhole_receiver_poll(receiver, note, &(struct inbox){0}, 20));
    OK(send_pattern(sender, 0, 8));
    pigeonhole_sender_close(sender);
    pigeonhole_receiver_close(receiver);
}

TEST(a_claim_is_committed_short_or_aborted)
{
    pigeonhole_sender *sender = open_sender("a");
    pigeonhole_receiver *receiver = open_receiver();
    pigeonhole_claim claim;
    OK(pigeonhole_sender_try_claim(sender, 1, 500, &claim));
    memset(claim.data, 0xFF, claim.capacity);
    pigeonhole_abort(&claim);
    OK(pigeonhole_sender_claim(sender, 2, 500, 0, &claim));
    memset(claim.data, 0xFF, claim.capacity);
    memcpy(claim.data, pattern(70), 70);
    pigeonhole_claim stale = claim;
    FAILS(BAD_STATE, "open claim", send_pattern(sender, 0, 8));
    FAILS(BAD_ARGUMENT, "500 bytes that were claimed", pigeonhole_commit(&claim, 501));
    TEXT("", received(receiver));
    EQUAL(1024, pigeonhole_commit(&claim, 70));
    FAILS(BAD_STATE, "has ended", pigeonhole_commit(&claim, 0));
    OK(pigeonhole_sender_try_claim(sender, 3, 500, &claim));
    FAILS(BAD_STATE, "has ended", pigeonhole_commit(&stale, 0));
    memset(claim.data, 0xFF, claim.capacity);
    pigeonhole_sender_close(sender);
    sender = open_sender("a");
    send_pattern(sender, 4, 0);
    TEXT("a@1024:2/70 a@1600:4/0", received(receiver));
    pigeonhole_sender_close(sender);
    pigeonhole_receiver_close(receiver);
}

TEST(bad_arguments_name_the_cause_and_the_remedy)
{
    pigeonhole_mailbox *mailbox = open_box();
    pigeonhole_sender *sender = open_sender("a");
    pigeonhole_receiver *receiver = open_receiver();
    pigeonhole_sender *other = NULL;
    char long_name[98] = "";
    memset(long_name, 'x', 97);
    FAILS(BAD_ARGUMENT, "from 0 to 16777215, not 16777216", send_pattern(sender, PIGEONHOLE_MAX_TAG + 1, 0));
    FAILS(BAD_ARGUMENT, "slot_bytes of 8192 or more", send_pattern(sender, 0, 1025));
    FAILS(BAD_ARGUMENT, "split it", pigeonhole_try_send(sender, 0, "", SIZE_MAX));
    FAILS(BAD_ARGUMENT, "source is null", pigeonhole_try_send(sender, 0, NULL, 1));
    FAILS(BAD_ARGUMENT, "sender is NULL", pigeonhole_try_send(NULL, 0, "", 0));
    FAILS(BAD_ARGUMENT, "position", pigeonhole_is_handled(sender, 64));
    FAILS(BAD_ARGUMENT, "handler is NULL", pigeonhole_receiver_poll(receiver, NULL, NULL, 1));
    FAILS(BAD_ARGUMENT, "0 or more, not -1", pigeonhole_receiver_poll(receiver, note, NULL, -1));
    FAILS(BAD_ARGUMENT, "name is empty", pigeonhole_sender_open(mailbox, "", &other));
    FAILS(BAD_ARGUMENT, "the limit is 96", pigeonhole_sender_open(mailbox, long_name, &other));
    FAILS(BAD_ARGUMENT, "not UTF-8 at byte 1", pigeonhole_sender_open(mailbox, "a\xED\xA0\x80", &other));
    FAILS(NAME_TAKEN, "already named 'a'", pigeonhole_sender_open(mailbox, "a", &other));
    EQUAL(64, pigeonhole_try_send(sender, 0, NULL, 0));
    TEXT("TIMED_OUT", pigeonhole_code_name(PIGEONHOLE_TIMED_OUT));
    TEXT("UNKNOWN", pigeonhole_code_name(INT64_MIN));
    pigeonhole_sender_close(sender);
    pigeonhole_receiver_close(receiver);
    pigeonhole_mailbox_close(mailbox);
}

TEST(a_slot_with_unread_messages_is_kept_for_its_name)
{
    pigeonhole_mailbox *mailbox = open_box();
    pigeonhole_sender *first = open_sender("a");
    pigeonhole_sender *second = open_sender("b");
    send_pattern(second, 1, 0);
    pigeonhole_sender_close(second);
    FAILS(NO_FREE_SLOT, "all 2 slots", pigeonhole_sender_open(mailbox, "c", &second));
    pigeonhole_sender_close(first);
    second = open_sender("b");
    EQUAL(1, pigeonhole_sender_slot(second));
    send_pattern(second, 2, 0);
    pigeonhole_receiver *receiver = open_receiver();
    TEXT("b@64:1/0 b@128:2/0", received(receiver));
    pigeonhole_sender_close(second);
    first = open_sender("c");
    second = open_sender("d");
    send_pattern(second, 3, 0);
    TEXT("d@192:3/0", received(receiver));
    pigeonhole_sender_close(first);
    pigeonhole_sender_close(second);
    pigeonhole_receiver_close(receiver);
    pigeonhole_mailbox_close(mailbox);
}

TEST(a_failed_message_comes_again_until_it_is_skipped)
{
    pigeonhole_sender *sender = open_sender(NULL);
    pigeonhole_receiver *receiver = open_receiver();
    send_pattern(sender, 1, 0);
    send_pattern(sender, 2, 0);
    struct inbox inbox = {.verdict = PIGEONHOLE_DEFER};
    EQUAL(0, pigeonhole_receiver_receive(receiver, note, &inbox, ALL, PIGEONHOLE_FOREVER));
    inbox.verdict = -7;
    FAILS(HANDLER_FAILED, "returned -7", pigeonhole_receiver_poll(receiver, note, &inbox, ALL));
    FAILS(HANDLER_FAILED, "returned -7", pigeonhole_receiver_receive(receiver, note, &inbox, ALL, PATIENCE));
    TEXT("@64:1/0 @64:1/0 @64:1/0!", inbox.notes);
    EQUAL(1, pigeonhole_receiver_skip_failed(receiver));
    EQUAL(0, pigeonhole_receiver_skip_failed(receiver));
    TEXT("@128:2/0", received(receiver));
    pigeonhole_sender_close(sender);
    pigeonhole_receiver_close(receiver);
}

TEST(what_was_not_committed_is_repeated)
{
    pigeonhole_mailbox *mailbox = open_box();
    pigeonhole_sender *sender = open_sender(NULL);
    pigeonhole_receiver *receiver = NULL;
    OK(pigeonhole_receiver_open(mailbox, &(pigeonhole_receiver_options){.manual_commit = true}, &receiver));
    send_pattern(sender, 1, 0);
    TEXT("@64:1/0", received(receiver));
    FAILS(TIMED_OUT, "delivered but not committed", pigeonhole_await_handled(sender, 64, 0));
    OK(pigeonhole_receiver_commit(receiver));
    send_pattern(sender, 2, 0);
    TEXT("@128:2/0", received(receiver));
    send_pattern(sender, 3, 0);
    pigeonhole_receiver_close(receiver);
    receiver = open_receiver();
    TEXT("@128:2/0! @192:3/0", received(receiver));
    EQUAL(3, peek("box/slots", MESSAGES));
    pigeonhole_sender_close(sender);
    pigeonhole_receiver_close(receiver);
    pigeonhole_mailbox_close(mailbox);
}

TEST(senders_take_turns)
{
    pigeonhole_sender *senders[] = {open_sender("a"), open_sender("b")};
    pigeonhole_receiver *receiver = open_receiver();
    struct inbox inbox = {0};
    for (int i = 0; i < 4; i++) {
        send_pattern(senders[i / 2], 0, 0);
    }
    for (int i = 0; i < 4; i++) {
        EQUAL(1, pigeonhole_receiver_poll(receiver, note, &inbox, 1));
    }
    TEXT("a@64:0/0 b@64:0/0 a@128:0/0 b@128:0/0", inbox.notes);
    pigeonhole_sender_close(senders[0]);
    pigeonhole_sender_close(senders[1]);
    pigeonhole_receiver_close(receiver);
}

static int poll_again(void *receiver, const pigeonhole_message *message)
{
    (void)message;
    FAILS(BAD_STATE, "inside its handler", pigeonhole_receiver_poll(receiver, poll_again, receiver, 1));
    return PIGEONHOLE_HANDLED;
}

TEST(a_handler_cannot_poll)
{
    pigeonhole_sender *sender = open_sender(NULL);
    pigeonhole_receiver *receiver = open_receiver();
    send_pattern(sender, 0, 0);
    EQUAL(1, pigeonhole_receiver_poll(receiver, poll_again, receiver, 1));
    pigeonhole_sender_close(sender);
    pigeonhole_receiver_close(receiver);
}

TEST(a_quiet_bit_is_lowered_and_a_missing_one_is_made_up_for)
{
    pigeonhole_sender *sender = open_sender(NULL);
    pigeonhole_receiver *receiver = open_receiver();
    for (int i = 0; i < 3 << 16; i++) {
        EQUAL(0, pigeonhole_receiver_poll(receiver, note, NULL, 1));
    }
    EQUAL(0, peek("box/slots", FLAG));
    send_pattern(sender, 0, 0);
    poke("box/slots", FLAG, 0);
    struct inbox inbox = {0};
    for (int i = 0; i < 32; i++) {
        OK(pigeonhole_receiver_poll(receiver, note, &inbox, 1));
    }
    EQUAL(1, inbox.count);
    pigeonhole_sender_close(sender);
    pigeonhole_receiver_close(receiver);
}

TEST(garbage_takes_only_its_own_slot_out_of_service)
{
    pigeonhole_sender *broken = open_sender("a");
    pigeonhole_sender *sound = open_sender("b");
    pigeonhole_receiver *receiver = open_receiver();
    send_pattern(broken, 0, 0);
    send_pattern(sound, 0, 0);
    poke("box/slots", FIRST_SLOT + SMALL - 8, UINT64_C(0x01000000FFFFFFF0));
    TEXT("b@64:0/0", received(receiver));
    FAILS(DAMAGED, "out of service", send_pattern(broken, 0, 0));
    pigeonhole_sender_close(broken);
    pigeonhole_sender_close(sound);
    pigeonhole_receiver_close(receiver);
}

TEST(retained_memory_outlives_every_handle_and_reaches_no_file)
{
    pigeonhole_sender *sender = open_sender(NULL);
    pigeonhole_claim claim;
    OK(pigeonhole_sender_try_claim(sender, 0, 56, &claim));
    pigeonhole_memory_retain(claim.memory);
    pigeonhole_sender_close(sender);
    memset(claim.data, 0xFF, 56);
    EQUAL(0, peek("box/slots", FIRST_SLOT + SMALL - 64));
    EQUAL(1, pigeonhole_mailbox_delete("box"));
    memset(claim.data, 0xEE, 56);
    FAILS(BAD_STATE, "has ended", pigeonhole_commit(&claim, 0));
    pigeonhole_memory_release(claim.memory);
}
