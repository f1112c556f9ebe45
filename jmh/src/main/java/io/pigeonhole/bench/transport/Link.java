package io.pigeonhole.bench.transport;

import io.pigeonhole.bench.worker.Site;
import java.nio.file.Path;

/** One direction between two processes, for messages of one size. */
public record Link(Site site, boolean isReply, int bytes, int senders) {
    public Path path() {
        return site.directory.resolve(isReply ? "back" : "out");
    }

    /** Pigeonhole's default, unless Agrona's limit of an eighth of the ring for a message needs more. */
    int ringBytes() {
        return Math.max(1 << 20, 8 * bytes);
    }

    /** A ring that all senders share has as much room as their slots together, up to what a cache can hold. */
    int sharedRingBytes() {
        return ringBytes() * Math.min(senders, 4);
    }
}
