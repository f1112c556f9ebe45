#pragma once

#include "mailbox_models.h"

#include "protocol/latest.h"
#include "protocol/ring_writer.h"

struct small_topic : small_ring {
    topic_signals signals;
    word tenancy;
    struct seat seat;
    word copy[2];
    place boundaries[2 * capacity / LINE] = {};
    topic_memory memory = {&signals, &tenancy, &seat, ring, 1, sizeof(uint64_t[2]), LINE};
    ring_writer writer = {memory, {}, 0, 0, 0, boundaries, 0, 0};
    ring_reader reader = {memory, &seat, nullptr, {}, {LINE, capacity, 0}, 0};
    bool reclaims_ahead = true; /* or else only for room, as when a lossless subscriber has just let go */

    /** The number goes in both words of the payload, and in the line's plain variable. */
    bool try_publish()
    {
        if (writer.end.position + LINE > writer.limit && !make_ring_room(&writer, LINE)) {
            return false;
        }
        uint64_t number = writer.end.count + 1;
        word *words = payload_at(ring, writer.end.position + LINE);
        store_relaxed(&words[0], number);
        store_relaxed(&words[1], number);
        payload(writer.end.position + LINE)($) = number;
        publish_message(&writer, 0, memory.max_size, LINE);
        if (reclaims_ahead) {
            begin_chunk(&writer);
        } else if (remember_end(&writer)) {
            move_mark(&signals.recent, writer.end);
        }
        return true;
    }

    void publish_up_to(uint64_t number)
    {
        while (writer.end.count < number) {
            AWAIT(try_publish());
        }
    }

    static void expect_whole(const held &message)
    {
        RL_ASSERT(load_relaxed(&message.payload[0]) == message.number &&
                  load_relaxed(&message.payload[1]) == message.number);
    }
};

/** A lossy subscriber that is overtaken sees no torn message and no damage, and counts exactly what it missed. */
struct lap : rl::test_suite<lap, 2>, small_topic {
    void before()
    {
        reader.copy = copy;
        reclaims_ahead = rl::rand(2) == 0;
        publish_up_to(reclaims_ahead ? 5 : 7);
    }

    void thread(unsigned index)
    {
        if (index == 0) {
            publish_up_to(9);
            return;
        }
        uint64_t handled = 0;
        for (held message = {}; handled < 2; rl::yield(1, $)) {
            for (unsigned delay = rl::rand(100); delay > 0; delay--) {
                load_relaxed(&seat.asleep); /* lets the publisher run, and tells this thread nothing */
            }
            finding found = next_in_ring(&reader, &message);
            RL_ASSERT(found != FOUND_DAMAGE);
            if (found == FOUND_NOTHING) {
                return;
            }
            expect_whole(message);
            pass_in_ring(&reader);
            RL_ASSERT(++handled + reader.missed == message.number);
        }
    }
};

/** A lossless subscriber that joins during a reclaim loses nothing from its start, and may read in place. */
struct lossless_join : rl::test_suite<lossless_join, 2>, small_topic {
    static constexpr uint64_t last = 11;

    void before()
    {
        publish_up_to(4);
    }

    void thread(unsigned index)
    {
        if (index == 0) {
            publish_up_to(last);
            return;
        }
        for (unsigned delay = rl::rand(20); delay > 0; delay--) {
            load_relaxed(&seat.asleep);
        }
        RL_ASSERT(hold_publisher(&memory, 0, 1, &reader.at));
        for (held message = {}; reader.at.count < last; rl::yield(1, $)) {
            finding found = next_in_ring(&reader, &message);
            RL_ASSERT(found != FOUND_DAMAGE);
            if (found == FOUND_MESSAGE) {
                RL_ASSERT(payload(reader.at.position + LINE)($) == message.number);
                pass_in_ring(&reader);
            }
        }
    }
};

/** A latest subscriber sees no torn message. */
struct latest_copy : rl::test_suite<latest_copy, 2>, small_topic {
    word table_words[LATEST_COPIES + 2 * (COPY_PAYLOAD + LINE / sizeof(uint64_t))];
    uint64_t seen = 0;
    latest_reader latest = {{table_words, 1, memory.max_size}, &seat, copy, &seen, 0, 0, 0, 0, 0};

    void put(uint64_t number)
    {
        store_relaxed(&words[0], number);
        store_relaxed(&words[1], number);
        put_latest(&latest.table, number, 0, words, memory.max_size);
    }

    void before()
    {
        put(1);
    }

    void thread(unsigned index)
    {
        if (index == 0) {
            put(2);
            put(3);
            return;
        }
        for (unsigned delay = rl::rand(30); delay > 0; delay--) {
            load_relaxed(&seat.asleep);
        }
        held message = {};
        finding found = next_in_table(&latest, &message);
        RL_ASSERT(found != FOUND_DAMAGE);
        if (found == FOUND_MESSAGE) {
            expect_whole(message);
        }
    }
};

/** A subscriber that falls asleep on a message is rung. */
struct subscriber_sleep : rl::test_suite<subscriber_sleep, 2>, small_topic {
    bool rang = false;
    bool slept = false;

    void before()
    {
        store_relaxed(&signals.sleepers, FENCING);
    }

    void thread(unsigned index)
    {
        if (index == 0) {
            publish_message(&writer, 0, 0, LINE);
            rang = take_sleepers(&signals) != 0 && load_acquire(&seat.asleep) != 0;
        } else {
            slept = ask_for_ring(&memory, 0) && is_at_ring_end(&reader);
        }
    }

    void after()
    {
        RL_ASSERT(rang || !slept);
    }
};
