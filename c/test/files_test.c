#include "inbox.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static pigeonhole_mailbox *mailbox;

static mode_t mode_of(const char *path)
{
    struct stat found;
    CHECK(stat(path, &found) == 0);
    return found.st_mode & ACCESSPERMS;
}

static void leave_a_message(void)
{
    pigeonhole_sender *sender = open_sender("a");
    OK(send_pattern(sender, 1, 8));
    pigeonhole_sender_close(sender);
}

static void expect_messages(const char *notes)
{
    pigeonhole_receiver *receiver = open_receiver();
    TEXT(notes, received(receiver));
    pigeonhole_receiver_close(receiver);
}

TEST(what_must_exist_is_not_created)
{
    pigeonhole_mailbox_options existing = {.must_exist = true};
    FAILS(NOT_FOUND, "there is no mailbox at", pigeonhole_mailbox_open("box", &existing, &mailbox));
    CHECK(!exists("box") && mkdir("box", 0700) == 0);
    FAILS(NOT_FOUND, "there is no mailbox at", pigeonhole_mailbox_open("box", &existing, &mailbox));
    CHECK(!exists("box/locks"));
    leave_a_message();
    OK(pigeonhole_mailbox_open("box", &existing, &mailbox));
    pigeonhole_mailbox_close(mailbox);
}

TEST(names_and_options_are_checked)
{
    char path[4096];
    FAILS(BAD_ARGUMENT, "cannot name a mailbox", pigeonhole_mailbox_open("..", NULL, &mailbox));
    FAILS(BAD_ARGUMENT, "has a slash", pigeonhole_path_of("a/b", path, sizeof path));
    FAILS(BAD_ARGUMENT, "too few", pigeonhole_path_of("box", path, 4));
    FAILS(BAD_ARGUMENT, "from 1 to 1024, not 1025",
          pigeonhole_mailbox_open("box", &(pigeonhole_mailbox_options){.senders = 1025}, &mailbox));
    FAILS(BAD_ARGUMENT, "power of two",
          pigeonhole_mailbox_open("box", &(pigeonhole_mailbox_options){.slot_bytes = 5000}, &mailbox));
    FAILS(BAD_ARGUMENT, "reserved",
          pigeonhole_mailbox_open("box", &(pigeonhole_mailbox_options){.reserved[3] = 1}, &mailbox));
    FAILS(BAD_ARGUMENT, "no Unix group",
          pigeonhole_mailbox_open("box", &(pigeonhole_mailbox_options){.unix_group = "no such"}, &mailbox));
    CHECK(!exists("box"));
    leave_a_message();
    FAILS(OPTIONS_DIFFER, "exists with 2 slots of 4096 bytes; the options say 3 slots",
          pigeonhole_mailbox_open("box", &(pigeonhole_mailbox_options){.senders = 3}, &mailbox));
    OK(pigeonhole_mailbox_open("box", NULL, &mailbox));
    OK(pigeonhole_path_of("box", path, sizeof path));
    TEXT(path, pigeonhole_mailbox_path(mailbox));
    EQUAL(peek("box/slots", 40), pigeonhole_mailbox_id(mailbox));
    EQUAL(0700, mode_of("box"));
    EQUAL(0600, mode_of("box/slots"));
    pigeonhole_mailbox_close(mailbox);
}

TEST(a_group_gets_every_file_and_new_parent)
{
    char group[16];
    (void)snprintf(group, sizeof group, "%u", getegid());
    pigeonhole_mailbox_options options = {.unix_group = group};
    pigeonhole_receiver *receiver = NULL;
    OK(pigeonhole_mailbox_open("team/box", &options, &mailbox));
    OK(pigeonhole_receiver_open(mailbox, NULL, &receiver));
    OK(pigeonhole_receiver_fd(receiver));
    EQUAL(0770, mode_of("team"));
    EQUAL(0770, mode_of("team/box"));
    EQUAL(0660, mode_of("team/box/slots"));
    EQUAL(0660, mode_of("team/box/locks"));
    EQUAL(0660, mode_of("team/box/bell"));
    pigeonhole_receiver_close(receiver);
    pigeonhole_mailbox_close(mailbox);
    leave_a_message();
    FAILS(OPTIONS_DIFFER, "not shared with that group", pigeonhole_mailbox_open("box", &options, &mailbox));
}

