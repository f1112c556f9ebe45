package io.pigeonhole.bench.job;

import io.pigeonhole.bench.transport.Check;
import io.pigeonhole.bench.transport.Payload;
import io.pigeonhole.bench.worker.Job;
import io.pigeonhole.bench.worker.Lane;
import io.pigeonhole.bench.worker.Site;
import io.pigeonhole.group.Group;
import io.pigeonhole.group.SendMode;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A group's blocking calls, as {@code mpi.c} makes Open MPI's. */
final class Groups {
    private static final Check.Words<ByteBuffer> WORDS = ByteBuffer::getLong;
    private static final int TAG = 1;

    private final Group group;
    private final Payload payload;
    private final ByteBuffer received;
    private final Check check;
    private final int other;
    private long sent;

    private Groups(Site site, int bytes) {
        this.group = Group.join(site.directory.resolve("group"), site.rank, site.ranks);
        this.payload = new Payload(bytes);
        this.received = new Payload(bytes).buffer;
        this.check = Check.ofOneSize(bytes, () -> {});
        this.other = 1 - site.rank;
    }

    static Job open(Lane lane, Site site) throws IOException {
        Groups rank = new Groups(site, lane.bytes());
        Lockstep.Operation operation = switch (lane.work()) {
            case MATCHED_ROUND_TRIP -> site.leads() ? rank::ask : rank::answer;
            case SYNCHRONOUS_SEND -> site.leads() ? () -> rank.send(SendMode.SYNCHRONOUS) : rank::receive;
            default -> rank.group::barrier;
        };
        return new Lockstep(site, lane.amount(), operation);
    }

    private void ask() {
        send(SendMode.BUFFERED);
        receive();
    }

    private void answer() {
        receive();
        send(SendMode.BUFFERED);
    }

    private void send(SendMode mode) {
        payload.stamp(++sent, 0, false);
        group.send(other, TAG, payload.buffer, 0, payload.length, mode);
    }

    private void receive() {
        check.message(WORDS, received, 0, group.receive(other, TAG, received, 0, payload.length));
    }
}
