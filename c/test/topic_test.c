#include "inbox.h"

enum { RING = 4096, REFUSALS = 1408, FIRST_SEAT = 2176 };

TEST(every_delivery_gets_every_size_while_it_keeps_up)
{
    pigeonhole_publisher *publisher = open_publisher();
    pigeonhole_subscriber *subscribers[] = {open_subscriber(PIGEONHOLE_LOSSY, NULL),
                                            open_subscriber(PIGEONHOLE_LOSSLESS, NULL),
                                            open_subscriber(PIGEONHOLE_LATEST, NULL)};
    for (uint32_t size = 0; size <= 1000; size++) {
        EQUAL(size + 1, publish_pattern(publisher, size % 4, size));
        for (int i = 0; i < 3; i++) {
            struct inbox inbox = {0};
            EQUAL(1, pigeonhole_subscriber_poll(subscribers[i], note, &inbox, ALL));
            EQUAL(size + 1, inbox.last_position);
            EQUAL(size % 4, inbox.last_tag);
        }
    }
    FAILS(BAD_ARGUMENT, "tags from 0 to 3", publish_pattern(publisher, 4, 0));
    FAILS(BAD_ARGUMENT, "which its latest table sets", publish_pattern(publisher, 0, 1001));
    EQUAL(1001, peek("news/ring", FIRST_SEAT + 152));
    for (int i = 0; i < 3; i++) {
        EQUAL(0, pigeonhole_subscriber_missed(subscribers[i]));
        pigeonhole_subscriber_close(subscribers[i]);
    }
    pigeonhole_publisher_close(publisher);
}

TEST(slow_subscribers_count_exactly_what_they_miss)
{
    pigeonhole_publisher *publisher = open_publisher();
    pigeonhole_subscriber *lossy = open_subscriber(PIGEONHOLE_LOSSY, NULL);
    pigeonhole_subscriber *latest = open_subscriber(PIGEONHOLE_LATEST, NULL);
    TEXT("", read_by(latest));
    for (uint32_t i = 0; i < 2000; i++) {
        OK(publish_pattern(publisher, i == 0 ? 2 : i % 2, 100));
    }
    struct inbox inbox = {0};
    OK(pigeonhole_subscriber_poll(lossy, note, &inbox, ALL));
    EQUAL(2000, inbox.last_position);
    CHECK(inbox.count > 20 && inbox.count < 32);
    EQUAL(2000 - inbox.count, pigeonhole_subscriber_missed(lossy));
    TEXT("@1999:0/100 @2000:1/100 @1:2/100", read_by(latest));
    EQUAL(1997, pigeonhole_subscriber_missed(latest));
    pigeonhole_subscriber_close(lossy);
    pigeonhole_subscriber_close(latest);
    pigeonhole_publisher_close(publisher);
}

TEST(a_named_cursor_holds_the_publisher_until_it_is_removed)
{
    pigeonhole_topic *topic = open_news();
    pigeonhole_publisher *publisher = open_publisher();
    pigeonhole_subscriber *subscriber = open_subscriber(PIGEONHOLE_LOSSLESS, "audit");
    for (int i = 0; i < 3; i++) {
        OK(publish_pattern(publisher, 0, 1000));
    }
    EQUAL(PIGEONHOLE_FULL, publish_pattern(publisher, 0, 1000));
    FAILS(TIMED_OUT, "3 messages behind; it is alive", pigeonhole_publish(publisher, 0, pattern(1000), 1000, 0));
    EQUAL(2, peek("news/ring", REFUSALS));
    FAILS(NAME_TAKEN, "audit", pigeonhole_topic_remove_cursor(topic, "audit"));
    FAILS(HANDLER_FAILED, "message 1",
          pigeonhole_subscriber_poll(subscriber, note, &(struct inbox){.verdict = -1}, ALL));
    pigeonhole_subscriber_close(subscriber);
    FAILS(TIMED_OUT, "'audit' in seat 0", pigeonhole_publish(publisher, 0, pattern(1000), 1000, 0));
    FAILS(NAME_TAKEN, "subscribe losslessly",
          pigeonhole_subscriber_open(topic, &(pigeonhole_subscriber_options){.name = "audit"}, &subscriber));

    subscriber = open_subscriber(PIGEONHOLE_LOSSLESS, "audit");
    TEXT("@1:0/1000! @2:0/1000 @3:0/1000", read_by(subscriber));
    pigeonhole_subscriber_close(subscriber);
    AWAIT(publish_pattern(publisher, 0, 1000) == PIGEONHOLE_FULL);
    EQUAL(1, pigeonhole_topic_remove_cursor(topic, "audit"));
    EQUAL(0, pigeonhole_topic_remove_cursor(topic, "audit"));
    EQUAL(7, publish_pattern(publisher, 0, 1000));
    pigeonhole_publisher_close(publisher);
    pigeonhole_topic_close(topic);
}