TEST(what_is_foreign_newer_or_truncated_is_refused_and_left)
{
    CHECK(mkdir("home", 0700) == 0);
    poke("home/thesis", 0, 1);
    FAILS(BAD_FILE, "it holds 'thesis'", pigeonhole_mailbox_open("home", NULL, &mailbox));
    FAILS(BAD_FILE, "it holds 'thesis'", pigeonhole_mailbox_delete("home"));
    CHECK(rename("home/thesis", "home/slots") == 0);
    FAILS(BAD_FILE, "not a mailbox's file", pigeonhole_mailbox_open("home", NULL, &mailbox));
    FAILS(BAD_FILE, "not a mailbox's file", pigeonhole_mailbox_delete("home"));
    CHECK(exists("home/slots") && !exists("home/locks"));

    pigeonhole_topic_close(open_news());
    FAILS(BAD_FILE, "is a topic, not a mailbox", pigeonhole_mailbox_open("news", NULL, &mailbox));

    leave_a_message();
    poke("box/slots", 24, 2);
    FAILS(BAD_FILE, "use a newer Pigeonhole", pigeonhole_mailbox_open("box", NULL, &mailbox));
    poke("box/slots", 24, 0);
    CHECK(truncate("box/slots", 5000) == 0);
    FAILS(BAD_FILE, "is truncated: it has 5000 of 20480 bytes", pigeonhole_mailbox_open("box", NULL, &mailbox));
    poke("box/slots", 16, 77);
    FAILS(BAD_FILE, "damaged header", pigeonhole_mailbox_open("box", NULL, &mailbox));
    EQUAL(1, pigeonhole_mailbox_delete("box"));
}

TEST(only_what_nobody_has_open_is_deleted)
{
    pigeonhole_sender *sender = open_sender(NULL);
    FAILS(BUSY, "is in use", pigeonhole_mailbox_delete("box"));
    pigeonhole_sender_close(sender);
    poke("box/slots.draft-1", 0, 0);
    poke("box/slots.kept-1", 0, 0);
    EQUAL(1, pigeonhole_mailbox_delete("box"));
    CHECK(!exists("box"));
    EQUAL(0, pigeonhole_mailbox_delete("box"));
    pigeonhole_topic_close(open_news());
    pigeonhole_service_close(open_calls());
    EQUAL(1, pigeonhole_topic_delete("news"));
    EQUAL(1, pigeonhole_service_delete("calls"));
}

TEST(once_one_peer_finds_the_directory_gone_all_stop)
{
    pigeonhole_sender *sender = open_sender("a");
    pigeonhole_receiver *receiver = open_receiver();
    pigeonhole_publisher *publisher = open_publisher();
    pigeonhole_subscriber *subscriber = open_subscriber(PIGEONHOLE_LOSSY, NULL);
    OK(send_pattern(sender, 1, 8));
    CHECK(rename("box", "moved") == 0 && rename("news", "old") == 0);
    FAILS(EVICTED, "open it again", pigeonhole_has_receiver(sender));
    FAILS(EVICTED, "open it again", send_pattern(sender, 0, 0));
    FAILS(EVICTED, "open it again", pigeonhole_receiver_poll(receiver, note, NULL, 1));
    FAILS(EVICTED, "open it again", pigeonhole_subscriber_receive(subscriber, note, NULL, 1, PATIENCE));
    FAILS(EVICTED, "open it again", publish_pattern(publisher, 0, 0));
    pigeonhole_sender_close(sender);
    pigeonhole_receiver_close(receiver);
    pigeonhole_publisher_close(publisher);
    pigeonhole_subscriber_close(subscriber);
    CHECK(rename("moved", "box") == 0);
    expect_messages("a@64:1/8");
}

