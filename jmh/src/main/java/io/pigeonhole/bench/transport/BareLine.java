package io.pigeonhole.bench.transport;

import io.pigeonhole.bench.worker.SharedWords;
import java.io.IOException;
import java.util.List;

/** The physical limit: the stamp alone, in one word. It has no queue, so it serves only for round trips. */
final class BareLine implements Transport {
    /** Far enough that no prefetcher fetches one direction's line with the other's. */
    static final int APART = 2048;

    static final int TOGETHER = Long.BYTES;

    private final int replyOffset;
    private final boolean tight;
    private long seen;

    BareLine(int replyOffset, boolean tight) {
        this.replyOffset = replyOffset;
        this.tight = tight;
    }

    @Override
    public List<Outlet> outlets(Link link) throws IOException {
        SharedWords words = open(link);
        int offset = offset(link);
        return List.of(payload -> {
            words.putRelease(offset, payload.stamp());
            return true;
        });
    }

    @Override
    public Inlet inlet(Link link, Check check) throws IOException {
        SharedWords words = open(link);
        int offset = offset(link);
        return () -> {
            long before = seen;
            long stamp;
            while ((stamp = words.getAcquire(offset)) == before) {
                if (!tight) {
                    Thread.onSpinWait();
                }
            }
            seen = stamp;
            check.stamp(stamp);
            return 1;
        };
    }

    private int offset(Link link) {
        return link.isReply() ? replyOffset : 0;
    }

    private static SharedWords open(Link link) throws IOException {
        return new SharedWords(link.path().resolveSibling("lines"));
    }
}
