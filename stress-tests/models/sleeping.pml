/*
 * A receiver that sleeps: Sleeper and ReceiverAttachment. While no sender dies, it must never be in a long sleep with a
 * message unread or a sender unnoticed, and no ring on the way. If one does die, the backstop must find its message.
 *
 * Bounds: those of parts/global-flag.pml, and RECEIVER_DEATHS. LOWER_QUIET lets it lower bits while awake too.
 */
#include "parts/check.pml"

mtype = { sleep_cas, announce, short_sleep, drain_first, changes_check, successor_resets, backstop }

bit overslept, unnoticed, stranded;

#include "parts/global-flag.pml"
#include "parts/sweep.pml"

bit soon;   /* backstopAt is a millisecond away at most */
bit due;    /* it has passed */
bit dying;
byte receiverDeaths;

#define ASKED (ON(announce) -> MAY_SLEEP : 0)
#define lookAtAny(slot) lookAt(slot, ON(backstop) * ALL_SLOTS)

inline announceSleep() {
    if
    :: !(flag & MAY_SLEEP) && ON(announce) -> flag = flag | MAY_SLEEP; soon = ON(short_sleep); FOR_EACH(startTimer)
    :: else
    fi
}

/* At worst a stale bit fails one attempt, a sleep runs out, and the bit that the backstop raised fails one more. */
inline missChance() {
    chances = (STILL && !ALL(IS_READ) -> chances + 1 : 0);
    require(chances <= 3, stranded)
}

inline await() {
    if
    :: true   /* a ring, the caller's timeout or a wakeup */
    :: atomic {
           !bell && TIME_MAY_BE_UP;
           if
           :: STILL && !soon && senderDeaths == 0 ->
               require(ALL(IS_READ), overslept);
               require(attached == allocated, unnoticed)
           :: else
           fi;
           missChance();
           due = true
       }
    fi
}

/* Bell.drain reads only the rings that a select has reported, so it may leave some. */
inline drain() {
    if
    :: bell = false
    :: true
    fi
}

inline sleep() {
    atomic { !due -> drain(); announceSleep() };
    bits = flag & ALL_SLOTS;
    lower();
    if
    :: atomic { flag != ASKED -> bits = 0; missChance() }
    :: if
       :: atomic { flag == ASKED && ON(sleep_cas) -> bits = 0; flag = flag | SLEEPING }
       :: flag == ASKED && !ON(sleep_cas) -> atomic { bits = 0; flag = flag | SLEEPING }
       fi;
       if
       :: changes != changesSeen && ON(changes_check)
       :: atomic { changes == changesSeen || !ON(changes_check) -> bell = bell && ON(drain_first) };
          await()
       fi
    fi
}

/* The choices stand for whatever the caller and the clock make it do. It has no cooling bits, which only add looks. */
active proctype Receiver() {
    do
    :: {
        flag = (ON(successor_resets) -> flag & ~(MAY_SLEEP | SLEEPING) : flag);
        changesSeen = changes;
        attachSlots();
        do
        :: if
           :: sleep()
           :: true
           fi;
           pollOnce()
        :: atomic { !due -> announceSleep() }   /* halfway through the spin */
        :: atomic { TIME_MAY_BE_UP -> due = false; soon = false; FOR_EACH(stopTimer) };
           FOR_EACH(lookAtAny)
#ifdef LOWER_QUIET
        :: lowerQuiet();
           bits = 0
#endif
        od
    } unless {
        atomic {
            dying -> dying = false;
            bell = false; soon = false; due = false; FOR_EACH(stopTimer);
            listed = 0; attached = 0; changesSeen = 0; bits = 0; old = 0; chances = 0
        }
    }
    od
}

active proctype Fate() {
end:
    do
    :: d_step { receiverDeaths < RECEIVER_DEATHS && !dying -> receiverDeaths++; dying = true }
    od
}
