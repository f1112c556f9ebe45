package io.pigeonhole.topic;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.directory.Inspection;
import io.pigeonhole.internal.topic.TopicDirectory;
import io.pigeonhole.layout.SubscriberTable;
import io.pigeonhole.layout.TopicGeometry;
import io.pigeonhole.protocol.topic.TopicMemory;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A look at a topic from outside. It creates nothing and writes nothing, and no peer notices it; but {@link Topic#delete}
 * counts a look in progress as a use. Peers run on meanwhile, so the numbers are from slightly different moments.
 *
 * <pre>{@code
 * for (SubscriberStatus subscriber : TopicStatus.of(Topic.pathOf("quotes")).subscribers()) {
 *     System.out.println(subscriber.name() + " is " + subscriber.lag() + " messages behind");
 * }
 * }</pre>
 */
public final class TopicStatus {
    private final Path path;
    private final TopicGeometry geometry;
    private final boolean fromEarlierBoot;
    private final boolean hasPublisher;
    private final long publisherPid;
    private final long published;
    private final long refusals;
    private final int standbys;
    private final List<SubscriberStatus> subscribers;

    private TopicStatus(TopicDirectory directory, Inspection<TopicGeometry> inspection) throws IOException {
        this.path = directory.path;
        this.geometry = inspection.data().geometry();
        this.fromEarlierBoot = inspection.isFromEarlierBoot();
        TopicMemory memory = new TopicMemory(geometry, inspection.data().control(), directory);
        this.hasPublisher = inspection.isAlive(TopicDirectory.PUBLISHER_ROLE, memory.signals.publisherEpochAcquire());
        this.publisherPid = fromEarlierBoot ? 0 : memory.signals.publisherPid();
        this.published = fromEarlierBoot ? 0 : memory.published();
        this.refusals = fromEarlierBoot ? 0 : memory.counts.refusals();
        this.standbys = inspection.ownerStandbys();
        List<SubscriberStatus> found = new ArrayList<>();
        for (int seat = 0; seat < geometry.subscribers() && !fromEarlierBoot; seat++) {
            long tenancy = memory.seats.tenancyAcquire(seat);
            int kind = SubscriberTable.kind(tenancy);
            if (kind == SubscriberTable.FREE || kind > SubscriberTable.NAMED_CURSOR) {
                continue;
            }
            boolean alive = inspection.isAlive(TopicDirectory.roleOf(seat), SubscriberTable.epoch(tenancy));
            SubscriberStatus subscriber =
                    new SubscriberStatus(seat, memory.subscriberState(seat), kind, alive, published, inspection);
            VarHandle.loadLoadFence(); // the words were one subscriber's if the seat has not changed hands
            long after = memory.seats.tenancyAcquire(seat);
            boolean isCursor = kind == SubscriberTable.NAMED_CURSOR && SubscriberTable.kind(after) == kind;
            if (isCursor || (alive && after == tenancy)) {
                found.add(subscriber);
            }
        }
        this.subscribers = List.copyOf(found);
    }

    /**
     * Looks at the topic in this directory.
     *
     * @param directory the topic's own directory
     * @return what the look found
     * @throws MailboxException if there is none, or its files cannot be used
     */
    public static TopicStatus of(Path directory) {
        TopicDirectory topic = new TopicDirectory(directory);
        try (Inspection<TopicGeometry> inspection = topic.inspect()) {
            return new TopicStatus(topic, inspection);
        } catch (IOException e) {
            throw topic.failure("look at", e);
        }
    }

    /**
     * Whether this directory holds a topic, even a damaged one.
     *
     * @param directory any path
     * @return false if nothing is there, or something else is
     * @throws MailboxException if this user may not look
     */
    public static boolean exists(Path directory) {
        return new TopicDirectory(directory).exists();
    }

    /** {@return the topic's directory, as an absolute path} */
    public Path path() {
        return path;
    }

    /** {@return the topic's sizes, all stated} */
    public TopicOptions options() {
        return TopicOptions.of(geometry);
    }

    /** {@return whether the files date from before a reboot} Such a topic shows as empty, as it will be once opened. */
    public boolean isFromEarlierBoot() {
        return fromEarlierBoot;
    }

    /** {@return whether a publisher was alive, even a stopped one} */
    public boolean hasPublisher() {
        return hasPublisher;
    }

    /** {@return the last publisher's process id in its own namespace, as a hint, or 0 if there never was one} */
    public long publisherPid() {
        return publisherPid;
    }

    /** {@return the number of the last message, or 0 before the first} */
    public long published() {
        return published;
    }

    /**
     * {@return how many messages and claims have found the ring full, which only a lossless subscriber causes} One that
     * waits for room counts once.
     */
    public long refusals() {
        return refusals;
    }

    /** {@return how many are waiting for the publisher's place, up to 16} */
    public int standbys() {
        return standbys;
    }

    /** {@return the live subscribers and the named cursors, by seat} */
    public List<SubscriberStatus> subscribers() {
        return subscribers;
    }
}
