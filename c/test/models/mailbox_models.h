#pragma once

#include "relacy_words.h"

#include "protocol/signals.h"
#include "protocol/slot_reader.h"
#include "protocol/slot_writer.h"

/** A ring of eight lines. Its payloads are plain variables, so Relacy reports any access that is not ordered. */
struct small_ring {
    static constexpr uint64_t capacity = 8 * LINE;
    word words[capacity / sizeof(uint64_t)];
    rl::var<uint64_t> lines[capacity / LINE];
    struct ring ring = {words, capacity};

    rl::var<uint64_t> &payload(uint64_t end)
    {
        return lines[(payload_at(ring, end) - words) * sizeof(uint64_t) / LINE];
    }
};

struct small_slot : small_ring {
    struct slot slot;
    slot_writer writer = {ring, &slot, 0, 0};
    slot_reader reader = {};

    small_slot()
    {
        attach_reader(&reader, &slot, ring);
    }

    uint64_t send(uint32_t tag, uint64_t size, uint64_t claimed)
    {
        AWAIT(has_room(&writer, claimed) || make_room(&writer, claimed));
        payload(writer.position + claimed)($) = tag;
        return commit_frame(&writer, tag, size, claimed);
    }

    void read(uint32_t tag)
    {
        uint64_t trailer = 0;
        while ((trailer = next_message(&reader)) == 0) {
            RL_ASSERT(reader.in_service);
            tidy_slot(&reader);
            rl::yield(1, $);
        }
        reader.position += reader.guess.bytes;
        RL_ASSERT(tag_of(trailer) == tag && payload(reader.position)($) == tag);
    }
};

/** Over two laps, with wraps and short commits, each message is whole and in order, and none is overwritten early. */
struct stream : rl::test_suite<stream, 2>, small_slot {
    void thread(unsigned index)
    {
        for (uint32_t tag = 0; tag < 10; tag++) {
            if (index == 0) {
                send(tag, tag % 3 == 1 ? 100 : 8, tag % 3 == 0 ? LINE : 2 * LINE);
            } else {
                read(tag);
                commit_handled(&reader);
            }
        }
    }
};

/** A look at a slot never takes it for damaged, and a sender that sees `handled` sees what the handler did. */
struct handshake : rl::test_suite<handshake, 2>, small_slot {
    rl::var<int> effect;

    void thread(unsigned index)
    {
        if (index == 0) {
            uint64_t position = send(0, 8, LINE);
            AWAIT(load_acquire(&slot.handled) >= position);
            RL_ASSERT(effect($) == 1);
        } else {
            has_frame(&reader);
            read(0);
            effect($) = 1;
            commit_handled(&reader);
        }
    }
};

/** A new sender finds the true end while the receiver clears, though the dead one never stored its position. */
struct takeover : rl::test_suite<takeover, 2>, small_slot {
    void before()
    {
        send(0, 8, LINE);
        send(1, 8, LINE);
        store_relaxed(&slot.position, LINE);
    }

    void thread(unsigned index)
    {
        uint64_t start = 0;
        if (index == 0) {
            RL_ASSERT(take_over(&slot, ring, false, &start) && start == 2 * LINE);
            return;
        }
        for (uint32_t tag = 0; tag < 2; tag++) {
            read(tag);
            commit_handled(&reader);
        }
    }
};

/** A receiver that falls asleep on a message is rung. */
struct receiver_sleep : rl::test_suite<receiver_sleep, 2>, small_slot {
    struct signals signals;
    bool rang = false;
    bool slept = false;

    void before()
    {
        raise_bit(&signals, 1);
        announce_sleep(&signals);
    }

    void thread(unsigned index)
    {
        if (index == 0) {
            send(0, 8, LINE);
            rang = raise_bit(&signals, 1);
        } else {
            lower_bits(&signals, 1);
            slept = !has_frame(&reader) && try_sleep(&signals);
        }
    }

    void after()
    {
        RL_ASSERT(rang || !slept);
    }
};
