/*
 * One tag of a latest table, whose payload is two words. The subscriber must see only whole messages, and have the last
 * one once the publisher has finished. A publisher that dies for good must leave a whole message behind.
 *
 * Bounds: MESSAGES and SENDER_DEATHS (0 or 1).
 */
#include "parts/check.pml"

mtype = {
    stamp_zero, stamp_publisher_fence, stamp_release, stamp_acquire, stamp_subscriber_fence, stamp_recheck,
    two_copies, head_release
}

bit torn, stranded;

#define PUBLISHER 0
#define SUBSCRIBER 1
#define WRITERS 2

#define HEAD 1
#define STAMP(copy) (2 + (copy))
#define PAYLOAD(copy, i) (4 + 2 * (copy) + (i))
#define WORDS 7
#define WRITER_OF(word) PUBLISHER

inline landed(word, content) { skip }

#include "parts/memory.pml"
#include "parts/early-loads.pml"

byte number;
bit older, dying, finished;

active proctype Publisher() {
    {
        do
        :: atomic {
               number < MESSAGES ->
               number++;
               older = ON(two_copies) && LOAD(PUBLISHER, STAMP(0)) >= LOAD(PUBLISHER, STAMP(1))
           }
           if
           :: ON(stamp_zero) -> store(PUBLISHER, STAMP(older), 0, true)
           :: else
           fi;
           atomic { storeStoreFence(PUBLISHER, ON(stamp_publisher_fence)) }
           store(PUBLISHER, PAYLOAD(older, 0), number, false);
           store(PUBLISHER, PAYLOAD(older, 1), number, false);
           store(PUBLISHER, STAMP(older), number, ON(stamp_release));
           store(PUBLISHER, HEAD, number, ON(head_release))
        :: number == MESSAGES && IS_EMPTY(PUBLISHER) -> break
        od
    } unless { d_step { dying -> loseStores(PUBLISHER) } }
    atomic { number = 0; older = 0; finished = true }
}

active proctype Killer() {
end:
    dying = SENDER_DEATHS
}

byte through, head, seen, stamp, again, low, high;
bit newer;

active proctype Subscriber() {
end:
    do
    :: atomic { finished && through == memory[HEAD] -> require(seen >= through, stranded); break }
    :: load(SUBSCRIBER, HEAD, head, true);
       if
       :: head > through && seen < head ->
           load(SUBSCRIBER, STAMP(0), stamp, ON(stamp_acquire));
           load(SUBSCRIBER, STAMP(1), again, ON(stamp_acquire));
           atomic { newer = stamp < again; again = 0; load(SUBSCRIBER, STAMP(newer), stamp, ON(stamp_acquire)) }
           if
           :: stamp > seen ->
               load(SUBSCRIBER, PAYLOAD(newer, 0), low, false);
               load(SUBSCRIBER, PAYLOAD(newer, 1), high, false);
               loadLoadFence(SUBSCRIBER, ON(stamp_subscriber_fence));
               load(SUBSCRIBER, STAMP(newer), again, true);
               if
               :: atomic { again == stamp || !ON(stamp_recheck) -> require(low == stamp && high == stamp, torn); seen = stamp }
               :: else
               fi
           :: else
           fi
       :: else
       fi;
       d_step { through = head; head = 0; stamp = 0; again = 0; low = 0; high = 0; newer = 0 }
    od
}
