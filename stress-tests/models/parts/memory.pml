/*
 * Memory in which stores pass each other. A store waits in its writer's buffer, where only the writer sees it, and
 * lands at any later time. It may land before earlier stores, unless it is a release, one of them is to the same word,
 * or a fence lies between. Loads happen in program order.
 *
 * The model defines WRITERS, WORDS (numbered from 1) and landed(word, value), which watches the stores that land.
 */
#define DEPTH 4

typedef Store { byte to; byte value; bit release; bit fenceAfter }
typedef Buffer { Store at[DEPTH]; byte count }

byte memory[WORDS + 1];
Buffer buffer[WRITERS];
hidden byte entry;

#define AT(who, i) buffer[who].at[i]
#define IS_EMPTY(who) (buffer[who].count == 0)

/* What a writer loads from a word that it may have stored. Others read memory[]. */
#define OWN(who, i, address, older) (AT(who, i).to == (address) -> AT(who, i).value : older)
#define LOAD(who, a) OWN(who, 3, a, OWN(who, 2, a, OWN(who, 1, a, OWN(who, 0, a, memory[a]))))

/* A macro, because an inline cannot take a conditional expression. */
#define store(who, address, content, isRelease) d_step { \
    buffer[who].count < DEPTH; \
    entry = buffer[who].count; \
    AT(who, entry).to = address; \
    AT(who, entry).value = content; \
    AT(who, entry).release = (isRelease) && entry > 0; \
    buffer[who].count++ \
}

inline storeStoreFence(who, wanted) {
    if
    :: (wanted) && !IS_EMPTY(who) -> AT(who, buffer[who].count - 1).fenceAfter = true
    :: else
    fi
}

#define fullFence(who, wanted) (!(wanted) || IS_EMPTY(who))

inline remove(who, i) {
    for (entry : i + 1 .. buffer[who].count - 1) {
        AT(who, entry - 1).to = AT(who, entry).to;
        AT(who, entry - 1).value = AT(who, entry).value;
        AT(who, entry - 1).release = AT(who, entry).release && entry > 1;
        AT(who, entry - 1).fenceAfter = AT(who, entry).fenceAfter
    }
    buffer[who].count--;
    entry = buffer[who].count;
    AT(who, entry).to = 0;
    AT(who, entry).value = 0;
    AT(who, entry).release = false;
    AT(who, entry).fenceAfter = false
}

/* A compiler reorders stores too, so a process may die with a later store made and an earlier one never. */
inline loseStores(who) {
    do
    :: IS_EMPTY(who) -> break
    :: else -> remove(who, 0)
    od;
    skip
}

#define PASSES(i, j) (j >= i || (!AT(_pid, i).release && !AT(_pid, j).fenceAfter && AT(_pid, j).to != AT(_pid, i).to))

inline land(i) {
    d_step {
        i < buffer[_pid].count && PASSES(i, 0) && PASSES(i, 1) && PASSES(i, 2);
        memory[AT(_pid, i).to] = AT(_pid, i).value;
        landed(AT(_pid, i).to, AT(_pid, i).value);
        entry = MAX(i, 1) - 1;
        AT(_pid, entry).fenceAfter = AT(_pid, entry).fenceAfter || AT(_pid, i).fenceAfter;
        remove(_pid, i)
    }
}

/* These are the first processes, so that each one's number is its writer's. */
active [WRITERS] proctype Memory() {
end:
    do
    :: land(0)
    :: land(1)
    :: land(2)
    :: land(3)
    od
}
