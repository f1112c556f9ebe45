package io.pigeonhole.protocol;

import static io.pigeonhole.layout.Signals.MAY_SLEEP;
import static io.pigeonhole.layout.Signals.SLEEPING;

import io.pigeonhole.layout.Signals;
import java.lang.invoke.VarHandle;

/**
 * The word that lists the busy slots and says whether the receiver sleeps. Senders only raise slots' bits; every other
 * change is the receiver's.
 *
 * <p>A sender stores its trailer and then tests its bit, while the receiver lowers the bit and then looks for a
 * trailer. Unless both fence in between, each can miss the other. The fence costs a sender much of its rate, so it pays
 * only while MAY_SLEEP is set. A receiver that stays awake finds a missed frame by itself: see {@link Sweep}.
 */
public final class GlobalFlag {
    private final Signals signals;

    public GlobalFlag(Signals signals) {
        this.signals = signals;
    }

    public long load() {
        return signals.flagAcquire(); // [bit] acquire
    }

    /** Whether the word is as it was, and no peer has joined or left. */
    boolean isUnchanged(long word, long changes) {
        return signals.isUnchanged(word, changes);
    }

    /** Raises a slot's bit, after its frame, unless it is up. Returns whether the bell must be rung. */
    public boolean raise(long bit) {
        long word = signals.flagAcquire();
        return (word & (bit | MAY_SLEEP)) != bit && raiseSlowly(bit, word);
    }

    private boolean raiseSlowly(long bit, long word) {
        if ((word & bit) != 0) {
            VarHandle.fullFence(); // [lower] the sender's fence
            if ((signals.flagAcquire() & bit) != 0) {
                return false;
            }
        }
        return (signals.getAndSetFlagBits(bit) & SLEEPING) != 0; // [bit] release, [sleep]
    }

    /** Raises bits for frames that the receiver found by itself. */
    public void restore(long bits) {
        signals.getAndSetFlagBits(bits);
    }

    /** Lowers bits. The caller must then look at their slots once more. */
    public void lower(long bits) {
        signals.getAndClearFlagBits(bits);
        VarHandle.fullFence(); // [lower] the receiver's fence
    }

    /** Asks senders to fence. Returns whether they had not been asked, so that an unfenced send may be under way. */
    public boolean announceSleep() {
        return (signals.flagAcquire() & MAY_SLEEP) == 0 && (signals.getAndSetFlagBits(MAY_SLEEP) & MAY_SLEEP) == 0;
    }

    /** Sets SLEEPING, if sleep was announced and no bit is up. */
    public boolean trySleep() {
        return signals.compareAndSetFlag(MAY_SLEEP, MAY_SLEEP | SLEEPING); // [sleep]
    }

    public void wake() {
        signals.getAndClearFlagBits(SLEEPING);
    }

    /** Spares senders the fence and the bell, until the next {@link #announceSleep}. */
    public void stayAwake() {
        signals.getAndClearFlagBits(MAY_SLEEP | SLEEPING);
    }
}
