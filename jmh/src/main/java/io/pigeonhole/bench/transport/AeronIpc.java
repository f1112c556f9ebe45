package io.pigeonhole.bench.transport;

import static io.aeron.CommonContext.IPC_CHANNEL;
import static io.aeron.protocol.DataHeaderFlyweight.HEADER_LENGTH;
import static java.util.concurrent.TimeUnit.HOURS;

import io.aeron.Aeron;
import io.aeron.Image;
import io.aeron.Publication;
import io.aeron.RethrowingErrorHandler;
import io.aeron.Subscription;
import io.aeron.driver.Configuration;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.FragmentHandler;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.AgentInvoker;
import org.agrona.concurrent.NoOpLock;

/**
 * Aeron IPC. A driver thread that spins would take one of the two cores, and one that sleeps would leave the
 * publication limit stale. So the sending process holds the driver, and runs it whenever the limit is in its way.
 */
@SuppressWarnings("ThreadPriorityCheck")
final class AeronIpc implements Transport {
    private static final Check.Words<DirectBuffer> WORDS = DirectBuffer::getLong;
    private static final int STREAM = 1;

    private final boolean exclusive;
    private final AtomicBoolean driverBusy = new AtomicBoolean();

    AeronIpc(boolean exclusive) {
        this.exclusive = exclusive;
    }

    @Override
    public List<Outlet> outlets(Link link) {
        AgentInvoker driver = launchDriver(link).sharedAgentInvoker();
        Aeron aeron = Aeron.connect(client(link).driverAgentInvoker(driver));
        Publication publication = exclusive
                ? aeron.addExclusivePublication(IPC_CHANNEL, STREAM)
                : aeron.addPublication(IPC_CHANNEL, STREAM);
        link.site().meet();
        while (!publication.isConnected()) {
            driver.invoke();
            Thread.yield();
        }
        return Collections.nCopies(
                link.senders(), payload -> publication.offer(payload.agrona, 0, payload.length) > 0 || refused(driver));
    }

    @Override
    public Inlet inlet(Link link, Check check) {
        link.site().meet();
        Aeron aeron = Aeron.connect(client(link));
        Subscription subscription = aeron.addSubscription(IPC_CHANNEL, STREAM);
        while (subscription.hasNoImages()) {
            aeron.conductorAgentInvoker().invoke();
            Thread.yield();
        }
        Image image = subscription.imageAtIndex(0);
        FragmentHandler whole = (buffer, offset, length, header) -> check.message(WORDS, buffer, offset, length);
        FragmentHandler parts = (buffer, offset, length, header) -> check.fragment(WORDS, buffer, offset, length);
        FragmentHandler handler = link.bytes() <= image.mtuLength() - HEADER_LENGTH ? whole : parts;
        return () -> image.poll(handler, POLL_LIMIT);
    }

    private boolean refused(AgentInvoker driver) {
        if (driverBusy.compareAndSet(false, true)) {
            driver.invoke();
            driverBusy.set(false);
        }
        return false;
    }

    /** Nothing runs while the other lanes have their turn, hence the long timeouts. */
    private static MediaDriver launchDriver(Link link) {
        return MediaDriver.launch(new MediaDriver.Context()
                .aeronDirectoryName(link.path().toString())
                .threadingMode(ThreadingMode.INVOKER)
                .ipcTermBufferLength(2 * link.sharedRingBytes())
                .ipcMtuLength(Configuration.MAX_UDP_PAYLOAD_LENGTH)
                .termBufferSparseFile(false)
                .clientLivenessTimeoutNs(HOURS.toNanos(1))
                .publicationUnblockTimeoutNs(HOURS.toNanos(2)));
    }

    private static Aeron.Context client(Link link) {
        return new Aeron.Context()
                .aeronDirectoryName(link.path().toString())
                .useConductorAgentInvoker(true)
                .clientLock(NoOpLock.INSTANCE)
                .preTouchMappedMemory(true)
                .subscriberErrorHandler(RethrowingErrorHandler.INSTANCE)
                .driverTimeoutMs(HOURS.toMillis(1));
    }
}
