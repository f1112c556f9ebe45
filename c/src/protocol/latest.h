/* The latest table, from both sides. */
#pragma once

#include "ring_reader.h"

/* The parts of the table and of a copy, in words. */
enum { LATEST_HEAD = 0, LATEST_LOG = 16, LOG_ENTRIES = 1024, LATEST_COPIES = LATEST_LOG + LOG_ENTRIES };
enum { COPY_STAMP = 0, COPY_SIZE = 1, COPY_PAYLOAD = 8 };
enum { TAG_BITS = 24 };

struct latest_table {
    word *words; /* NULL if the topic has none */
    uint32_t tags;
    uint32_t max_size;
};

static inline uint64_t copy_words(uint64_t max_size)
{
    return COPY_PAYLOAD + round_up(max_size, LINE) / sizeof(uint64_t);
}

static inline uint64_t latest_table_bytes(uint64_t tags, uint64_t max_size)
{
    return (LATEST_COPIES + 2 * tags * copy_words(max_size)) * sizeof(uint64_t);
}

static inline word *copy_of(const struct latest_table *table, uint64_t tag, bool newer)
{
    word *first = &table->words[LATEST_COPIES + 2 * tag * copy_words(table->max_size)];
    word *second = first + copy_words(table->max_size);
    bool second_is_newer = load_acquire(&second[COPY_STAMP]) > load_acquire(&first[COPY_STAMP]);
    return second_is_newer == newer ? second : first;
}

static inline uint64_t latest_head(const struct latest_table *table)
{
    return load_acquire(&table->words[LATEST_HEAD]);
}

/** Overwrites the tag's older copy, so that a death in mid-write leaves the other whole. */
static inline void put_latest(const struct latest_table *table, uint64_t number, uint32_t tag, word *payload,
                              uint64_t size)
{
    word *copy = copy_of(table, tag, false);
    store_relaxed(&copy[COPY_STAMP], 0);
    fence_release(); /* [stamp] the publisher's fence */
    store_relaxed(&copy[COPY_SIZE], size);
    copy_payload(&copy[COPY_PAYLOAD], payload, size);
    store_release(&copy[COPY_STAMP], number); /* [stamp] release */
    store_relaxed(&table->words[LATEST_LOG + number % LOG_ENTRIES], number << TAG_BITS | tag);
    store_release(&table->words[LATEST_HEAD], number);
}

struct latest_reader {
    struct latest_table table;
    struct seat *seat;
    word *copy;
    uint64_t *seen; /* for each tag, the last number that was handled */
    uint64_t joined_at;
    uint64_t through; /* the log has been followed up to this number */
    uint32_t scanned; /* below `tags` while it loads every tag */
    uint64_t handled_since_joining;
    uint64_t missed;
};

static inline enum finding load_tag(struct latest_reader *reader, uint32_t tag, struct held *held)
{
    word *copy = copy_of(&reader->table, tag, true);
    uint64_t stamp = load_acquire(&copy[COPY_STAMP]); /* [stamp] acquire */
    if (stamp <= reader->seen[tag]) {
        return FOUND_NOTHING;
    }
    uint64_t size = load_relaxed(&copy[COPY_SIZE]);
    copy_payload(reader->copy, &copy[COPY_PAYLOAD], lesser(size, reader->table.max_size));
    fence_acquire(); /* [stamp] the subscriber's fence */
    if (load_relaxed(&copy[COPY_STAMP]) != stamp) {
        return FOUND_NOTHING; /* the log leads back to this tag */
    }
    held->payload = reader->copy;
    held->number = stamp;
    held->size = (uint32_t)size;
    held->tag = tag;
    return size <= reader->table.max_size && stamp - 1 <= latest_head(&reader->table) ? FOUND_MESSAGE : FOUND_DAMAGE;
}

static inline bool is_scanning(const struct latest_reader *reader)
{
    return reader->scanned < reader->table.tags;
}

static inline void record_progress(struct latest_reader *reader)
{
    if (!is_scanning(reader)) {
        uint64_t published = reader->through - reader->joined_at;
        reader->missed = greater(reader->missed, published - lesser(published, reader->handled_since_joining));
        store_relaxed(&reader->seat->missed, reader->missed);
        store_release(&reader->seat->handled, reader->through);
    }
}

static inline enum finding scan_tags(struct latest_reader *reader, struct held *held)
{
    for (; is_scanning(reader); reader->scanned++) {
        enum finding found = load_tag(reader, reader->scanned, held);
        if (found != FOUND_NOTHING) {
            return found;
        }
    }
    record_progress(reader);
    return FOUND_NOTHING;
}

static inline enum finding next_in_table(struct latest_reader *reader, struct held *held)
{
    enum finding found = is_scanning(reader) ? scan_tags(reader, held) : FOUND_NOTHING;
    uint64_t head = latest_head(&reader->table);
    if (head < reader->through) {
        return FOUND_DAMAGE;
    }
    while (found == FOUND_NOTHING && reader->through < head) {
        uint64_t next = reader->through + 1;
        uint64_t tag = load_acquire(&reader->table.words[LATEST_LOG + next % LOG_ENTRIES]) ^ next << TAG_BITS;
        if (tag >= reader->table.tags) { /* the log has come round */
            reader->through = head;
            reader->scanned = 0;
            return scan_tags(reader, held);
        }
        if (reader->seen[tag] < next) {
            found = load_tag(reader, (uint32_t)tag, held);
        }
        if (found == FOUND_NOTHING) {
            reader->through = next;
            record_progress(reader);
        }
    }
    return found;
}

static inline void pass_in_table(struct latest_reader *reader, const struct held *held)
{
    reader->seen[held->tag] = held->number;
    reader->handled_since_joining += held->number > reader->joined_at;
    if (is_scanning(reader)) {
        reader->scanned++;
    } else {
        reader->through++;
    }
    record_progress(reader);
}

static inline bool is_at_table_end(const struct latest_reader *reader)
{
    return !is_scanning(reader) && latest_head(&reader->table) == reader->through;
}
