package io.pigeonhole.bench.transport;

import io.pigeonhole.ReceiverOptions;
import io.pigeonhole.bench.worker.Peer;
import io.pigeonhole.topic.Delivery;
import java.time.Duration;
import org.agrona.concurrent.ringbuffer.ManyToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;

/** Each peer's transport. */
public final class Transports {
    private Transports() {}

    public static Transport of(Peer peer) {
        return switch (peer) {
            case PIGEONHOLE -> new Pigeonhole(0, null);
            case PIGEONHOLE_BATCHES -> new PigeonholeBatches();
            case PIGEONHOLE_CROWDED -> new Pigeonhole(255, null);
            case PIGEONHOLE_MAY_SLEEP -> new Pigeonhole(0, ReceiverOptions.defaults());
            case PIGEONHOLE_NO_SPIN ->
                new Pigeonhole(0, ReceiverOptions.defaults().withSpin(Duration.ZERO));
            case PIGEONHOLE_CALL -> new PigeonholeCalls(0, false);
            case PIGEONHOLE_CALL_CROWDED -> new PigeonholeCalls(31, false);
            case PIGEONHOLE_CALL_NO_SPIN -> new PigeonholeCalls(0, true);
            case PIGEONHOLE_TOPIC -> new PigeonholeTopic(Delivery.LOSSY, 1, false);
            case PIGEONHOLE_TOPIC_LOSSLESS -> new PigeonholeTopic(Delivery.LOSSLESS, 1, false);
            case PIGEONHOLE_TOPIC_FOUR -> new PigeonholeTopic(Delivery.LOSSLESS, 4, false);
            case PIGEONHOLE_TOPIC_MAY_SLEEP -> new PigeonholeTopic(Delivery.LOSSY, 1, true);
            case PIGEONHOLE_TOPIC_STOPPED -> new PigeonholeTopic(Delivery.LOSSY, 63, true);
            case AERON_FOUR -> new AeronIpc(AeronIpc.SetUp.OFFER, 4);
            case AERON_FOUR_SMALL_TERMS -> new AeronIpc(AeronIpc.SetUp.SMALL_TERMS, 4);
            case AGRONA_BROADCAST -> new AgronaBroadcast();
            case PIGEONHOLE_WINDOW -> new WindowRing();
            case AERON, AERON_EACH, AERON_BLOCKS -> new AeronIpc(AeronIpc.SetUp.OFFER);
            case AERON_CLAIM -> new AeronIpc(AeronIpc.SetUp.CLAIM);
            case AERON_SMALL_TERMS -> new AeronIpc(AeronIpc.SetUp.SMALL_TERMS);
            case AERON_SHARED -> new AeronIpc(AeronIpc.SetUp.SHARED);
            case AGRONA_ONE_TO_ONE -> new AgronaRing(OneToOneRingBuffer::new);
            case AGRONA_MANY_TO_ONE -> new AgronaRing(ManyToOneRingBuffer::new);
            case AGRONA_EACH -> new AgronaRings();
            case CHRONICLE -> new Chronicle();
            case SOCKET -> new UnixSocket(false);
            case BLOCKING_SOCKET -> new UnixSocket(true);
            case BARE_LINE -> new BareLine(BareLine.APART, true);
            case BARE_LINE_PAUSED -> new BareLine(BareLine.APART, false);
            case SHARED_LINE -> new BareLine(BareLine.TOGETHER, true);
            default -> throw new IllegalArgumentException(peer.label + " is not a transport");
        };
    }
}
