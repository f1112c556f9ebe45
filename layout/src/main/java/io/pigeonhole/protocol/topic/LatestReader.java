package io.pigeonhole.protocol.topic;

import io.pigeonhole.layout.LatestTable;
import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.SubscriberState;
import java.lang.invoke.VarHandle;

/**
 * Reads a topic's latest table. The table's log says which tags have changed. A reader that has just joined, or that the
 * log has left behind, scans every tag.
 */
final class LatestReader extends TopicReader {
    private final LatestTable table;
    private final Damage damage;
    private final Region copy;

    /** For each tag, the number of the last message that was passed. */
    private final long[] seen;

    private final long joinedAt;

    /** Every message up to this one has been passed or replaced, or will have been when the scan ends. */
    private long through;

    /** The tag that the scan has reached, which is beyond the table if there is no scan. */
    private int scanned;

    private long passedSinceJoining;

    LatestReader(LatestTable table, SubscriberState state, Damage damage) {
        super(state);
        this.table = table;
        this.damage = damage;
        this.copy = newCopy(table.maxBytes);
        this.seen = new long[table.tags];
        this.joinedAt = table.headAcquire();
        this.through = joinedAt;
    }

    @Override
    public Region payloads() {
        return copy;
    }

    @Override
    public boolean next() {
        if (isScanning() && scan()) {
            return true;
        }
        long head = table.headAcquire();
        if (head < through || through < 0) {
            throw damage.damaged("the latest table");
        }
        while (through < head) {
            int changed = table.tagOf(through + 1);
            if (changed == LatestTable.FORGOTTEN) {
                through = head;
                scanned = 0;
                return scan();
            }
            if (seen[changed] <= through && load(changed)) { // once a round, so that a busy tag hides no other
                return true;
            }
            through++;
            record();
        }
        return false;
    }

    @Override
    public void advance() {
        seen[tag] = number;
        if (number > joinedAt) {
            passedSinceJoining++;
        }
        if (isScanning()) {
            scanned++;
        } else {
            through++;
        }
        record();
    }

    @Override
    public boolean isCaughtUp() {
        return !isScanning() && table.headAcquire() == through;
    }

    private boolean isScanning() {
        return scanned < seen.length;
    }

    private boolean scan() {
        for (; isScanning(); scanned++) {
            if (load(scanned)) {
                return true;
            }
        }
        record();
        return false;
    }

    /** Copies a tag's message if it is new. One that is overwritten meanwhile has a successor further on in the log. */
    private boolean load(int wanted) {
        int newer = table.newerCopy(wanted);
        long stamp = table.stampAcquire(newer); // [stamp] acquire
        if (stamp <= seen[wanted]) {
            return false;
        }
        int copied = table.getPayload(newer, copy);
        VarHandle.loadLoadFence(); // [stamp] the subscriber's fence
        if (table.stampAcquire(newer) != stamp) {
            return false;
        }
        if (copied < 0 || stamp - 1 > table.headAcquire()) {
            throw damage.damaged("the latest table");
        }
        tag = wanted;
        size = copied;
        number = stamp;
        return true;
    }

    /** A message that was passed ahead of its turn hides a missed one, but only until the reader has caught up. */
    private void record() {
        if (!isScanning()) {
            missed = Math.max(missed, through - joinedAt - passedSinceJoining);
            state.putMissed(missed);
            state.putHandledRelease(through);
        }
    }
}
