#include "inbox.h"

#include <inttypes.h>
#include <stdio.h>

const void *pattern(size_t size)
{
    static _Thread_local uint8_t bytes[2 * SMALL];
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)(size + 7 * i);
    }
    return bytes;
}

bool has_pattern(const pigeonhole_message *message)
{
    return (uintptr_t)message->data % 64 == 0 && memcmp(message->data, pattern(message->size), message->size) == 0;
}

int note(void *inbox, const pigeonhole_message *message)
{
    struct inbox *to = inbox;
    size_t used = strlen(to->notes);
    CHECK(has_pattern(message));
    (void)snprintf(to->notes + used, sizeof to->notes - used, "%s%s@%" PRId64 ":%u/%zu%s", used > 0 ? " " : "",
                   message->sender_name, message->position, message->tag, message->size,
                   message->may_be_repeat ? "!" : "");
    to->count++;
    to->last_position = message->position;
    to->last_tag = message->tag;
    return to->verdict;
}

const char *received(pigeonhole_receiver *receiver)
{
    static struct inbox inbox;
    inbox = (struct inbox){0};
    int handled = pigeonhole_receiver_poll(receiver, note, &inbox, ALL);
    EQUAL(inbox.count, handled);
    return inbox.notes;
}

const char *read_by(pigeonhole_subscriber *subscriber)
{
    static struct inbox inbox;
    inbox = (struct inbox){0};
    int handled = pigeonhole_subscriber_poll(subscriber, note, &inbox, ALL);
    EQUAL(inbox.count, handled);
    return inbox.notes;
}

int reply_by_tag(void *inbox, const pigeonhole_message *request, pigeonhole_claim *reply)
{
    note(inbox, request);
    memcpy(reply->data, pattern(request->tag), request->tag);
    return (int)OK(pigeonhole_commit(reply, request->tag));
}

pigeonhole_mailbox *open_box(void)
{
    pigeonhole_mailbox *mailbox = NULL;
    OK(pigeonhole_mailbox_open("./box", &(pigeonhole_mailbox_options){.senders = 2, .slot_bytes = SMALL}, &mailbox));
    return mailbox;
}

pigeonhole_service *open_calls(void)
{
    pigeonhole_service *service = NULL;
    OK(pigeonhole_service_open("./calls", &(pigeonhole_service_options){.callers = 2, .max_message_bytes = 1000},
                               &service));
    return service;
}

pigeonhole_topic *open_news(void)
{
    pigeonhole_topic *topic = NULL;
    pigeonhole_topic_options options = {.subscribers = 3, .ring_bytes = SMALL, .latest_tags = 4, .latest_bytes = 1000};
    OK(pigeonhole_topic_open("./news", &options, &topic));
    return topic;
}

pigeonhole_sender *open_sender(const char *name)
{
    pigeonhole_mailbox *mailbox = open_box();
    pigeonhole_sender *sender = NULL;
    OK(pigeonhole_sender_open(mailbox, name, &sender));
    pigeonhole_mailbox_close(mailbox);
    return sender;
}

pigeonhole_receiver *open_receiver(void)
{
    pigeonhole_mailbox *mailbox = open_box();
    pigeonhole_receiver *receiver = NULL;
    OK(pigeonhole_receiver_open(mailbox, NULL, &receiver));
    pigeonhole_mailbox_close(mailbox);
    return receiver;
}

pigeonhole_caller *open_caller(void)
{
    pigeonhole_service *service = open_calls();
    pigeonhole_caller *caller = NULL;
    OK(pigeonhole_caller_open(service, &caller));
    pigeonhole_service_close(service);
    return caller;
}

pigeonhole_responder *open_responder(void)
{
    pigeonhole_service *service = open_calls();
    pigeonhole_responder *responder = NULL;
    OK(pigeonhole_responder_open(service, 0, &responder));
    pigeonhole_service_close(service);
    return responder;
}

pigeonhole_publisher *open_publisher(void)
{
    pigeonhole_topic *topic = open_news();
    pigeonhole_publisher *publisher = NULL;
    OK(pigeonhole_publisher_open(topic, 0, &publisher));
    pigeonhole_topic_close(topic);
    return publisher;
}

pigeonhole_subscriber *open_subscriber(pigeonhole_delivery delivery, const char *name)
{
    pigeonhole_topic *topic = open_news();
    pigeonhole_subscriber *subscriber = NULL;
    OK(pigeonhole_subscriber_open(topic, &(pigeonhole_subscriber_options){.delivery = delivery, .name = name},
                                  &subscriber));
    pigeonhole_topic_close(topic);
    return subscriber;
}

int64_t send_pattern(pigeonhole_sender *sender, uint32_t tag, size_t size)
{
    return pigeonhole_try_send(sender, tag, pattern(size), size);
}

int64_t publish_pattern(pigeonhole_publisher *publisher, uint32_t tag, size_t size)
{
    return pigeonhole_try_publish(publisher, tag, pattern(size), size);
}
