package io.pigeonhole.group;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.group.progress.Signature;
import io.pigeonhole.layout.ElementType;
import io.pigeonhole.testing.Await;
import io.pigeonhole.window.Window;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class MishapsTest extends PairFixture {
    private static final int LONG = 600_000;

    private final byte[] large = new byte[LONG];

    @Override
    GroupOptions options() {
        return GroupOptions.defaults().withUnexpectedBytes(1 << 20);
    }

    @Test
    void awaitAllThrowsAFailureAtTheStartUnlessItWasSeen() {
        alice.send(1, 1, buffer, 0, 8);
        bob.poke();
        bob.request().startReceive(0, 1, buffer, 0, 4);
        assertThrows(BufferTooSmallException.class, bob::awaitAll);
        assertThrows(BufferTooSmallException.class, bob.request().startReceive(0, 1, buffer, 0, 4)::await);
        bob.awaitAll();
    }

    @Test
    void aLostOfferFailsItsReceiveBeforeALaterMessageIsMatched() {
        alice.request().startSend(1, 1, large, 0, LONG, SendMode.BUFFERED);
        alice.send(1, 1, buffer, 0, 8);
        closeAlice();
        assertThrows(RankLostException.class, () -> bob.receive(0, 1, large, 0, LONG));
        assertEquals(8, bob.receive(0, 1, large, 0, LONG));
    }

    @Test
    void aCollectiveLeavesEarlierSendsInPlace() {
        for (int tag = 0; tag < 100; tag++) {
            alice.send(1, tag, NOTHING, 0, 0);
        }
        alice.endpoint.barrier.arrive(Signature.of(Signature.ALL_REDUCE, 0, ElementType.LONG, Reduction.SUM, 1, 1), 1);
        assertEquals(3, bob.allReduce(2L, Reduction.SUM));
        assertTrue(bob.request().startReceive(0, 99, NOTHING, 0, 0).isDone());
    }

    @Test
    void anOfferWithoutRoomHoldsUpNoOtherSenderOrPriority() {
        alice.request().startSend(1, 1, large, 0, LONG, SendMode.BUFFERED);
        Request stuck = alice.request().startSend(1, 2, large, 0, LONG, SendMode.BUFFERED);
        ranks.settle();
        Request urgent = alice.request().startSend(1, 3, large, 0, 100_000, SendMode.BUFFERED.highPriority());
        Request other = bob.request().startSend(1, 4, large, 0, 100_000, SendMode.BUFFERED);
        ranks.settle();
        assertTrue(urgent.isDone());
        assertTrue(other.isDone());
        assertFalse(stuck.isDone());
        bob.receive(0, 1, new byte[LONG], 0, LONG);
        ranks.settle();
        assertTrue(stuck.isDone());
    }

    @Test
    void aDirectoryThatCannotBeRemovedStays() throws IOException {
        Path directory = Files.createDirectory(temp.resolve("dotted"));
        Group.join(directory.resolve("."), 0, 1).close();
        assertFalse(Files.exists(directory.resolve("ranks")));
    }

    @Test
    void aUsersFileNamedRanksIsRefusedAndKept() throws IOException {
        Path file = Files.writeString(temp.resolve("ranks"), "captain");
        assertThrows(MailboxException.class, () -> Group.join(temp, 0, 1));
        assertEquals("captain", Files.readString(file));
    }

    @Test
    void aReceiveWhoseBufferShrinksFailsAndLeavesTheMessage() {
        ByteBuffer dst = ByteBuffer.allocate(8);
        Request receive = bob.request().startReceive(0, 1, dst, 0, 8);
        dst.limit(4);
        alice.send(1, 1, buffer, 0, 8);
        ranks.settle();
        assertShrank(receive);
        assertEquals(8, bob.receive(0, 1, buffer, 0, 8));
    }

    @Test
    void buffersThatShrinkBetweenPartsFailBothEnds() {
        ByteBuffer src = ByteBuffer.allocate(LONG);
        ByteBuffer dst = ByteBuffer.allocate(LONG);
        Request receive = bob.request().startReceive(0, 1, dst, 0, LONG);
        Request send = alice.request().startSend(1, 1, src, 0, LONG, SendMode.BUFFERED);
        bob.poke();
        src.limit(4);
        dst.limit(4);
        ranks.settle();
        assertShrank(send);
        assertShrank(receive);
    }

    @Test
    void aQueuedSendWhoseBufferShrinksFails() {
        ByteBuffer src = ByteBuffer.allocate(1024);
        Request send = alice.request();
        do {
            send.startSend(1, 1, src, 0, 1024, SendMode.BUFFERED);
        } while (send.isDone());
        src.limit(4);
        ranks.settle();
        assertShrank(send);
    }

    @Test
    void aCallbackCannotSpoilABlockingCallThatHasFinished() {
        bob.request((request, status) -> {
                    throw new ArithmeticException();
                })
                .startReceive(0, 1, NOTHING, 0, 0);
        alice.send(1, 1, NOTHING, 0, 0, SendMode.BUFFERED.highPriority());
        alice.send(1, 2, buffer, 0, 8);
        assertEquals(8, bob.receive(0, 2, buffer, 0, 8));
        assertThrows(ArithmeticException.class, bob::poke);
    }

    @Test
    void theGroupLetsGoOfClosedWindows() {
        try (Group alone = Group.join(temp.resolve("alone"), 0, 1)) {
            WeakReference<Window> closed = allocateAndClose(alone);
            allocateAndClose(alone);
            Await.until("the closed window is collected", () -> {
                System.gc();
                return closed.get() == null;
            });
        }
    }

    @Test
    void theLastRankReceivesFromItselfByWildcard() {
        closeAlice();
        bob.send(1, 1, buffer, 0, 8);
        assertEquals(8, bob.receive(Group.ANY_SOURCE, 1, buffer, 0, 8));
        assertThrows(RankLostException.class, () -> bob.receive(Group.ANY_SOURCE, 1, buffer, 0, 8));
    }

    private void closeAlice() {
        alice.close();
        ranks.forget(0);
        ranks.settle();
    }

    private static WeakReference<Window> allocateAndClose(Group group) {
        Window window = group.allocateWindows(8).get(0);
        window.close();
        return new WeakReference<>(window);
    }

    private static void assertShrank(Request request) {
        MailboxException error = assertThrows(MailboxException.class, request.status()::orThrow);
        assertTrue(error.getMessage().contains("limit was lowered"), error.getMessage());
    }
}
