package io.pigeonhole.bench.transport;

import io.pigeonhole.bench.worker.Site;
import java.nio.file.Path;
import org.agrona.BitUtil;

/** One direction between two processes, for messages of one size or, if mixed, of sizes up to it. */
public record Link(Site site, boolean isReply, int bytes, int senders, boolean mixed) {
    public Link(Site site, boolean isReply, int bytes, int senders) {
        this(site, isReply, bytes, senders, false);
    }

    public Path path() {
        return site.directory.resolve(isReply ? "back" : "out");
    }

    /** Pigeonhole's default, unless Agrona's limit of an eighth of the ring for a message needs more. */
    int ringBytes() {
        return Math.max(1 << 20, BitUtil.findNextPositivePowerOfTwo(8 * bytes));
    }

    /** A ring that all senders share has as much room as their slots together, up to what a cache can hold. */
    int sharedRingBytes() {
        return ringBytes() * Math.min(senders, 4);
    }
}
