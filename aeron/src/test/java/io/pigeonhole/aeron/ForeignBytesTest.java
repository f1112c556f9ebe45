package io.pigeonhole.aeron;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import io.pigeonhole.testing.Await;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;

/** Give {@code -Dfuzz.seed=N} for other bytes. */
class ForeignBytesTest extends BridgeFixture {
    /** The example of docs/bridge-format.md. */
    private static final byte[] GOLDEN = HexFormat.of()
            .parseHex("50484431" + "00000000" + "0100000000000000" + "0000000000000000" + "0900000000000000"
                    + "03000000" + "07000000" + "4000000000000000" + "0200" + "02" + "6777" + "627579");

    private final Random random = new Random(Long.getLong("fuzz.seed", 1));

    @Test
    void theDocumentedBytesAreAMessage() {
        Mailbox far = keep(Mailbox.open(directory.resolve("far")));
        Decoder decoder = decoderInto(far);
        assertTrue(decoder.accept(new UnsafeBuffer(GOLDEN), 0, GOLDEN.length) && decoder.deliver());
        List<String> got = new ArrayList<>();
        far.receiver().poll(message -> got.add(message.senderName() + " " + message.tag() + " " + text(message)));
        assertEquals(List.of("gw 7 buy"), got);
        assertEquals(24, decoder.delivered());
    }

    @Test
    void damagedDataGivesAMessageARefusalOrAnUnfinishedEntry() {
        Mailbox far = keep(
                Mailbox.open(directory.resolve("far"), MailboxOptions.defaults().withSlotBytes(4096)));
        Receiver receiver = far.receiver();
        Decoder decoder = decoderInto(far);
        long[] received = {0};
        for (int round = 1; round <= 20_000; round++) {
            UnsafeBuffer datagram = new UnsafeBuffer(GOLDEN.clone());
            Wire.putData(datagram, 0, round, 0, round);
            for (int flips = random.nextInt(4); flips > 0; flips--) {
                datagram.putByte(random.nextInt(GOLDEN.length), (byte) random.nextInt());
            }
            int length = random.nextInt(4) == 0 ? random.nextInt(GOLDEN.length) : GOLDEN.length;
            long counted = decoder.carried() + decoder.refused();
            boolean accepted = decoder.accept(new UnsafeBuffer(datagram, 0, length), 0, length);
            Await.until("it is delivered", () -> {
                boolean done = decoder.deliver();
                received[0] += receiver.poll(message -> {});
                return done;
            });
            boolean isCounted = decoder.carried() + decoder.refused() > counted;
            assertTrue(isCounted || (accepted && decoder.session() != 0), "round " + round);
        }
        assertEquals(decoder.carried(), received[0]);
        assertTrue(decoder.carried() > 2000 && decoder.refused() > 2000);
    }

    @Test
    void aGapDropsTheSession() {
        Decoder decoder = decoderInto(keep(Mailbox.open(directory.resolve("far"))));
        UnsafeBuffer datagram = new UnsafeBuffer(GOLDEN.clone());
        assertTrue(decoder.accept(datagram, 0, GOLDEN.length));
        Wire.putData(datagram, 0, 1, 48, 9);
        assertFalse(decoder.accept(datagram, 0, GOLDEN.length));
        assertEquals(List.of(0L, 1L), List.of(decoder.session(), decoder.refused()));
    }

    @Test
    void aStatusThatEndsNoEntryCommitsNothing() {
        Mailbox near = keep(Mailbox.open(directory.resolve("near")));
        Sender sender = near.sender();
        long position = sender.send(bytes("buy"));
        Bridge out = keep(Bridge.from(near, nearOptions));
        Link far = keep(new Link(farOptions, directory.resolve("aeron"), false));
        long[] sessionAndBytes = new long[2];
        Runnable listen = () -> {
            far.work();
            far.poll((buffer, at, length, header) -> {
                sessionAndBytes[0] = Wire.session(buffer, at);
                sessionAndBytes[1] += length - Wire.HEADER;
            });
        };
        for (long offset : new long[] {0, -1, 1, 21, 23, Long.MAX_VALUE, Long.MIN_VALUE}) {
            long refused = out.refused();
            pollUntil("a status can be sent", () -> {
                listen.run();
                return sessionAndBytes[0] != 0 && far.tryClaim(Wire.HEADER);
            });
            Wire.putStatus(far.claim.buffer(), far.claim.offset(), sessionAndBytes[0], offset, 0, 1024);
            far.claim.commit();
            pollUntil("it has its effect", () -> {
                listen.run();
                return offset == 0 ? sessionAndBytes[1] == 22 : out.refused() > refused;
            });
        }
        assertFalse(sender.isHandled(position));
    }

    @Test
    void datagramsThatAreNotAeronsAreCountedAndTheBridgeGoesOn() throws IOException {
        Mailbox near = keep(Mailbox.open(directory.resolve("near")));
        Mailbox far = keep(Mailbox.open(directory.resolve("far")));
        Bridge in = keep(Bridge.into(far, farOptions));
        InetSocketAddress port = new InetSocketAddress(
                InetAddress.getLoopbackAddress(), Integer.parseInt(farAddress.split(":", -1)[1]));
        try (DatagramSocket socket = new DatagramSocket(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            for (int i = 1; i <= 200; i++) {
                byte[] noise = new byte[8 + random.nextInt(1400)];
                random.nextBytes(noise);
                noise[4] |= 1; // Aeron's version is 0
                socket.send(new DatagramPacket(noise, noise.length, port));
                int sent = i;
                pollUntil("it is counted", () -> in.refused() == sent);
            }
        }
        keep(Bridge.from(near, nearOptions));
        near.sender().send(bytes("buy"));
        Receiver receiver = far.receiver();
        pollUntil("it arrives", () -> receiver.poll(m -> assertArrayEquals(bytes("buy"), m.toByteArray())) == 1);
    }

    private Decoder decoderInto(Mailbox far) {
        return new Decoder(keep(new MailboxDestination(far)), keep(new Home(far.path(), farOptions)));
    }
}
