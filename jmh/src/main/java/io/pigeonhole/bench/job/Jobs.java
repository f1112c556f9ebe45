package io.pigeonhole.bench.job;

import io.pigeonhole.bench.transport.Batching;
import io.pigeonhole.bench.transport.Link;
import io.pigeonhole.bench.transport.Transport;
import io.pigeonhole.bench.transport.Transports;
import io.pigeonhole.bench.worker.Job;
import io.pigeonhole.bench.worker.Lane;
import io.pigeonhole.bench.worker.Peer;
import io.pigeonhole.bench.worker.Site;
import io.pigeonhole.bench.worker.Work;
import java.io.IOException;

/** The way into a lane's class loader. */
public final class Jobs {
    private Jobs() {}

    /** Opens this rank's part in a lane, while the other ranks open theirs. */
    public static Job open(Lane lane, Site site) throws IOException {
        return switch (lane.work()) {
            case MATCHED_ROUND_TRIP, SYNCHRONOUS_SEND, BARRIER -> Groups.open(lane, site);
            case ALL_REDUCE, BROADCAST, ALL_TO_ALL -> Collectives.open(lane, site);
            case REAP -> Reaping.open(site, lane.amount());
            case PUT -> Puts.open(lane, site);
            default -> overTransport(Transports.of(lane.peer()), lane, site);
        };
    }

    private static Job overTransport(Transport transport, Lane lane, Site site) throws IOException {
        int bytes = lane.bytes();
        boolean leads = site.leads();
        Link link = new Link(site, false, bytes, lane.amount(), lane.work() == Work.MIXED_STREAM);
        return switch (lane.work()) {
            case ROUND_TRIP -> leads ? new RoundTrip(transport, site, bytes) : new Echo(transport, site, bytes);
            case PACED -> leads ? new Paced(transport, site, bytes, lane.amount()) : new Echo(transport, site, bytes);
            case STREAM, MIXED_STREAM -> leads ? stream(transport, lane.peer(), link) : new Sink(transport, link);
            case MANY_SENDERS -> leads ? new ManySenders(transport, link) : new Sink(transport, link);
            case LINE ->
                new Lockstep(site, lane.amount(), pingPong(new Duplex(transport, site, bytes, () -> {}), leads));
            case PUBLISH ->
                leads ? Unread.publisher(transport, link) : Unread.subscribers(transport, link, lane.peer());
            case IDLE -> leads ? Idle.sender(transport, link) : Idle.receiver(transport, link);
            default -> throw new IllegalArgumentException("there is no job for " + lane);
        };
    }

    private static Job stream(Transport transport, Peer peer, Link link) throws IOException {
        boolean inBatches = peer == Peer.PIGEONHOLE_BATCHES || peer == Peer.AERON_BLOCKS;
        return inBatches ? new BatchStream((Batching) transport, link) : new Stream(transport, link);
    }

    private static Lockstep.Operation pingPong(Duplex duplex, boolean leads) {
        return () -> {
            if (leads) {
                duplex.source.send(false);
                duplex.awaitMessage();
            } else {
                duplex.awaitMessage();
                duplex.source.send(false);
            }
        };
    }
}
