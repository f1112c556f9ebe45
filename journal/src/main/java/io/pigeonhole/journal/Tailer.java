package io.pigeonhole.journal;

import io.pigeonhole.MailboxException;
import io.pigeonhole.journal.Stepper.Step;
import java.nio.file.Path;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.queue.RollCycle;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.wire.DocumentContext;

/** Reads a queue's excerpts in order, and finds one by its index or its time. */
final class Tailer implements AutoCloseable {
    /** What the last successful read found. */
    final Excerpt excerpt = new Excerpt();

    private final Path directory;
    private final SingleChronicleQueue queue;
    private final ExcerptTailer tailer;
    private final Stepper stepper = new Stepper();
    private long index = -1;

    /** Until it is, the next read looks for the first excerpt. */
    private boolean isPlaced;

    /** Whether the stepper has left Chronicle's tailer behind. */
    private boolean isAhead;

    Tailer(Path directory, SingleChronicleQueue queue) {
        this.directory = directory;
        this.queue = queue;
        this.tailer = queue.createTailer();
        tailer.singleThreadedCheckDisabled(true);
    }

    /** Reads the next excerpt, if there is one. */
    boolean read() {
        Step step = stepper.step();
        if (step == Step.FOUND) {
            index++;
            isAhead = true;
            decode();
            return true;
        }
        return step == Step.ASK_TAILER && askTailer();
    }

    /** The index of {@link #excerpt}, or -1 before the first. */
    long index() {
        return index;
    }

    /** Reads the excerpt with this index, or returns false and stands anywhere. */
    boolean readAt(long wanted) {
        return moveTo(wanted) && read() && index == wanted;
    }

    /** Reads the last excerpt, and returns its index, or -1 if there is none. */
    long readLast() {
        readUpTo(Long.MAX_VALUE);
        return index;
    }

    /**
     * Reads the first excerpt of this time or later, or returns false at the end. Times never go back, so it halves its
     * way through the newest file that begins earlier.
     */
    boolean readUpTo(long time) {
        RollCycle cycles = queue.rollCycle();
        int cycle = queue.lastCycle();
        while (cycle >= queue.firstCycle() && !isBefore(cycles.toIndex(cycle, 0), time)) {
            cycle--;
        }
        if (cycle < queue.firstCycle()) {
            leaveStepper();
            isPlaced = false;
        } else {
            long before = cycles.toIndex(cycle, 0);
            for (long step = Long.highestOneBit(cycles.maxMessagesPerCycle() - 1); step > 0; step /= 2) {
                before += isBefore(before + step, time) ? step : 0;
            }
            readAt(before);
        }
        while (read()) {
            if (excerpt.time() >= time) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void close() {
        leaveStepper();
        tailer.close();
    }

    private boolean askTailer() {
        if (isAhead) {
            catchUp();
        } else if (!isPlaced && !moveToFirst()) {
            return false;
        }
        leaveStepper();
        try (DocumentContext document = tailer.readingDocument()) {
            if (!document.isPresent()) {
                return false;
            }
            index = document.index();
            stepper.enter(document.wire().bytes());
            decode();
            return true;
        }
    }

    /** Chronicle's own way goes by its list of files, which still has those that the user has deleted. */
    private boolean moveToFirst() {
        int last = queue.lastCycle();
        for (int cycle = queue.firstCycle(); cycle <= last; cycle++) {
            if (moveTo(queue.rollCycle().toIndex(cycle, 0))) {
                return true;
            }
        }
        return false;
    }

    /** Moves Chronicle's tailer behind the excerpt that was read last. */
    private void catchUp() {
        if (!moveTo(index)) {
            throw damaged();
        }
        tailer.readingDocument().close();
    }

    private void decode() {
        if (!excerpt.decode(stepper.address(), stepper.size())) {
            throw damaged();
        }
    }

    private MailboxException damaged() {
        return new MailboxException("the excerpt at index 0x" + Long.toHexString(index) + " of " + directory
                + " is damaged, or no recorder wrote it; give each journal a directory of its own");
    }

    private boolean moveTo(long wanted) {
        leaveStepper();
        boolean found = tailer.moveToIndex(wanted);
        isPlaced |= found;
        return found;
    }

    private void leaveStepper() {
        stepper.leave();
        isAhead = false;
    }

    private boolean isBefore(long index, long time) {
        return readAt(index) && excerpt.time() < time;
    }
}
