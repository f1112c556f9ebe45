package io.pigeonhole.stress;

import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.Signals;
import io.pigeonhole.protocol.GlobalFlag;
import io.pigeonhole.protocol.SlotReader;
import io.pigeonhole.protocol.Sweep;

/** The shipped global flag and sweep, over slot 0. */
final class Box {
    static final long BIT = Signals.bitOf(0);
    static final long OTHER_BIT = Signals.bitOf(1);

    private static final int FLAG = Slab.offsetWrittenBy(region -> new Signals(region).getAndSetFlagBits(1));

    private final Region words = Slab.take(Signals.BYTES);
    final Signals signals = new Signals(words);
    final GlobalFlag flag = new GlobalFlag(signals);
    final Sweep<SlotReader> sweep = new Sweep<>(flag);
    final Slot slot = new Slot();

    /** Starts with these bits of the global flag up. */
    Box(long bits) {
        sweep.add(slot.reader);
        flag.restore(bits);
    }

    /** Sends a message as a sender does, and returns whether it would ring the bell. */
    boolean send() {
        slot.send(Slot.FIRST, Slot.ONE_LINE);
        return flag.raise(BIT);
    }

    /** The same, for a twin that skips the fence when its bit seems to be up. */
    boolean sendUnfenced() {
        slot.send(Slot.FIRST, Slot.ONE_LINE);
        return !isUp(BIT) && flag.raise(BIT);
    }

    boolean isUp(long bit) {
        return (flag.load() & bit) != 0;
    }

    /** Polls as a receiver does, until it finds something or has polled this often. */
    Seen poll(int polls) {
        for (int i = 0; i < polls; i++) {
            SlotReader busy = sweep.begin();
            if (busy != null && busy.next()) {
                return slot.receive();
            }
        }
        return Seen.NOTHING;
    }

    void putFlagPlain(long word) {
        words.putLong(FLAG, word);
    }
}
