package io.pigeonhole.journal;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.window.Window;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * How far each slot has been recorded, in a window beside the queue's files. The window's owner is the journal's one
 * recorder. A position is stored after its excerpt, so only the queue's last excerpt can be missing here.
 *
 * <pre>
 *   0  the id of the mailbox or topic
 *   8  the index of the last excerpt from an earlier id, or -1
 *  16  for each of 1,024 slots, the position of its last recorded message
 * </pre>
 */
final class Progress implements AutoCloseable {
    private static final int SOURCE = 0;
    private static final int EARLIER_INDEX = SOURCE + Long.BYTES;
    private static final int POSITIONS = EARLIER_INDEX + Long.BYTES;
    private static final int BYTES = POSITIONS + Excerpt.MAX_SLOTS * Long.BYTES;

    private final Window window;
    private final long[] positions = new long[Excerpt.MAX_SLOTS];

    Progress(Path directory) {
        Path file = directory.resolve("progress");
        try {
            window = Files.exists(file) ? Window.register(file) : Window.allocate(file, BYTES);
        } catch (MailboxBusyException e) {
            throw new MailboxBusyException("the journal " + directory
                    + " has a live recorder, and the limit is one; close it, or record into another directory");
        }
    }

    /** Goes on from the queue's last excerpt, which is ignored if there is none and so the index is -1. */
    void resume(long source, long lastIndex, Excerpt last) {
        if (window.getLongAcquire(SOURCE) != source || lastIndex < 0) {
            window.putLongRelease(SOURCE, 0);
            window.put(POSITIONS, positions, 0, positions.length);
            window.putLongRelease(EARLIER_INDEX, lastIndex);
            window.putLongRelease(SOURCE, source);
        } else if (lastIndex > window.getLongAcquire(EARLIER_INDEX)) {
            window.get(POSITIONS, positions, 0, positions.length);
            advance(last.slot(), last.position());
        }
    }

    boolean holds(int slot, long position) {
        return position <= positions[slot];
    }

    void advance(int slot, long position) {
        positions[slot] = position;
        window.putLongRelease(POSITIONS + (long) slot * Long.BYTES, position);
    }

    @Override
    public void close() {
        window.close();
    }
}
