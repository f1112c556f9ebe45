/* What the suites share: small mailboxes, services and topics, patterned payloads, and a handler that takes notes. */
#pragma once

#include "harness.h"

enum { SMALL = 4096, ALL = 1 << 30 };

/* Offsets from the format pages, for two slots or cells of SMALL bytes. */
enum { BOOT_ID = 48, FILE_INODE = 64, FLAG = 1024, FIRST_ENTRY = 4096, FIRST_SLOT = 12288 };

/** Byte i of a payload of that size is size + 7 i, as in the golden files. Valid until the next call. */
const void *pattern(size_t size);
bool has_pattern(const pigeonhole_message *message);

struct inbox {
    int verdict; /* what the handler returns */
    int64_t count;
    int64_t last_position;
    uint32_t last_tag;
    char notes[1024];
};

/** Checks the pattern, and notes "name@position:tag/size", with "!" for a repeat. */
int note(void *inbox, const pigeonhole_message *message);

/** Polls once, and returns the notes, which are valid until the next call. */
const char *received(pigeonhole_receiver *receiver);
const char *read_by(pigeonhole_subscriber *subscriber);

/** Replies with the pattern of as many bytes as the tag says. */
int reply_by_tag(void *inbox, const pigeonhole_message *request, pigeonhole_claim *reply);

/* Each opens an end of "box", "calls" or "news", which it creates small. The end is the only handle that stays. */
pigeonhole_sender *open_sender(const char *name);
pigeonhole_receiver *open_receiver(void);
pigeonhole_caller *open_caller(void);
pigeonhole_responder *open_responder(void);
pigeonhole_publisher *open_publisher(void);
pigeonhole_subscriber *open_subscriber(pigeonhole_delivery delivery, const char *name);

pigeonhole_mailbox *open_box(void);
pigeonhole_service *open_calls(void);
pigeonhole_topic *open_news(void);

int64_t send_pattern(pigeonhole_sender *sender, uint32_t tag, size_t size);
int64_t publish_pattern(pigeonhole_publisher *publisher, uint32_t tag, size_t size);
