package io.pigeonhole.internal.topic;

import io.pigeonhole.internal.directory.DataFile;
import io.pigeonhole.internal.directory.OpenDirectory;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.layout.SubscriberTable;
import io.pigeonhole.layout.TopicGeometry;
import io.pigeonhole.protocol.topic.TopicMemory;
import java.io.IOException;
import java.nio.file.Path;

/** An open topic's memory and locks, shared by its publisher and its subscribers. */
public final class TopicFiles extends OpenDirectory {
    public final TopicGeometry geometry;
    public final TopicMemory memory;

    TopicFiles(TopicDirectory directory, DataFile<TopicGeometry> data, LockFile locks) throws IOException {
        super(directory, data, locks);
        this.geometry = data.geometry();
        this.memory = new TopicMemory(geometry, data.mapped().load(0, geometry.controlBytes()), directory);
    }

    public boolean hasPublisher() {
        boolean alive = isAlive(TopicDirectory.PUBLISHER_ROLE, memory.signals.publisherEpochAcquire());
        if (alive || isPathTaken()) {
            checkInPlace();
        }
        checkNotAbandoned();
        return alive;
    }

    @Override
    protected void evictPeers() {
        memory.signals.evictPublisher();
        for (int seat = 0; seat < memory.seats.seats(); seat++) {
            memory.seats.evict(seat);
        }
    }

    boolean isSubscriberAlive(int seat, long tenancy) {
        return isAlive(TopicDirectory.roleOf(seat), SubscriberTable.epoch(tenancy));
    }

    Path bell(int seat) {
        return directory.path.resolve("bell-" + seat);
    }

    String describe(int seat, String name) {
        return (name.isEmpty() ? "the subscriber" : "the subscriber '" + name + "'") + " in seat " + seat;
    }
}
