/* The files that format version 1 wrote, with the same expectations as the Java tests have of them. */
#include "inbox.h"

#include <stdio.h>
#include <sys/stat.h>

static void copy_golden(const char *kind, const char *file)
{
    char from[4096];
    char to[64];
    (void)snprintf(from, sizeof from, GOLDEN "/%s/%s", kind, file);
    (void)snprintf(to, sizeof to, "golden/%s", file);
    CHECK(mkdir("golden", 0700) == 0);
    copy_file(from, to);
    poke(to, FILE_INODE, 0); /* a copy must not chance upon its original's inode number */
}

TEST(the_golden_mailbox_opens_whole)
{
    copy_golden("mailbox", "slots");
    pigeonhole_mailbox *mailbox = NULL;
    pigeonhole_sender *named = NULL;
    pigeonhole_sender *unnamed = NULL;
    pigeonhole_receiver *receiver = NULL;
    OK(pigeonhole_mailbox_open("golden", NULL, &mailbox));
    EQUAL(3, pigeonhole_mailbox_sizes(mailbox).senders);
    EQUAL(4096, pigeonhole_mailbox_sizes(mailbox).slot_bytes);
    OK(pigeonhole_sender_open(mailbox, "gâteway", &named));
    send_pattern(named, 7, 9);
    OK(pigeonhole_receiver_open(mailbox, NULL, &receiver));
    TEXT("gâteway@3328:1/0! gâteway@3392:16777215/56 gâteway@5184:3/1024 gâteway@5824:4/57 gâteway@5888:7/9 @128:5/100",
         received(receiver));
    OK(pigeonhole_sender_open(mailbox, NULL, &unnamed)); /* the slot whose sender died in a claim */
    send_pattern(unnamed, 8, 0);
    TEXT("@192:8/0", received(receiver));
    OK(send_pattern(unnamed, 9, 0));
    pigeonhole_sender_close(named);
    pigeonhole_sender_close(unnamed);
    pigeonhole_receiver_close(receiver);
    pigeonhole_mailbox_close(mailbox);
}

static int reply_with_57_bytes(void *inbox, const pigeonhole_message *request, pigeonhole_claim *reply)
{
    note(inbox, request);
    memcpy(reply->data, pattern(57), 57);
    return (int)pigeonhole_commit(reply, 57);
}

TEST(the_golden_service_is_answered_in_the_same_format)
{
    copy_golden("service", "cells");
    pigeonhole_service *service = NULL;
    pigeonhole_responder *responder = NULL;
    pigeonhole_caller *caller = NULL;
    struct inbox inbox = {0};
    OK(pigeonhole_service_open("golden", &(pigeonhole_service_options){.callers = 4, .max_message_bytes = 300},
                               &service));
    OK(pigeonhole_responder_open(service, 0, &responder));
    EQUAL(1, pigeonhole_responder_poll(responder, reply_with_57_bytes, &inbox, ALL));
    TEXT("@2:7/100", inbox.notes);
    EQUAL(0x2300000700000039, peek("golden/cells", 3 * 4096 - 8));
    EQUAL(0x6A635C554E474039, peek("golden/cells", 3 * 4096 - 128));
    EQUAL(0x15FFFFFF00000000, peek("golden/cells", 4 * 4096 - 8));
    EQUAL(0x1200000300000005, peek("golden/cells", 5 * 4096 - 8));
    OK(pigeonhole_caller_open(service, &caller));
    OK(pigeonhole_start_call(caller, 9, pattern(2), 2));
    EQUAL(0x3100000900000002, peek("golden/cells", 3 * 4096 - 8));
    pigeonhole_caller_close(caller);
    pigeonhole_responder_close(responder);
    pigeonhole_service_close(service);
}

static const char *read_once(pigeonhole_topic *topic, const pigeonhole_subscriber_options *options)
{
    pigeonhole_subscriber *subscriber = NULL;
    OK(pigeonhole_subscriber_open(topic, options, &subscriber));
    const char *notes = read_by(subscriber);
    pigeonhole_subscriber_close(subscriber);
    return notes;
}

TEST(the_golden_topic_opens_whole)
{
    copy_golden("topic", "ring");
    pigeonhole_topic *topic = NULL;
    pigeonhole_publisher *publisher = NULL;
    pigeonhole_topic_options sizes = {.subscribers = 2, .ring_bytes = 4096, .latest_tags = 3, .latest_bytes = 500};
    OK(pigeonhole_topic_open("golden", &sizes, &topic));
    TEXT("@10:1/0! @11:1/500 @12:2/57",
         read_once(topic, &(pigeonhole_subscriber_options){.delivery = PIGEONHOLE_LOSSLESS, .name = "äudit"}));
    TEXT("@9:0/400 @11:1/500 @12:2/57",
         read_once(topic, &(pigeonhole_subscriber_options){.delivery = PIGEONHOLE_LATEST}));
    OK(pigeonhole_publisher_open(topic, 0, &publisher));
    EQUAL(13, publish_pattern(publisher, 0, 0));
    const char *kept =
        read_once(topic, &(pigeonhole_subscriber_options){.delivery = PIGEONHOLE_LOSSLESS, .start = PIGEONHOLE_OLDEST});
    CHECK(strstr(kept, "@9:") != NULL);
    TEXT("@9:0/400 @10:1/0 @11:1/500 @12:2/57 @13:0/0", strstr(kept, "@9:"));
    pigeonhole_publisher_close(publisher);
    pigeonhole_topic_close(topic);
}
