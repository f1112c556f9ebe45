/*
 * A topic's subscriber that sleeps between messages, beside another that raises its bit at any moment. The ring is only
 * a count of frames. No long sleep may go on over an unread message. A short one outlasts the
 * publisher's stores and early loads that are under way.
 *
 * Bounds: MESSAGES.
 */
#include "parts/check.pml"

mtype = {
    wake_publisher_fence, wake_reload, wake_look, wake_subscriber_fence, wake_short_sleep, relax_atomic, relax_waits,
    asleep_first
}

bit overslept;

#define PUBLISHER 0
#define SUBSCRIBER 1
#define WRITERS 2

#define FRAMES 1
#define SLEEPERS 2
#define ASLEEP 3
#define WORDS 3
#define WRITER_OF(word) ((word) == FRAMES -> PUBLISHER : WRITERS)

#define MINE 1
#define OTHER 2
#define FENCING 4

inline landed(word, content) { skip }

#include "parts/memory.pml"
#include "parts/early-loads.pml"

byte sent, bits;
bit rung, finished;
bit quiet;                     /* the last message found no sleeper */

active proctype Publisher() {
    do
    :: sent < MESSAGES ->
        atomic { sent++; quiet = true; store(PUBLISHER, FRAMES, sent, true) }
        load(PUBLISHER, SLEEPERS, bits, true);
        if
        :: bits != 0 ->
            fence(PUBLISHER, ON(wake_publisher_fence));
            if
            :: ON(wake_reload) -> load(PUBLISHER, SLEEPERS, bits, true)
            :: else
            fi;
            if
            :: bits != FENCING ->
                atomic { IS_EMPTY(PUBLISHER); quiet = false; bits = memory[SLEEPERS]; memory[SLEEPERS] = FENCING; fence(PUBLISHER, true) }
                atomic { rung = rung || (bits & MINE && memory[ASLEEP]); memory[ASLEEP] = memory[ASLEEP] && !(bits & MINE) }
            :: else
            fi
        :: else
        fi;
        bits = 0
    :: memory[SLEEPERS] == FENCING && (quiet || !ON(relax_waits)) ->
        atomic {
            IS_EMPTY(PUBLISHER);
            memory[SLEEPERS] = (ON(relax_atomic) && memory[SLEEPERS] != FENCING -> memory[SLEEPERS] : 0);
            fence(PUBLISHER, true)
        }
    :: sent == MESSAGES && IS_EMPTY(PUBLISHER) -> break
    od;
    finished = true
}

active proctype Other() {
    memory[SLEEPERS] = memory[SLEEPERS] | OTHER
}

byte read, found;
bit sure, waited;              /* waited: a short sleep has passed since the last message */

active proctype Subscriber() {
    do
    :: read == MESSAGES -> break
    :: read < MESSAGES ->
        rung = false;
        if
        :: ON(asleep_first) -> store(SUBSCRIBER, ASLEEP, 1, true)
        :: else
        fi;
        atomic {
            IS_EMPTY(SUBSCRIBER);
            sure = waited || memory[SLEEPERS] & FENCING || !ON(wake_short_sleep);
            memory[SLEEPERS] = memory[SLEEPERS] | MINE
        }
        fence(SUBSCRIBER, ON(wake_subscriber_fence));
        if
        :: !ON(asleep_first) -> store(SUBSCRIBER, ASLEEP, 1, true)
        :: else
        fi;
        load(SUBSCRIBER, FRAMES, found, true);
        if
        :: found > read && ON(wake_look)
        :: else ->
            if
            :: rung
            :: atomic { !sure && IS_EMPTY(PUBLISHER) -> loadLoadFence(PUBLISHER, true); waited = true }
            :: sure && finished && !rung -> require(false, overslept)
            fi
        fi;
        store(SUBSCRIBER, ASLEEP, 0, true);
        atomic { loadLoadFence(SUBSCRIBER, true); waited = waited && read == memory[FRAMES]; read = memory[FRAMES]; found = 0 }
    od
}
