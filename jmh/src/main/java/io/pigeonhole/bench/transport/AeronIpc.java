package io.pigeonhole.bench.transport;

import static io.aeron.CommonContext.IPC_CHANNEL;
import static io.aeron.protocol.DataHeaderFlyweight.HEADER_LENGTH;
import static java.util.concurrent.TimeUnit.HOURS;

import io.aeron.Aeron;
import io.aeron.ExclusivePublication;
import io.aeron.Image;
import io.aeron.Publication;
import io.aeron.RethrowingErrorHandler;
import io.aeron.Subscription;
import io.aeron.driver.Configuration;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.BufferClaim;
import io.aeron.logbuffer.FragmentHandler;
import io.aeron.logbuffer.LogBufferDescriptor;
import io.pigeonhole.bench.report.Units;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.AgentInvoker;
import org.agrona.concurrent.NoOpLock;

/**
 * Aeron IPC. A driver thread that spins would take one of the two cores, and one that sleeps would leave the
 * publication limit stale. So the sending process holds the driver, and runs it whenever the limit is in its way.
 */
@SuppressWarnings("ThreadPriorityCheck")
final class AeronIpc implements Batching {
    private static final Check.Words<DirectBuffer> WORDS = DirectBuffer::getLong;
    private static final int STREAM = 1;
    private static final int SMALL_TERM_BYTES = 256 << 10;

    /** All but the last give each sender an exclusive publication. */
    enum SetUp {
        OFFER,
        CLAIM,
        SMALL_TERMS,
        SHARED
    }

    private final SetUp setUp;
    private final int subscribers;
    private final AtomicBoolean driverBusy = new AtomicBoolean();

    AeronIpc(SetUp setUp) {
        this(setUp, 1);
    }

    AeronIpc(SetUp setUp, int subscribers) {
        this.setUp = setUp;
        this.subscribers = subscribers;
    }

    @Override
    public List<Outlet> outlets(Link link) {
        AgentInvoker driver = launchDriver(link).sharedAgentInvoker();
        if (setUp == SetUp.SHARED) {
            Publication shared = connect(link, driver, aeron -> aeron.addPublication(IPC_CHANNEL, STREAM))
                    .get(0);
            return Collections.nCopies(link.senders(), offering(shared, driver));
        }
        return connect(link, driver, AeronIpc::addExclusive).stream()
                .map(publication ->
                        setUp == SetUp.OFFER ? offering(publication, driver) : claiming(publication, driver))
                .toList();
    }

    @Override
    public BatchOutlet batchOutlet(Link link) {
        AgentInvoker driver = launchDriver(link).sharedAgentInvoker();
        AeronBlocks blocks =
                new AeronBlocks(connect(link, driver, AeronIpc::addExclusive).get(0), link.bytes());
        return payloads -> blocks.offer(payloads) || refused(driver);
    }

    @Override
    public Inlet inlet(Link link, Check check) {
        link.site().meet();
        Aeron aeron = Aeron.connect(client(link));
        Inlet[] inlets = new Inlet[subscribers];
        for (int i = 0; i < subscribers; i++) {
            inlets[i] = subscribe(aeron, link, i == subscribers - 1 ? check : Check.ofStream(link));
        }
        if (subscribers > 1) {
            link.site().meet();
        }
        return Inlet.inTurn(inlets);
    }

    private Inlet subscribe(Aeron aeron, Link link, Check check) {
        Subscription subscription = aeron.addSubscription(IPC_CHANNEL, STREAM);
        while (subscription.imageCount() < publications(link)) {
            aeron.conductorAgentInvoker().invoke();
            Thread.yield();
        }
        Image[] images = subscription.images().toArray(Image[]::new);
        Image first = images[0];
        boolean whole = link.bytes() <= first.mtuLength() - HEADER_LENGTH;
        // One handler for all sizes, so that the call to it stays monomorphic across a sweep.
        FragmentHandler handler = (buffer, offset, length, header) -> {
            if (whole) {
                check.message(WORDS, buffer, offset, length);
            } else {
                check.fragment(WORDS, buffer, offset, length);
            }
        };
        return images.length == 1 ? () -> first.poll(handler, POLL_LIMIT) : () -> pollEach(images, handler);
    }

    private static int pollEach(Image[] images, FragmentHandler handler) {
        int fragments = 0;
        for (Image image : images) {
            fragments += image.poll(handler, POLL_LIMIT);
        }
        return fragments;
    }

    private Outlet offering(Publication publication, AgentInvoker driver) {
        return payload -> publication.offer(payload.agrona, 0, payload.length) > 0 || refused(driver);
    }

    private Outlet claiming(ExclusivePublication publication, AgentInvoker driver) {
        BufferClaim claim = new BufferClaim();
        return payload -> {
            if (publication.tryClaim(payload.length, claim) < 0) {
                return refused(driver);
            }
            claim.putBytes(payload.agrona, 0, payload.length).commit();
            return true;
        };
    }

    private static ExclusivePublication addExclusive(Aeron aeron) {
        return aeron.addExclusivePublication(IPC_CHANNEL, STREAM);
    }

    private int publications(Link link) {
        return setUp == SetUp.SHARED ? 1 : link.senders();
    }

    /** Adds the link's publications, waits for the receiver, and notes the sizes that the driver granted. */
    private <P extends Publication> List<P> connect(Link link, AgentInvoker driver, Function<Aeron, P> add) {
        Aeron aeron = Aeron.connect(client(link).driverAgentInvoker(driver));
        List<P> publications = new ArrayList<>();
        while (publications.size() < publications(link)) {
            publications.add(add.apply(aeron));
        }
        link.site().meet();
        while (!publications.stream().allMatch(each -> each.isConnected() && each.availableWindow() > 0)) {
            driver.invoke();
            Thread.yield();
        }
        if (subscribers > 1) {
            while (!link.site().hasOtherArrived()) { // every subscription needs the driver
                driver.invoke();
                Thread.yield();
            }
            link.site().meet();
        }
        P first = publications.get(0);
        link.site()
                .note("%d terms of %s a publication, a window of %s and an MTU of %s."
                        .formatted(
                                LogBufferDescriptor.PARTITION_COUNT,
                                Units.size(first.termBufferLength()),
                                Units.size((int) first.availableWindow()),
                                Units.size(first.maxPayloadLength() + HEADER_LENGTH)));
        return publications;
    }

    private boolean refused(AgentInvoker driver) {
        if (driverBusy.compareAndSet(false, true)) {
            driver.invoke();
            driverBusy.set(false);
        }
        return false;
    }

    /** Nothing runs while the other lanes have their turn, hence the long timeouts. */
    private MediaDriver launchDriver(Link link) {
        int termBytes = switch (setUp) {
            case SMALL_TERMS -> SMALL_TERM_BYTES;
            case SHARED -> 2 * link.sharedRingBytes();
            default -> 2 * link.ringBytes();
        };
        return MediaDriver.launch(new MediaDriver.Context()
                .aeronDirectoryName(link.path().toString())
                .threadingMode(ThreadingMode.INVOKER)
                .ipcTermBufferLength(termBytes)
                .ipcMtuLength(Math.min(Configuration.MAX_UDP_PAYLOAD_LENGTH, termBytes / 8))
                .counterValuesBufferLength(1 << 20)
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
