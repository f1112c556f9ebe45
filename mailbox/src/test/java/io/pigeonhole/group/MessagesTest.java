package io.pigeonhole.group;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.group.transport.Sizes;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class MessagesTest extends PairFixture {
    private static final int ROOM = 100_000;

    @Override
    GroupOptions options() {
        return GroupOptions.defaults().withUnexpectedBytes(ROOM).withSendTokens(5000);
    }

    @Test
    void aWildcardReceiveReportsSourceTagAndLengthAndKeepsToItsRange() {
        ByteBuffer out = ByteBuffer.allocateDirect(8).put(0, new byte[] {1, 2, 3, 4, 5, 6, 7, 8});
        ByteBuffer in = ByteBuffer.allocate(6);
        Status status = new Status();
        alice.send(1, Integer.MAX_VALUE, out, 2, 3);

        assertEquals(3, bob.receive(Group.ANY_SOURCE, Group.ANY_TAG, in, 1, 4, status));
        assertEquals("3 bytes from rank 0 with tag 2147483647", status.toString());
        assertArrayEquals(new byte[] {0, 3, 4, 5, 0, 0}, in.array());
        assertEquals(0, in.position() + out.position());
    }

    @Test
    void aMessageTooLongForTheBufferIsKept() {
        byte[] data = Ranks.bytes(100, 1);
        alice.send(1, 7, data, 0, 100);

        assertEquals(
                100,
                assertThrows(BufferTooSmallException.class, () -> bob.receive(0, 7, buffer, 0, 99))
                        .length());
        assertEquals(100, bob.probe(0, Group.ANY_TAG).length());
        assertEquals(100, bob.receive(0, 7, buffer, 0, 100));
        assertArrayEquals(data, Arrays.copyOf(buffer, 100));
    }

    @Test
    void highPriorityPassesABacklogOfNormal() {
        for (int i = 0; i < 3000; i++) {
            alice.request().startSend(1, 1, buffer, 0, buffer.length, SendMode.BUFFERED);
        }
        bob.poke();
        alice.send(1, 2, NOTHING, 0, 0, SendMode.BUFFERED.highPriority());

        Status status = new Status();
        bob.receive(0, Group.ANY_TAG, buffer, 0, buffer.length, status);
        assertEquals(2, status.tag());
    }

    @Test
    void unexpectedMessagesAreBoundedAndHoldUpNothingElse() {
        int count = 3000;
        for (int i = 0; i < count; i++) {
            alice.request().startSend(1, 1, buffer, 0, buffer.length, SendMode.BUFFERED);
        }
        ranks.settle();
        int completed = count - (5000 - alice.sendTokens());
        assertEquals(Sizes.credit(2) / Sizes.cost(1024) + ROOM / Sizes.cost(1024), completed);

        ranks.each(group -> {
            group.barrier();
            if (group == alice) {
                group.send(1, 2, buffer, 0, 10, SendMode.SYNCHRONOUS);
                group.receive(1, 3, NOTHING, 0, 0);
                group.awaitAll();
            } else {
                byte[] in = new byte[1024];
                assertEquals(10, group.receive(0, 2, in, 0, 10));
                group.send(0, 3, NOTHING, 0, 0, SendMode.SYNCHRONOUS);
                for (int i = 0; i < count; i++) {
                    assertEquals(1024, group.receive(0, 1, in, 0, 1024));
                }
            }
        });
        assertEquals(5000, alice.sendTokens());
    }

    @Test
    void moreAcknowledgementsThanASlotHoldsAllArrive() {
        for (int i = 0; i < 3000; i++) {
            alice.request().startSend(1, 1, NOTHING, 0, 0, SendMode.SYNCHRONOUS);
        }
        for (int i = 0; i < 3000; i++) {
            bob.receive(0, 1, NOTHING, 0, 0);
        }
        Future<Group> closing = Ranks.inBackground(() -> {
            bob.close();
            return bob;
        });
        alice.awaitAll();
        Ranks.result(closing);
        assertEquals(5000, alice.sendTokens());
    }

    @Test
    void aMessageOfOneGiBIsAnnouncedAndALongerOneIsRefused() throws IOException {
        int limit = Group.MAX_MESSAGE_BYTES;
        try (RandomAccessFile zeros = new RandomAccessFile(temp.resolve("zeros").toFile(), "rw")) {
            ByteBuffer huge = zeros.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, limit + 1L);
            assertThrows(IllegalArgumentException.class, () -> alice.send(1, 0, huge, 0, limit + 1));
            alice.request().startSend(1, 0, huge, 0, limit, SendMode.BUFFERED);
            assertEquals(limit, bob.probe(0, 0).length());
        }
    }

    @Test
    void aRankThatClosedFailsOnlyWhatNeedsMoreFromIt() {
        alice.send(1, 1, buffer, 0, 5);
        alice.request().startSend(1, 2, new byte[1 << 20], 0, 1 << 20, SendMode.BUFFERED);
        alice.close();
        bob.poke();

        assertEquals(5, bob.receive(Group.ANY_SOURCE, Group.ANY_TAG, buffer, 0, 5));
        RankLostException loss = assertThrows(RankLostException.class, () -> bob.receive(0, 2, buffer, 0, 5));
        assertTrue(loss.getMessage().startsWith("rank 0 has closed its group"), loss.getMessage());
        assertThrows(RankLostException.class, () -> bob.probe(Group.ANY_SOURCE, 2));
        assertThrows(RankLostException.class, () -> bob.probe(Group.ANY_SOURCE, 2));
        assertThrows(IllegalStateException.class, alice::poke);
    }

    @Test
    void anInterruptWithdrawsAReceiveButClosesTheGroupUnderASend() {
        Thread.currentThread().interrupt();
        try {
            assertThrows(MailboxException.class, () -> bob.receive(0, 1, buffer, 0, 1));
            assertThrows(MailboxException.class, () -> alice.send(1, 1, buffer, 0, 1, SendMode.SYNCHRONOUS));
        } finally {
            assertTrue(Thread.interrupted());
        }
        assertThrows(IllegalStateException.class, alice::poke);
        assertEquals(1, bob.receive(0, 1, buffer, 0, 1));
    }

    @Test
    void badArgumentsAreRefusedAndNothingIsSent() {
        ranks.settle(); // joining may leave a wake-up for a rank that woke by itself
        assertThrows(IllegalArgumentException.class, () -> alice.send(2, 0, buffer, 0, 1));
        assertThrows(IllegalArgumentException.class, () -> alice.send(Group.ANY_SOURCE, 0, buffer, 0, 1));
        assertThrows(IllegalArgumentException.class, () -> alice.send(1, Group.ANY_TAG, buffer, 0, 1));
        assertThrows(IndexOutOfBoundsException.class, () -> alice.send(1, 0, buffer, 1, buffer.length));
        assertThrows(IllegalArgumentException.class, () -> bob.receive(0, -2, buffer, 0, 1));
        assertThrows(IndexOutOfBoundsException.class, () -> bob.receive(0, 0, buffer, 0, -1));
        assertThrows(
                IllegalArgumentException.class,
                () -> bob.receive(0, 0, ByteBuffer.wrap(buffer).asReadOnlyBuffer(), 0, 1));
        assertEquals(0, bob.poke());
    }
}
