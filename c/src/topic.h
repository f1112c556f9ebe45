/* Where the parts of a topic lie, and how a subscriber gets its seat. */
#pragma once

#include "end.h"
#include "protocol/latest.h"

struct pigeonhole_topic {
    struct directory directory;
};

struct topic_memory ph_topic_memory(const struct directory *directory);
struct latest_table ph_latest_table(const struct directory *directory);

COLD int ph_topic_damaged(const struct directory *directory, const char *part);

struct seating {
    uint32_t index;
    uint64_t tenancy; /* 0 until one is published */
    struct place start;
};

/** "Subscribe" in docs/topic-format.md, once the name is locked. After a failure, vacate any seat. */
int ph_take_seat(pigeonhole_memory *end, uint32_t kind, pigeonhole_start start, const char *name,
                 struct seating *seating);
