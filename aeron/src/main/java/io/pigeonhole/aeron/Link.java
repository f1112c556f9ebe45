package io.pigeonhole.aeron;

import io.aeron.Aeron;
import io.aeron.ExclusivePublication;
import io.aeron.Publication;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.driver.media.ReceiveChannelEndpoint;
import io.aeron.driver.status.SystemCounterDescriptor;
import io.aeron.logbuffer.BufferClaim;
import io.aeron.logbuffer.FragmentHandler;
import io.pigeonhole.MailboxException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.agrona.CloseHelper;
import org.agrona.concurrent.AgentInvoker;
import org.jspecify.annotations.Nullable;

/** An end's Aeron: a publication, a subscription, and perhaps a media driver. All of it runs in {@link #work}. */
final class Link implements AutoCloseable {
    /** Small enough for the 64 MB of shared memory that a container gets. */
    private static final int TERM_BYTES = 2 << 20;

    /** An embedded driver stops when its client does, so neither should take the other's pause for death. */
    private static final long PATIENCE_DAYS = 3650;

    private static final int MAX_FRAGMENTS = 64;

    /** A cycle of the driver moves one datagram each way. */
    private static final int MAX_DRIVER_CYCLES = 16;

    final BufferClaim claim = new BufferClaim();

    private final BridgeOptions options;
    private final @Nullable MediaDriver driver;
    private final @Nullable AgentInvoker driverInvoker;
    private final Aeron aeron;
    private final Subscription subscription;
    private final ExclusivePublication publication;
    private @Nullable Throwable error;

    Link(BridgeOptions options, Path driverDirectory, boolean sends) {
        int data = options.stream;
        int statuses = data + 1;
        this.options = options;
        MediaDriver embedded = null;
        Aeron client = null;
        try {
            Aeron.Context context =
                    new Aeron.Context().useConductorAgentInvoker(true).errorHandler(e -> error = e);
            if (options.driver == null) {
                embedded = launch(driverDirectory, sends);
                context.aeronDirectoryName(embedded.aeronDirectoryName())
                        .driverAgentInvoker(embedded.sharedAgentInvoker())
                        .driverTimeoutMs(TimeUnit.DAYS.toMillis(PATIENCE_DAYS));
            } else {
                context.aeronDirectoryName(options.driver.toString());
            }
            client = Aeron.connect(context);
            this.subscription = client.addSubscription(options.listen, sends ? statuses : data);
            this.publication = client.addExclusivePublication(options.peer, sends ? data : statuses);
        } catch (RuntimeException e) {
            CloseHelper.quietCloseAll(client, embedded);
            throw failure("start", e);
        }
        this.aeron = client;
        this.driver = embedded;
        this.driverInvoker = embedded == null ? null : embedded.sharedAgentInvoker();
    }

    int work() {
        int work = aeron.conductorAgentInvoker().invoke();
        for (int i = 0; driverInvoker != null && i < MAX_DRIVER_CYCLES && driverInvoker.invoke() > 0; i++) {
            work++;
        }
        Throwable reported = error;
        if (reported != null) {
            error = null;
            throw failure("run", reported);
        }
        return work;
    }

    /** The handler must not throw. */
    int poll(FragmentHandler handler) {
        return subscription.poll(handler, MAX_FRAGMENTS);
    }

    boolean hasPeer() {
        return publication.isConnected();
    }

    /** The most that one datagram carries. */
    int maxClaim() {
        return publication.maxPayloadLength();
    }

    /** Opens {@link #claim}, or returns false if the peer is absent or behind. */
    boolean tryClaim(int length) {
        long result = publication.tryClaim(length, claim);
        if (result == Publication.CLOSED || result == Publication.MAX_POSITION_EXCEEDED) {
            throw new MailboxException(
                    "Aeron has ended the publication to " + options.peer + "; start the bridge again");
        }
        return result > 0;
    }

    /** The datagrams that an embedded driver could not read as Aeron's. */
    long invalidPackets() {
        return driver == null
                ? 0
                : aeron.countersReader().getCounterValue(SystemCounterDescriptor.INVALID_PACKETS.id());
    }

    @Override
    public void close() {
        CloseHelper.closeAll(aeron, driver);
    }

    private static MediaDriver launch(Path directory, boolean sends) {
        return MediaDriver.launch(new MediaDriver.Context()
                .aeronDirectoryName(directory.toString())
                .dirDeleteOnStart(true)
                .dirDeleteOnShutdown(true)
                .threadingMode(ThreadingMode.INVOKER)
                .receiveChannelEndpointSupplier(sends ? StatusEndpoint::new : ReceiveChannelEndpoint::new)
                .publicationTermBufferLength(TERM_BYTES)
                .clientLivenessTimeoutNs(TimeUnit.DAYS.toNanos(PATIENCE_DAYS))
                .publicationUnblockTimeoutNs(TimeUnit.DAYS.toNanos(PATIENCE_DAYS + 1)));
    }

    private MailboxException failure(String action, Throwable cause) {
        String through = options.driver == null ? "" : " through the media driver in " + options.driver;
        return new MailboxException(
                "cannot " + action + " the bridge between " + options.listen + " and " + options.peer + through + ": "
                        + cause.getMessage(),
                cause);
    }
}
