package io.pigeonhole.aeron;

import io.aeron.driver.DataPacketDispatcher;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.media.ReceiveChannelEndpoint;
import io.aeron.driver.media.UdpChannel;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.agrona.concurrent.NanoClock;
import org.agrona.concurrent.status.AtomicCounter;
import org.jspecify.annotations.Nullable;

/**
 * The socket on which a sending end's embedded driver hears statuses. The driver would read it once for each datagram
 * that it sends, mostly in vain. So after an empty read, this leaves the socket alone for a moment.
 */
final class StatusEndpoint extends ReceiveChannelEndpoint {
    private static final long REST_NANOS = 25_000;

    private final NanoClock clock;
    private long emptyAt;

    StatusEndpoint(
            UdpChannel channel, DataPacketDispatcher dispatcher, AtomicCounter status, MediaDriver.Context context) {
        super(channel, dispatcher, status, context);
        this.clock = context.receiverCachedNanoClock();
        this.emptyAt = clock.nanoTime() - REST_NANOS;
    }

    @Override
    public @Nullable InetSocketAddress receive(ByteBuffer buffer) {
        long now = clock.nanoTime();
        if (now - emptyAt < REST_NANOS) {
            return null;
        }
        InetSocketAddress source = super.receive(buffer);
        if (source == null) {
            emptyAt = now;
        }
        return source;
    }
}
