/*
 * GlobalFlag, SenderAttachment and the senders. A slot is one word here, the count of its frames: slot.pml has the rest.
 *
 * Bounds: SENDERS, of which JOINED are there from the start, sharing BITS bits; MESSAGES from each at most;
 * SENDER_DEATHS.
 */
mtype = {
    bit_release, raise_atomic, lower_sender_fence, lower_reload, ring_bell, count_change, join_raise,
    lower_atomic, lower_receiver_fence, lower_look, attach_look, changes_first
}

#define WRITERS SENDERS
#define WORDS SENDERS
#define FRAMES(slot) (1 + (slot))
#define landed(word, content) skip
#include "memory.pml"

#define BIT(slot) (1 << ((slot) % BITS))
#define ALL_SLOTS ((1 << BITS) - 1)
#define MAY_SLEEP 64
#define SLEEPING 128

/* These change only by atomic updates, which act on memory at once. */
byte flag, changes;
byte allocated = (1 << JOINED) - 1;   /* the slots whose epoch is above 0 */
bit bell;

byte sent[SENDERS], senderDeaths;
byte working;   /* how many senders are in a call */
byte chances;   /* how many the receiver has had to find a message, since a sender last did anything */

#if SENDERS == 2
#define ALL(test) (test(0) && test(1))
#define FOR_EACH(step) step(0); step(1)
#else
#define ALL(test) (test(0) && test(1) && test(2))
#define FOR_EACH(step) step(0); step(1); step(2)
#endif

/* It may be that nothing more will happen, but for what the receiver does. */
#define STILL (working == 0 && ALL(IS_EMPTY))

inline enter() { working++; chances = 0 }
inline leave() { working--; word = 0; goto rest }

/* Death matters only between two steps that others can see. A successor may then join in the same slot. */
inline mayDie() {
    if
    :: senderDeaths < SENDER_DEATHS -> senderDeaths++; joined = false; leave()
    :: true
    fi
}

inline ringIfSleeping() {
    if
    :: word & SLEEPING -> word = 0; mayDie()
    :: else -> leave()
    fi
}

#define MINE (flag & (BIT(slot) | MAY_SLEEP))

active [SENDERS] proctype Sender() {
    byte slot = _pid - WRITERS, word;
    bit joined = slot < JOINED;
rest:
end:
    if
    :: atomic { !joined && IS_EMPTY(slot) -> enter(); joined = true; allocated = allocated | 1 << slot; mayDie() };
       atomic {
           changes = changes + ON(count_change);
           mayDie();
           if
           :: ON(join_raise)
           :: else -> leave()
           fi
       }
    :: atomic {
           joined && sent[slot] < MESSAGES -> enter();
           sent[slot]++;
           store(slot, FRAMES(slot), sent[slot], true);
           mayDie()
       }
    fi;

    /* GlobalFlag.raise */
    if
    :: atomic { MINE == BIT(slot) -> leave() }
    :: MINE == (BIT(slot) | MAY_SLEEP) ->
        if
        :: atomic { fullFence(slot, ON(lower_sender_fence)) && ((flag & BIT(slot)) || !ON(lower_reload)) -> leave() }
        :: fullFence(slot, ON(lower_sender_fence)) && !(flag & BIT(slot)) && ON(lower_reload)
        fi
    :: !(flag & BIT(slot))
    fi;
    if
    :: atomic {
           ON(raise_atomic) && fullFence(slot, ON(bit_release)) -> word = flag;
           flag = flag | BIT(slot);
           ringIfSleeping()
       }
    :: atomic { !ON(raise_atomic) && IS_EMPTY(slot) -> word = flag };
       atomic { flag = word | BIT(slot); ringIfSleeping() }
    fi;
    atomic { bell = bell || ON(ring_bell); leave() }
}
