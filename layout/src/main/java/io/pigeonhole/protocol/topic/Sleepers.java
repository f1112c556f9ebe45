package io.pigeonhole.protocol.topic;

import static io.pigeonhole.layout.TopicSignals.FENCING;

import io.pigeonhole.layout.TopicSignals;
import java.lang.invoke.VarHandle;

/**
 * The word that lists the subscribers who may be asleep.
 *
 * <p>The publisher stores a trailer and then reads the word, while a subscriber raises its bit and then looks for a
 * trailer. Unless both fence in between, each can miss the other. The fence costs the publisher much of its rate, so it
 * pays only while the word is not 0. It keeps FENCING there for as long as subscribers keep falling asleep. One that
 * does not find FENCING may have been missed, and makes its first sleep a short one.
 */
public final class Sleepers {
    private final TopicSignals signals;
    private boolean tookAny;

    public Sleepers(TopicSignals signals) {
        this.signals = signals;
    }

    public boolean isFencing() {
        return (signals.sleepersAcquire() & FENCING) != 0;
    }

    /** Raises a seat's bit. The caller must then look once more. Returns whether that look is sure to be enough. */
    public boolean raise(int seat) {
        long word = signals.getAndSetSleeperBits(TopicSignals.bitOf(seat));
        VarHandle.fullFence(); // [wake] the subscriber's fence
        return (word & FENCING) != 0;
    }

    /** After a message: lowers the seats' bits that are up, and returns them. */
    public long take() {
        return signals.sleepersAcquire() == 0 ? 0 : takeSlowly();
    }

    /** Spares the publisher its fence, if nobody has slept since the last call. */
    public void relax() {
        if (!tookAny && signals.sleepersAcquire() == FENCING) {
            signals.compareAndSetSleepers(FENCING, 0);
        }
        tookAny = false;
    }

    private long takeSlowly() {
        VarHandle.fullFence(); // [wake] the publisher's fence
        for (long word; (word = signals.sleepersAcquire()) != FENCING; ) {
            if (signals.compareAndSetSleepers(word, FENCING)) {
                tookAny = true;
                return word & ~FENCING;
            }
        }
        return 0;
    }
}
