package io.pigeonhole.protocol;

import static io.pigeonhole.layout.Signals.ALL_SLOTS;
import static io.pigeonhole.layout.Signals.MAY_SLEEP;
import static io.pigeonhole.layout.Signals.SLEEPING;

import io.pigeonhole.layout.Signals;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Decides which slots the receiver looks at: the busy ones in every poll and in turn, the quiet ones now and then. It
 * keeps a private list of the busy slots, rebuilt only when the global flag changes. A responder
 * sweeps its cells in the same way.
 *
 * @param <R> the reader of a slot or of a cell
 */
public final class Sweep<R extends Swept<R>> {
    /** The backstop looks at one quiet slot in this many polls. */
    public static final int BACKSTOP_POLLS = 32;

    /** A bit is lowered when its slots have been quiet for this many polls. */
    public static final int QUIET_POLLS = 1 << 16;

    /** After this many messages without a pause, senders are spared the fence again. */
    public static final int STREAM_MESSAGES = 1024;

    /** Stands for the word while the list is out of date. SLEEPING is never set without MAY_SLEEP. */
    private static final long UNLISTED = SLEEPING;

    private final GlobalFlag flag;

    @SuppressWarnings("unchecked") // it never leaves this class
    private R[] readers = (R[]) new Swept<?>[0];

    private long[] quietAt = {};
    private int busyCount;

    /** The busy slot whose turn came last, and so the way into their circle. */
    private @Nullable R served;

    private long word;

    /** Bits lowered lately. Their slots stay in the sweep, where a send that raced the lowering is found at once. */
    private long cooling;

    private int backstopCursor;
    private int polls;
    private int streak;

    public Sweep(GlobalFlag flag) {
        this.flag = flag;
    }

    /** Adds a slot, raising its bit if it holds a frame. If this throws, the slot has not been added. */
    public void add(R reader) {
        int count = readers.length + 1;
        quietAt = Arrays.copyOf(quietAt, count);
        R[] more = Arrays.copyOf(readers, count);
        more[count - 1] = reader;
        lookAt(reader);
        readers = more;
        served = null; // the turn starts again, so that a new receiver takes the slots in order
        word = UNLISTED;
    }

    /**
     * Starts the commonest poll by a short cut: the global flag and the count of changes are as they were, no patrol is
     * due, and every busy slot is empty, except perhaps the one that was served last.
     *
     * @return that slot, or null if the poll must {@link #begin} the long way
     */
    public @Nullable R beginShort(long changes) {
        int poll = polls + 1;
        R reader = served;
        if (reader == null || (poll & (BACKSTOP_POLLS - 1)) == 0 || !flag.isUnchanged(word, changes)) {
            return null;
        }
        for (R other = reader.nextBusy; other != reader; other = other.nextBusy) {
            if (!other.isEmpty()) {
                return null;
            }
        }
        polls = poll;
        return reader;
    }

    /**
     * Starts a poll, which visits the busy slots by {@link #after}, round to the one that this returns.
     *
     * @return the busy slot that was served last, or null if none is busy
     */
    public @Nullable R begin() {
        if ((++polls & (BACKSTOP_POLLS - 1)) == 0) {
            patrol();
        }
        if (flag.load() != word) {
            listBusy();
        }
        return served;
    }

    /** The next in the circle of busy slots. */
    public R after(R reader) {
        return reader.nextBusy;
    }

    /** Sends a slot to the back of the queue. Call it before the handler, so that one that throws starves nobody. */
    public void serve(R reader) {
        if (served != reader) { // a collector's barrier costs more than the test
            served = reader;
        }
    }

    public int size() {
        return readers.length;
    }

    /** The readers, in the order of their adding. */
    public R reader(int index) {
        return readers[index];
    }

    /** Counts handled messages, to notice a stream. */
    public void countHandled(int messages) {
        if ((word & MAY_SLEEP) != 0) {
            streak += messages;
            if (streak >= STREAM_MESSAGES) {
                flag.stayAwake();
            }
        }
    }

    /**
     * Asks senders to fence.
     *
     * @return whether an unfenced send may be under way, so that {@link #lookAtAll} must follow soon
     */
    public boolean announceSleep() {
        streak = 0;
        return flag.announceSleep();
    }

    /** Lowers every bit and sets SLEEPING, unless a frame turns up. Follows {@link #announceSleep}. */
    public boolean trySleep() {
        lower(flag.load() & ALL_SLOTS);
        cooling = 0;
        return flag.trySleep();
    }

    /** Lowers bits, looks at their slots once more, and raises again those with a frame. */
    public void lower(long bits) {
        if (bits != 0) {
            flag.lower(bits);
            lookAt(bits);
        }
    }

    /** The whole backstop at once: raises the bit of every slot that holds a frame. */
    public void lookAtAll() {
        lookAt(ALL_SLOTS);
    }

    /** The backstop for the slots whose bits are down. A poll looks at the others anyway. */
    public void lookAtQuiet() {
        lookAt(ALL_SLOTS & ~flag.load());
    }

    private void lookAt(long bits) {
        for (R reader : readers) {
            if ((bits & bitOf(reader)) != 0) {
                lookAt(reader);
            }
        }
    }

    private void lookAt(R reader) {
        if (reader.hasFrame()) {
            flag.restore(bitOf(reader));
        }
    }

    private void patrol() {
        if (busyCount < readers.length) {
            backstopCursor = backstopCursor + 1 < readers.length ? backstopCursor + 1 : 0;
            R reader = readers[backstopCursor];
            if ((word & bitOf(reader)) == 0) {
                lookAt(reader);
            }
        }
        if ((polls & (QUIET_POLLS - 1)) == 0) {
            lowerQuiet();
        }
    }

    private void lowerQuiet() {
        long quiet = word & ALL_SLOTS;
        for (int i = 0; i < readers.length; i++) {
            if (quietAt[i] != readers[i].position()) {
                quietAt[i] = readers[i].position();
                quiet &= ~bitOf(readers[i]);
            }
        }
        if ((quiet | cooling) != 0) {
            lower(quiet);
            cooling = quiet;
            listBusy();
        }
    }

    private void listBusy() {
        R previous = served;
        served = null; // with the next line, so that the next poll starts again if an Error cuts this short
        word = UNLISTED;
        long loaded = flag.load();
        if ((loaded & SLEEPING) != 0) {
            flag.wake();
        }
        long busy = loaded | cooling;
        R last = null;
        R place = null;
        busyCount = 0;
        for (R reader : readers) {
            if ((busy & bitOf(reader)) != 0) {
                reader.nextBusy = last == null ? reader : last.nextBusy;
                if (last != null) {
                    last.nextBusy = reader;
                }
                last = reader;
                busyCount++;
            }
            if (reader == previous) {
                place = last; // that slot, or if it has left, the one before it
            }
        }
        served = place != null ? place : last;
        word = loaded & ~SLEEPING;
    }

    private static long bitOf(Swept<?> reader) {
        return Signals.bitOf(reader.slot());
    }
}
