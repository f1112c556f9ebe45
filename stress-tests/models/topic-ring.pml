/*
 * A topic's ring of three lines, with frames of one line and a chunk of one. The subscriber joins at the oldest message
 * at any moment. It must see every message whole and under its number, and count exactly those that it misses.
 *
 * Bounds: MESSAGES, LOSSLESS (0 or 1) and SENDER_DEATHS.
 */
#include "parts/check.pml"

mtype = {
    trailer_release, trailer_acquire, reclaim_clears, lap_publisher_fence, lap_subscriber_fence, lap_check,
    lap_check_empty, mark_release, mark_acquire, mark_spare, mark_recheck, finish_clearing,
    join_publisher_fence, join_subscriber_fence, join_intent, join_rescan
}

bit torn, stranded, miscounted, overtaken, renumbered;

/* For a lossless subscriber these are all signs of one fault. */
#if LOSSLESS
#define torn overtaken
#define stranded overtaken
#endif

#define PUBLISHER 0
#define SUBSCRIBER 1
#define WRITERS 2

#define LINES 3
#define OLDEST 1               /* twice the position, plus which count belongs to it */
#define COUNT(mark) (2 + (mark) % 2)
#define INTENT 4
#define TRAILER(at) (5 + (at) % LINES)
#define PAYLOAD(at) (8 + (at) % LINES)
#define HOLDS 11
#define CURSOR 12
#define WORDS 12
#define WRITER_OF(word) ((word) >= HOLDS)

byte published;                /* trailers that have landed */
byte deaths;
bit dying, finished;

inline landed(word, content) {
    published = published + (word >= TRAILER(0) && word <= TRAILER(LINES - 1) && content != 0)
}

#include "parts/memory.pml"
#include "parts/early-loads.pml"

byte head, kept, next, slowest;

inline scan() {
    load(PUBLISHER, HOLDS, slowest, true);
    if
    :: slowest != 0 -> load(PUBLISHER, CURSOR, slowest, true)
    :: else -> slowest = 255
    fi
}

inline reclaim() {
    if
    :: LOSSLESS ->
        scan();
        if
        :: slowest > kept ->
            store(PUBLISHER, INTENT, kept + 1, true);
            fence(PUBLISHER, ON(join_publisher_fence));
            if
            :: ON(join_rescan) -> scan()
            :: else
            fi
        :: else
        fi
    :: else -> slowest = 255
    fi;
    if
    :: slowest > kept ->
        atomic {
            slowest = 0;
            next = 2 * (kept + 1) + (ON(mark_spare) && LOAD(PUBLISHER, OLDEST) % 2 == 0);
            store(PUBLISHER, COUNT(next), kept + 1, false)
        }
        atomic { store(PUBLISHER, OLDEST, next, ON(mark_release)); next = 0 }
        atomic { storeStoreFence(PUBLISHER, ON(lap_publisher_fence)) }
        if
        :: ON(reclaim_clears) ->
            store(PUBLISHER, TRAILER(kept), 0, false);
            store(PUBLISHER, PAYLOAD(kept), 0, false)   /* as the clearing of a longer frame does */
        :: else
        fi;
        kept++
    :: else -> slowest = 0
    fi
}

inline takeOver() {
    atomic {
        kept = memory[OLDEST] / 2;
        head = kept;
        next = 0;
        slowest = 0;
        do
        :: memory[TRAILER(head)] != 0 && head < kept + LINES -> head++
        :: else -> break
        od;
        require(head == published, renumbered)
    }
    if
    :: ON(finish_clearing) && head + 1 < kept + LINES -> store(PUBLISHER, TRAILER(head + 1), 0, false)
    :: else
    fi
}

active proctype Publisher() {
    do
    :: {
        takeOver();
        do
        :: head < MESSAGES && head + 1 >= kept + LINES -> reclaim()
        :: head < MESSAGES && head + 1 < kept + LINES ->
            store(PUBLISHER, PAYLOAD(head), head + 1, false);
            atomic {
                store(PUBLISHER, TRAILER(head), 1, ON(trailer_release));
                storeStoreFence(PUBLISHER, true);
                head++
            }
        :: atomic { head == MESSAGES && IS_EMPTY(PUBLISHER) -> finished = true; goto end }
        od
       } unless { d_step { dying -> loseStores(PUBLISHER); dying = false } }
    od;
end:
    false
}

active proctype Killer() {
end:
    do
    :: atomic { deaths < SENDER_DEATHS && !finished && !dying -> deaths++; dying = true }
    od
}

byte at, mark, found;
bit last;                      /* the publisher had finished before this look began */

inline skipToOldest() {
    do
    :: load(SUBSCRIBER, OLDEST, mark, ON(mark_acquire));
       load(SUBSCRIBER, COUNT(mark), at, true);
       load(SUBSCRIBER, OLDEST, found, false);
       if
       :: found == mark || !ON(mark_recheck) -> break
       :: else
       fi
    od;
    atomic { require(at == mark / 2, miscounted); mark = 0; found = 0 }
}

inline join() {
    if
    :: LOSSLESS ->
        load(SUBSCRIBER, OLDEST, at, true);
        atomic { at = at / 2; store(SUBSCRIBER, CURSOR, at, true) }
        store(SUBSCRIBER, HOLDS, 1, true);
        fence(SUBSCRIBER, ON(join_subscriber_fence));
        load(SUBSCRIBER, INTENT, mark, true);
        atomic { at = MAX(at, ON(join_intent) * mark); mark = 0; store(SUBSCRIBER, CURSOR, at, true) }
    :: else -> skipToOldest()
    fi
}

active proctype Subscriber() {
    join();
    do
    :: atomic {
           require(!LOSSLESS || memory[OLDEST] / 2 <= at, overtaken);
           last = finished;
           loadLoadFence(SUBSCRIBER, last)
       }
       load(SUBSCRIBER, TRAILER(at), found, ON(trailer_acquire));
       if
       :: found != 0 ->
           load(SUBSCRIBER, PAYLOAD(at), found, false);
           loadLoadFence(SUBSCRIBER, ON(lap_subscriber_fence));
           if
           :: !LOSSLESS && ON(lap_check) -> load(SUBSCRIBER, OLDEST, mark, true)
           :: else
           fi;
           if
           :: mark / 2 > at -> skipToOldest()
           :: atomic { else -> require(found == at + 1, torn); at++; mark = 0; found = 0 }
              if
              :: LOSSLESS -> store(SUBSCRIBER, CURSOR, at, true)
              :: else
              fi
           fi
       :: found == 0 ->
           load(SUBSCRIBER, OLDEST, mark, true);
           if
           :: !LOSSLESS && ON(lap_check_empty) && mark / 2 > at -> skipToOldest()
           :: atomic { else -> require(!last || at == MESSAGES, stranded); mark = 0 }
           fi
       fi
    od
}
