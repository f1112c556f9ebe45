package io.pigeonhole.protocol.group;

import io.pigeonhole.layout.CollectiveMemory;
import java.lang.invoke.VarHandle;

/**
 * One rank's arrivals at barriers, and what it has seen of the others'. A rank arrives again only after it has seen all
 * arrive, so none is ever more than one ahead, and two places for each rank's words and data are enough.
 */
public final class Arrivals {
    private final CollectiveMemory memory;
    private final int self;

    /** Copied as they are seen: by the time that they are used, the line may have moved to another core. */
    private final long[] words;

    private final long[] values;
    private long arrival = CollectiveMemory.FIRST_ARRIVAL - 1;

    /** Every rank below this one is known to have arrived. */
    private int seen;

    private boolean anySent;
    private boolean agreed;
    private boolean announced;

    public Arrivals(CollectiveMemory memory, int self) {
        this.memory = memory;
        this.self = self;
        this.words = new long[memory.ranks];
        this.values = new long[memory.ranks];
    }

    /** Where this rank may write data for its next arrival, once it has seen all make the last. */
    public int nextStaging() {
        return memory.stagingOffset(self, arrival + 1);
    }

    /** Where a rank's data for the last arrival is, until this rank arrives again. */
    public int stagingOf(int rank) {
        return memory.stagingOffset(rank, arrival);
    }

    /** Publishes the arrival and all that was written before it. {@link #owesWakeUp} must follow. */
    public void arrive(long signature, long value, boolean sent) {
        long next = arrival + 1;
        long word = CollectiveMemory.word(next, signature, sent);
        memory.putValue(self, next, value);
        memory.putWordRelease(self, next, word); // [arrival] release, [staging] release
        arrival = next;
        words[self] = word;
        values[self] = value;
        anySent = sent;
        agreed = true;
        seen = 0;
    }

    public boolean haveAllArrived() {
        for (; seen < words.length; seen++) {
            if (seen != self) {
                long word = memory.wordAcquire(seen, arrival); // [arrival] acquire, [staging] acquire
                if (!CollectiveMemory.isOf(word, arrival)) {
                    return false;
                }
                values[seen] = memory.value(seen, arrival);
                words[seen] = word;
                anySent |= CollectiveMemory.hasSent(word);
                agreed &= CollectiveMemory.signature(word) == signatureOf(self);
            }
        }
        return true;
    }

    /** Whether a rank has made this rank's last arrival, if {@code ahead} is 0, or its next, if that is 1. */
    public boolean hasArrived(int rank, int ahead) {
        return CollectiveMemory.isOf(memory.wordAcquire(rank, arrival + ahead), arrival + ahead);
    }

    /** Whether this rank must wake the sleepers. The last of all ranks to ask sees every arrival. */
    public boolean owesWakeUp() {
        VarHandle.fullFence(); // [barrier-sleep]
        return (memory.sleepers(0) | memory.sleepers(Long.SIZE)) != 0 && haveAllArrived();
    }

    /** Asks to be woken. The rank may sleep if it then finds that not all have arrived. */
    public void announceSleep() {
        announced = true;
        memory.addSleeper(self);
        VarHandle.fullFence(); // [barrier-sleep]
    }

    /** Spares the others a wake-up that is no longer needed. */
    public void withdrawSleep() {
        if (announced) {
            announced = false;
            memory.removeSleeper(self);
        }
    }

    /** Whether any rank had sent a frame since its previous arrival. This and the rest hold once all have arrived. */
    public boolean hasAnySent() {
        return anySent;
    }

    public boolean doSignaturesAgree() {
        return agreed;
    }

    public long signatureOf(int rank) {
        return CollectiveMemory.signature(words[rank]);
    }

    public long valueOf(int rank) {
        return values[rank];
    }
}
