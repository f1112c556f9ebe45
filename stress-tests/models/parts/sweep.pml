/* Sweep, and Dispatcher's poll. The receiver's private state is global here, so that its death can reset it. */

byte taken[SENDERS];
byte listed, cooling;   /* Sweep.word and Sweep.cooling */
byte attached;          /* a set of slots */
byte changesSeen, bits, old;

#define HAS(set, slot) ((set) >> (slot) & 1)
#define IS_READ(slot) (memory[FRAMES(slot)] == taken[slot])
#define HAS_FRAME(slot, among) (HAS(attached, slot) && (BIT(slot) & (among)) && !IS_READ(slot))

/* The one assumption about time: the stores that are under way when a timer starts have landed when it ends. */
byte underWay[SENDERS];
#define HAS_LANDED(slot) (memory[FRAMES(slot)] >= underWay[slot])
#define TIME_MAY_BE_UP ALL(HAS_LANDED)
inline startTimer(slot) { underWay[slot] = (IS_EMPTY(slot) -> 0 : sent[slot]) }
inline stopTimer(slot) { underWay[slot] = 0 }

/* One step, because a frame that was found stays there until the bit is restored. */
#define lookAt(slot, among) flag = flag | (HAS_FRAME(slot, among) -> BIT(slot) : 0)
#define lookAgain(slot) lookAt(slot, ON(lower_look) * bits)

inline listBusy() {
    if
    :: atomic { !(flag & SLEEPING) -> listed = flag }
    :: atomic { flag & SLEEPING -> listed = flag & ~SLEEPING };
       flag = flag & ~SLEEPING
    fi
}

inline lower() {
    if
    :: bits == 0
    :: bits != 0 && !ON(lower_receiver_fence) && ALL(IS_READ) -> flag = flag & ~bits   /* the look came first */
    :: atomic { bits != 0 && ON(lower_atomic) -> flag = flag & ~bits };
       FOR_EACH(lookAgain)
    :: atomic { bits != 0 && !ON(lower_atomic) -> old = flag };
       atomic { flag = old & ~bits; old = 0 };
       FOR_EACH(lookAgain)
    fi
}

/* Any bits may count as quiet. */
inline lowerQuiet() {
    atomic { select(bits : 0 .. ALL_SLOTS); bits = bits & listed };
    lower()
}

inline attach(slot) {
    if
    :: atomic { HAS(allocated & ~attached, slot) -> attached = attached | 1 << slot };
       lookAt(slot, ON(attach_look) * ALL_SLOTS);
       listBusy()
    :: !HAS(allocated & ~attached, slot)
    fi
}

inline attachSlots() {
    FOR_EACH(attach);
    changesSeen = (ON(changes_first) -> changesSeen : changes)
}

inline visit(slot) {
    if
    :: atomic { HAS_FRAME(slot, listed | cooling) -> taken[slot] = memory[FRAMES(slot)]; chances = 0 }
    :: atomic { HAS_FRAME(slot, listed | cooling) && (listed & MAY_SLEEP) -> taken[slot]++; chances = 0 };
       flag = flag & ~(MAY_SLEEP | SLEEPING)   /* any message may be the one that makes a stream */
    :: !HAS_FRAME(slot, listed | cooling)
    fi
}

inline pollOnce() {
    if
    :: atomic { changes != changesSeen -> changesSeen = changes };
       attachSlots()
    :: changes == changesSeen
    fi;
    listBusy();
    FOR_EACH(visit)
}
