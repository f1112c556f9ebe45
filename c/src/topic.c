#include "topic.h"

#include "sizes.h"

#include <stdio.h>

enum { DEFAULT_SUBSCRIBERS = 64, MAX_TABLE_BYTES = 1 << 29 };

static size_t seats_offset(struct sizes sizes)
{
    return TENANCIES_OFFSET + round_up(sizeof(word) * sizes.peers, UINT64_C(2) * LINE);
}

static size_t ring_offset(struct sizes sizes)
{
    return round_up(seats_offset(sizes) + sizeof(struct seat) * sizes.peers, PAGE);
}

static int check_latest(struct sizes sizes)
{
    TRY(check_range("the tags of a latest table", sizes.latest_tags, PIGEONHOLE_MAX_TAG + 1));
    TRY(check_range("the bytes of a latest table's messages, at most a quarter of the ring,", sizes.latest_bytes,
                    sizes.bytes / 4));
    if (latest_table_bytes(sizes.latest_tags, sizes.latest_bytes) > MAX_TABLE_BYTES) {
        return FAIL(PIGEONHOLE_BAD_ARGUMENT,
                    "a latest table of %u tags of %u bytes is above the limit of %d bytes in all", sizes.latest_tags,
                    sizes.latest_bytes, MAX_TABLE_BYTES);
    }
    return 0;
}

static int measure(struct geometry *geometry)
{
    struct sizes sizes = geometry->sizes;
    bool has_table = sizes.latest_tags != 0 || sizes.latest_bytes != 0;
    TRY(check_range("subscribers", sizes.peers, MAX_PEERS));
    TRY(check_ring_bytes("ring bytes", sizes.bytes));
    TRY(has_table ? check_latest(sizes) : 0);
    size_t table_bytes = has_table ? latest_table_bytes(sizes.latest_tags, sizes.latest_bytes) : 0;
    *geometry = (struct geometry){sizes, ring_offset(sizes) + sizes.bytes + table_bytes, 0};
    return 0;
}

static void describe(struct sizes sizes, char *text, size_t capacity)
{
    char table[64] = "no latest table";
    if (sizes.latest_tags != 0) {
        (void)snprintf(table, sizeof table, "a latest table of %u tags of %u bytes", sizes.latest_tags,
                       sizes.latest_bytes);
    }
    (void)snprintf(text, capacity, "%u seats, a ring of %u bytes and %s", sizes.peers, sizes.bytes, table);
}

struct topic_memory ph_topic_memory(const struct directory *directory)
{
    struct sizes sizes = directory->geometry.sizes;
    char *base = directory->mapping.base;
    return (struct topic_memory){
        .signals = (struct topic_signals *)(base + TOPIC_SIGNALS_OFFSET),
        .tenancies = (word *)(base + TENANCIES_OFFSET),
        .seats = (struct seat *)(base + seats_offset(sizes)),
        .ring = {(word *)(base + ring_offset(sizes)), sizes.bytes},
        .seat_count = sizes.peers,
        .max_size = sizes.latest_tags != 0 ? sizes.latest_bytes : sizes.bytes / 4,
        .chunk = lesser(MAX_TOPIC_CHUNK, sizes.bytes / 16),
    };
}

struct latest_table ph_latest_table(const struct directory *directory)
{
    struct sizes sizes = directory->geometry.sizes;
    word *words = (word *)(directory->mapping.base + ring_offset(sizes) + sizes.bytes);
    return (struct latest_table){sizes.latest_tags != 0 ? words : NULL, sizes.latest_tags, sizes.latest_bytes};
}

static bool is_spent(const struct directory *directory)
{
    (void)directory;
    return false; /* a named cursor may still need any message */
}

static void evict_peers(const struct directory *directory)
{
    struct topic_memory memory = ph_topic_memory(directory);
    fetch_add(&memory.signals->epoch, 1);
    for (word *at = memory.tenancies; at < memory.tenancies + memory.seat_count; at++) {
        uint64_t tenancy = load_acquire(at);
        while (seat_kind(tenancy) != SEAT_FREE && !compare_and_set(at, tenancy, tenancy | SEAT_EVICTED)) {
            tenancy = load_acquire(at);
        }
    }
}

const struct kind ph_topic_kind = {"topic", "ring", "PIGEONTP", measure, describe, NULL, is_spent, evict_peers};

int ph_topic_damaged(const struct directory *directory, const char *part)
{
    TRY(ph_check_current(directory));
    return FAIL(PIGEONHOLE_DAMAGED,
                "%s is damaged: %s cannot be right; close the topic in every process, and delete it to start afresh",
                directory->path, part);
}

int pigeonhole_topic_open(const char *where, const pigeonhole_topic_options *options, pigeonhole_topic **topic)
{
    REQUIRE(topic);
    pigeonhole_topic_options stated = options != NULL ? *options : (pigeonhole_topic_options){0};
    struct wanted wanted = {
        .stated = {stated.subscribers, stated.ring_bytes, stated.latest_tags, stated.latest_bytes},
        .defaults = {.peers = DEFAULT_SUBSCRIBERS,
                     .bytes = (uint32_t)greater(DEFAULT_RING_BYTES, ring_bytes_for(stated.latest_bytes))},
        .unix_group = stated.unix_group,
        .must_exist = stated.must_exist,
        .reserved = stated.reserved,
    };
    struct directory *directory = NULL;
    int result = ph_open(&ph_topic_kind, where, &wanted, sizeof **topic, &directory);
    if (directory != NULL) {
        ph_prefault(directory->mapping.base, directory->mapping.bytes);
    }
    *topic = (pigeonhole_topic *)directory;
    return result;
}

void pigeonhole_topic_close(pigeonhole_topic *topic)
{
    ph_directory_close((struct directory *)topic);
}

int pigeonhole_topic_delete(const char *where)
{
    return ph_delete(&ph_topic_kind, where);
}

const char *pigeonhole_topic_path(const pigeonhole_topic *topic)
{
    return topic->directory.path;
}

uint64_t pigeonhole_topic_id(const pigeonhole_topic *topic)
{
    return topic->directory.id;
}

pigeonhole_topic_options pigeonhole_topic_sizes(const pigeonhole_topic *topic)
{
    struct sizes sizes = topic->directory.geometry.sizes;
    return (pigeonhole_topic_options){.subscribers = sizes.peers,
                                      .ring_bytes = sizes.bytes,
                                      .latest_tags = sizes.latest_tags,
                                      .latest_bytes = sizes.latest_bytes};
}
