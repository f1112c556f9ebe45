package io.pigeonhole;

import static java.nio.channels.FileChannel.MapMode.READ_WRITE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ReadOnlyBufferException;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.agrona.DirectBuffer;
import org.junit.jupiter.api.Test;

class PayloadTest extends MailboxFixture {
    @Test
    void everyLengthArrivesWholeFromEveryKindOfSource() {
        SplittableRandom random = new SplittableRandom(1);
        Sender sender = mailbox.sender();
        Receiver receiver = mailbox.receiver();
        for (int length = 0; length <= sender.maxMessageBytes(); length++) {
            byte[] source = new byte[length + 5];
            random.nextBytes(source);
            ByteBuffer direct = ByteBuffer.allocateDirect(source.length).put(source);
            List<byte[]> got = new ArrayList<>();
            MessageHandler keep = message -> got.add(message.toByteArray());
            sender.send(0, source, 3, length, Duration.ZERO);
            receiver.poll(keep);
            sender.send(0, direct, 3, length, Duration.ZERO);
            receiver.poll(keep);
            sender.send(0, ByteBuffer.wrap(source).asReadOnlyBuffer(), 3, length, Duration.ZERO);
            receiver.poll(keep);
            sender.send(0, direct.order(ByteOrder.LITTLE_ENDIAN), 3, length, Duration.ZERO);
            receiver.poll(keep);
            assertEquals(4, got.size());
            for (byte[] payload : got) {
                assertArrayEquals(Arrays.copyOfRange(source, 3, 3 + length), payload);
            }
        }
    }

    @Test
    void aShortPayloadComesFromAnywhereInAHugeBuffer() throws IOException {
        int far = (1 << 30) + 8;
        byte[] payload = "thirty-two bytes, a gigabyte in.".getBytes(UTF_8);
        try (FileChannel sparse = FileChannel.open(temp.resolve("huge"), CREATE, READ, WRITE)) {
            ByteBuffer huge = sparse.map(READ_WRITE, 0, far + payload.length).put(far, payload);
            Sender sender = mailbox.sender();
            Texts.send(sender, "first");
            sender.trySend(0, huge, far, payload.length);
        }
        assertEquals(List.of("first", new String(payload, UTF_8)), Texts.drain(mailbox.receiver()));
    }

    @Test
    void aShortCopyThatRunsOffItsSourceNamesTheRangeAndSendsNothing() {
        Sender sender = mailbox.sender();
        Texts.send(sender, "first");
        ByteBuffer limited = ByteBuffer.allocateDirect(64).limit(39);
        assertFails(IndexOutOfBoundsException.class, () -> sender.trySend(0, limited, 8, 32), "8 + 32", "39");
        assertFails(IndexOutOfBoundsException.class, () -> sender.trySend(0, new byte[42], 8, 35), "8 + 35", "42");
        Texts.send(sender, "the next one");
        assertEquals(List.of("first", "the next one"), Texts.drain(mailbox.receiver()));
    }

    @Test
    void numbersAreLittleEndianAtAnyOffset() {
        Sender sender = mailbox.sender("gateway");
        long position;
        try (Claim claim = sender.tryClaim(Sender.MAX_TAG, 100)) {
            claim.putByte(0, (byte) -1).putShort(1, (short) 0x0102).putInt(3, 3).putLong(7, 4);
            claim.putFloat(15, 5.5f).putDouble(19, 6.5).asByteBuffer().putInt(27, 7);
            position = claim.commit(31);
        }
        MessageHandler check = m -> {
            assertEquals(List.of(Sender.MAX_TAG, 31, sender.slot()), List.of(m.tag(), m.length(), m.slot()));
            assertEquals(position, m.position());
            assertEquals("gateway", m.senderName());
            assertArrayEquals(new byte[] {-1, 2, 1}, Arrays.copyOf(m.toByteArray(), 3));
            assertEquals(
                    List.of((byte) -1, (short) 0x0102, 3, 4L, 5.5f, 6.5, 7),
                    List.of(
                            m.getByte(0),
                            m.getShort(1),
                            m.getInt(3),
                            m.getLong(7),
                            m.getFloat(15),
                            m.getDouble(19),
                            m.getInt(27)));
            assertEquals(7, m.asByteBuffer().getInt(27));
            assertEquals(7, m.slotBuffer().getInt(m.slotOffset() + 27));
        };
        assertEquals(1, mailbox.receiver().poll(check));
    }

    @Test
    void viewsEndWithThePayloadAndWithTheCall() {
        Claim claim = mailbox.sender().tryClaim(0, 10);
        assertThrows(IndexOutOfBoundsException.class, () -> claim.putLong(3, 0));
        assertThrows(IndexOutOfBoundsException.class, () -> claim.putByte(-1, (byte) 0));
        assertEquals(10, claim.asByteBuffer().capacity());
        claim.commit(9);
        assertFails(IllegalStateException.class, () -> claim.putLong(0, 0), "tryClaim");
        assertThrows(IllegalStateException.class, () -> claim.commit(0));

        List<Message> kept = new ArrayList<>();
        mailbox.receiver().poll(message -> {
            assertThrows(IndexOutOfBoundsException.class, () -> message.getLong(2));
            assertThrows(
                    ReadOnlyBufferException.class, () -> message.asByteBuffer().put(0, (byte) 0));
            kept.add(message);
        });
        assertFails(IllegalStateException.class, () -> kept.get(0).getLong(0), "toByteArray");
    }

    @Test
    void aCopyThatThrowsSendsNothingAndHarmsNothing() {
        DirectBuffer broken = (DirectBuffer) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {DirectBuffer.class}, (proxy, method, args) -> {
                    if (method.getName().equals("capacity")) {
                        return 500;
                    }
                    byte[] garbage = new byte[500];
                    Arrays.fill(garbage, (byte) 1);
                    ((ByteBuffer) args[1]).put((int) args[2], garbage);
                    throw new ArithmeticException();
                });
        Sender sender = mailbox.sender();
        assertThrows(ArithmeticException.class, () -> sender.trySend(0, broken, 0, 500));
        Texts.send(sender, "next");
        assertEquals(List.of("next"), Texts.drain(mailbox.receiver()));
        Texts.send(sender, "still in service");
    }

    @Test
    void aLimitedPollTakesSendersInTurn() {
        Texts.send(mailbox.sender(), "a1", "a2");
        Texts.send(mailbox.sender(), "b1", "b2");
        Receiver receiver = mailbox.receiver();
        List<String> got = new ArrayList<>();
        assertEquals(0, receiver.poll(IGNORE, 0));
        for (int i = 0; i < 4; i++) {
            assertEquals(1, receiver.poll(message -> got.add(Texts.of(message)), 1));
        }
        assertEquals(List.of("a1", "b1", "a2", "b2"), got);
    }
}
