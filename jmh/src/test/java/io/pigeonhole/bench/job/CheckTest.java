package io.pigeonhole.bench.job;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pigeonhole.bench.transport.Check;
import io.pigeonhole.bench.transport.Link;
import io.pigeonhole.bench.transport.Payload;
import io.pigeonhole.bench.transport.Transport;
import io.pigeonhole.bench.transport.Transport.Outlet;
import io.pigeonhole.bench.transport.Transports;
import io.pigeonhole.bench.worker.Peer;
import io.pigeonhole.bench.worker.Site;
import io.pigeonhole.bench.worker.Sizes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The measured receiving loop, behind a real mailbox. */
class CheckTest {
    private final Payload payload = new Payload(500);
    private Outlet outlet;
    private Sink sink;
    private Link link;

    @BeforeEach
    void open(@TempDir Path directory) throws IOException {
        Transport transport = Transports.of(Peer.PIGEONHOLE);
        link = new Link(new Site(directory, 0, 1), false, payload.length, 1);
        outlet = transport.outlets(link).get(0);
        sink = new Sink(transport, link);
    }

    @Test
    void countsMessagesInSequence() throws IOException {
        send(1, 2, 3);
        assertEquals(3, sink.run(0).operations());
    }

    @Test
    void failsOnALoss() throws IOException {
        send(1, 3);
        assertFailure("message 3 of sender 0 came in place of 2");
    }

    @Test
    void failsOnARepeat() throws IOException {
        send(1, 1);
        assertFailure("message 1 of sender 0 came in place of 2");
    }

    @Test
    void failsOnADamagedLastWord() throws IOException {
        payload.buffer.put(payload.length - 1, (byte) 1);
        send(1);
        assertFailure("a payload is damaged");
    }

    @Test
    void streamsAndRoundTripsReadTheLinesInBetween() throws IOException {
        payload.buffer.putLong(128, 0);
        send(1);
        assertFailure("a payload is damaged");
        assertEquals("a payload is damaged", failureOf(Check.ofOneSize(payload.length, () -> {})));
    }

    @Test
    void aMixedStreamExpectsTheSizeThatWasDrawn() {
        payload.stamp(1, 0, false);
        payload.length = 20;
        Check check = Check.ofStream(new Link(link.site(), false, Sizes.LARGEST_MIXED, 1, true));
        assertEquals("a message has 20 bytes, not " + Sizes.mixed(1), failureOf(check));
    }

    private String failureOf(Check check) {
        return assertThrows(
                        IllegalStateException.class,
                        () -> check.message(ByteBuffer::getLong, payload.buffer, 0, payload.length))
                .getMessage();
    }

    private void send(int... sequences) throws IOException {
        for (int i = 0; i < sequences.length; i++) {
            payload.stamp(sequences[i], 0, i == sequences.length - 1);
            outlet.trySend(payload);
        }
    }

    private void assertFailure(String message) {
        assertEquals(
                message,
                assertThrows(IllegalStateException.class, () -> sink.run(0)).getMessage());
    }
}