TEST(a_replaced_locks_file_is_refused)
{
    leave_a_message();
    CHECK(rename("box/locks", "old-locks") == 0);
    FAILS(BAD_FILE, "live peers cannot be seen", pigeonhole_mailbox_open("box", NULL, &mailbox));
}

TEST(another_boot_id_resets_only_a_mailbox_on_disk_and_keeps_its_file)
{
    leave_a_message();
    poke("box/slots", BOOT_ID, 1);
    expect_messages("a@64:1/8");
    if (move_to_disk()) {
        char kept[64];
        leave_a_message();
        poke("box/slots", BOOT_ID, 1);
        (void)snprintf(kept, sizeof kept, "box/slots.kept-%" PRIx64, peek("box/slots", 40));
        expect_messages("");
        EQUAL(64, peek(kept, FIRST_ENTRY + 128));
    }
}

static void race_to_create_and_delete(void)
{
    ready();
    for (int i = 0; i < 100; i++) {
        pigeonhole_mailbox *own = NULL;
        int opened = pigeonhole_mailbox_open("box", NULL, &own);
        CHECK(opened == 0 || opened == PIGEONHOLE_BUSY); /* a starved deleter may outlast the opener's patience */
        pigeonhole_mailbox_close(own);
        int deleted = pigeonhole_mailbox_delete("box");
        CHECK(deleted >= 0 || deleted == PIGEONHOLE_BUSY);
    }
}

TEST(creators_and_deleters_may_race)
{
    pid_t children[] = {spawn(race_to_create_and_delete), spawn(race_to_create_and_delete),
                        spawn(race_to_create_and_delete)};
    for (int i = 0; i < 3; i++) {
        join_child(children[i]);
    }
}

TEST(a_shortage_of_descriptors_or_space_fails_cleanly)
{
    struct rlimit usual;
    pigeonhole_receiver *receiver = open_receiver();
    CHECK(getrlimit(RLIMIT_NOFILE, &usual) == 0);
    int opened = PIGEONHOLE_SYSTEM;
    for (rlim_t limit = 3; opened != 0; limit++) {
        CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit, usual.rlim_max}) == 0);
        int handled = pigeonhole_receiver_receive(receiver, note, NULL, 1, PIGEONHOLE_MILLISECOND);
        opened = pigeonhole_mailbox_open("other", NULL, &mailbox);
        int cause = errno;
        CHECK(setrlimit(RLIMIT_NOFILE, &usual) == 0);
        CHECK(handled == 0 && (opened == 0 || (opened == PIGEONHOLE_SYSTEM && cause == EMFILE)));
    }
    pigeonhole_mailbox_close(mailbox);
    pigeonhole_receiver_close(receiver);

    CHECK(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && getrlimit(RLIMIT_FSIZE, &usual) == 0);
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){SMALL, usual.rlim_max}) == 0);
    opened = pigeonhole_mailbox_open("large", NULL, &mailbox);
    CHECK(setrlimit(RLIMIT_FSIZE, &usual) == 0);
    FAILS(SYSTEM, "File too large", opened);
    EQUAL(1, pigeonhole_mailbox_delete("large"));
}

TEST(locks_and_epochs_lie_where_the_format_says)
{
    const off_t alive = (INT64_C(1) << 56) + (INT64_C(1) << 40) + 1;
    const off_t name = (INT64_C(1) << 60) + INT64_C(0xAF63DC4C8601EC8); /* from the hash of "a" */
    pigeonhole_sender *sender = open_sender("a");
    pigeonhole_receiver *receiver = open_receiver();
    CHECK(is_locked("box/locks", 1) && is_locked("box/locks", 2) && !is_locked("box/locks", 3));
    CHECK(is_locked("box/locks", alive) && is_locked("box/locks", name));
    EQUAL(1, peek("box/slots", 32)); /* the feature of counts, and then the epochs that count */
    EQUAL(1, peek("box/slots", FLAG + 32));
    EQUAL(1, peek("box/slots", FIRST_ENTRY + 144));
    pigeonhole_sender_close(sender);
    CHECK(is_locked("box/locks", 1) && !is_locked("box/locks", alive) && !is_locked("box/locks", name));
    pigeonhole_receiver_close(receiver);
}
