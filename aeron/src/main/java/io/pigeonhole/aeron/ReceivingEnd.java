package io.pigeonhole.aeron;

import io.aeron.logbuffer.FragmentHandler;
import org.agrona.DirectBuffer;

/** Delivers what arrives, and says how far it has come. While the destination is full it reads nothing more. */
final class ReceivingEnd extends End {
    /** While datagrams keep coming, a status for each would cost as much as they do. */
    private static final int STATUS_BYTES = 128 << 10;

    private final Destination destination;
    private final Decoder decoder;
    private final FragmentHandler onData = (buffer, at, length, header) -> onData(buffer, at, length);
    private boolean isHeldUp;
    private long reportedSession;
    private long reportedOffset;
    private long reportedAt = System.nanoTime();

    ReceivingEnd(Link link, Destination destination, Home home) {
        super(link);
        this.destination = destination;
        this.decoder = new Decoder(destination, home);
    }

    @Override
    int work(long now) {
        long before = decoder.delivered();
        int work = isHeldUp ? 0 : link.poll(onData);
        isHeldUp = true; // in case the destination throws
        isHeldUp = !decoder.deliver();
        if (isHeldUp && link.hasPeer()) {
            heard(); // by Aeron, as this end reads nothing now
        }
        work += decoder.delivered() == before ? 0 : 1;
        long unreported = decoder.delivered() - reportedOffset;
        if (decoder.session() != reportedSession
                || unreported >= (work == 0 ? 1 : STATUS_BYTES)
                || now - reportedAt >= Wire.HEARTBEAT_NANOS) {
            report(now);
        }
        return work;
    }

    @Override
    long carried() {
        return decoder.carried();
    }

    @Override
    long refused() {
        return decoder.refused();
    }

    @Override
    String obstacle() {
        return isHeldUp ? destination.obstacle() : "";
    }

    private void onData(DirectBuffer buffer, int at, int length) {
        if (decoder.accept(buffer, at, length)) {
            heard();
        }
    }

    private void report(long now) {
        if (link.tryClaim(Wire.HEADER)) {
            reportedSession = decoder.session();
            reportedOffset = decoder.delivered();
            reportedAt = now;
            Wire.putStatus(
                    link.claim.buffer(),
                    link.claim.offset(),
                    reportedSession,
                    reportedOffset,
                    destination.maxTag(),
                    destination.maxBytes());
            link.claim.commit();
        }
    }
}