TEST(claims_starts_and_skips)
{
    pigeonhole_topic *topic = open_news();
    pigeonhole_publisher *publisher = open_publisher();
    pigeonhole_claim claim;
    OK(pigeonhole_publisher_try_claim(publisher, 1, 500, &claim));
    memset(claim.data, 0xFF, claim.capacity);
    pigeonhole_abort(&claim);
    EQUAL(1, publish_pattern(publisher, 0, 0));
    pigeonhole_subscriber *next = open_subscriber(PIGEONHOLE_LOSSY, NULL);
    OK(pigeonhole_publisher_claim(publisher, 2, 500, 0, &claim));
    memset(claim.data, 0xFF, claim.capacity);
    memcpy(claim.data, pattern(70), 70);
    EQUAL(2, pigeonhole_commit(&claim, 70));
    TEXT("@2:2/70", read_by(next));

    pigeonhole_subscriber *oldest = NULL;
    OK(pigeonhole_subscriber_open(topic, &(pigeonhole_subscriber_options){.start = PIGEONHOLE_OLDEST}, &oldest));
    EQUAL(0, pigeonhole_subscriber_receive(oldest, note, &(struct inbox){.verdict = PIGEONHOLE_DEFER}, 1,
                                           PIGEONHOLE_FOREVER));
    EQUAL(0, pigeonhole_subscriber_skip_failed(oldest));
    FAILS(HANDLER_FAILED, "message 1", pigeonhole_subscriber_poll(oldest, note, &(struct inbox){.verdict = -1}, ALL));
    EQUAL(1, pigeonhole_subscriber_skip_failed(oldest));
    TEXT("@2:2/70", read_by(oldest));

    pigeonhole_subscriber *latest = open_subscriber(PIGEONHOLE_LATEST, NULL);
    TEXT("@1:0/0 @2:2/70", read_by(latest));
    FAILS(NO_FREE_SLOT, "no free seat", pigeonhole_subscriber_open(topic, NULL, &(pigeonhole_subscriber *){NULL}));
    EQUAL(1, pigeonhole_has_publisher(latest));
    pigeonhole_publisher_close(publisher);
    EQUAL(0, pigeonhole_has_publisher(latest));
    pigeonhole_subscriber_close(next);
    pigeonhole_subscriber_close(oldest);
    pigeonhole_subscriber_close(latest);
    pigeonhole_topic_close(topic);
}

TEST(latest_delivery_needs_a_table)
{
    pigeonhole_topic *topic = NULL;
    pigeonhole_subscriber *subscriber = NULL;
    FAILS(BAD_ARGUMENT, "latest table",
          pigeonhole_topic_open("plain", &(pigeonhole_topic_options){.latest_tags = 1}, &topic));
    OK(pigeonhole_topic_open("plain", NULL, &topic));
    EQUAL(1 << 20, pigeonhole_topic_sizes(topic).ring_bytes);
    FAILS(OPTIONS_DIFFER, "no latest table",
          pigeonhole_subscriber_open(topic, &(pigeonhole_subscriber_options){.delivery = PIGEONHOLE_LATEST},
                                     &subscriber));
    pigeonhole_topic_close(topic);
}

TEST(an_impossible_frame_is_reported_by_both_ends)
{
    pigeonhole_topic *topic = open_news();
    pigeonhole_subscriber *subscriber = open_subscriber(PIGEONHOLE_LOSSY, NULL);
    poke("news/ring", RING + SMALL - 8, UINT64_C(0x0100000000000400));
    FAILS(DAMAGED, "delete it to start afresh", pigeonhole_subscriber_poll(subscriber, note, NULL, 1));
    FAILS(DAMAGED, "cannot be right", pigeonhole_publisher_open(topic, 0, &(pigeonhole_publisher *){NULL}));
    pigeonhole_subscriber_close(subscriber);
    pigeonhole_topic_close(topic);
}
