package io.pigeonhole;

import static io.pigeonhole.testing.Await.PATIENCE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.testing.Await;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class SharedSenderTest extends MailboxFixture {
    @Test
    void eachThreadsOrderIsKept() throws Exception {
        SharedSender sender = SharedSender.of(mailbox.sender());
        List<Background<Long>> threads = new ArrayList<>();
        for (int thread = 0; thread < 8; thread++) {
            byte[] id = {(byte) thread};
            threads.add(new Background<>(() -> {
                long last = 0;
                for (int sequence = 0; sequence < 2000; sequence++) {
                    last = sender.send(sequence, id, 0, 1, PATIENCE);
                }
                sender.awaitHandled(last, PATIENCE);
                return last;
            }));
        }
        int[] next = new int[8];
        Receiver receiver = mailbox.receiver();
        while (Arrays.stream(next).sum() < 8 * 2000) {
            assertTrue(receiver.receive(m -> assertEquals(next[m.getByte(0)]++, m.tag()), PATIENCE) > 0);
        }
        for (Background<Long> thread : threads) {
            assertTrue(sender.isHandled(thread.join()));
        }
        assertEquals(0, sender.refusals());
    }

    @Test
    void aSenderHasOneSharedSenderAndSoOneLock() {
        Sender plain = mailbox.sender();
        assertSame(SharedSender.of(plain), SharedSender.of(plain));
    }

    @Test
    void aSendFromABufferWaitsForRoom() throws InterruptedException {
        Sender plain = mailbox.sender();
        int sent = fill(plain);
        SharedSender sender = SharedSender.of(plain);
        ByteBuffer text = ByteBuffer.wrap(Texts.bytes("at last"));
        var blocked = new Background<>(() -> sender.send(0, text, 3, 4, PATIENCE)).awaitParked();
        assertEquals("last", Texts.receive(mailbox.receiver(), sent + 1).get(sent));
        assertTrue(sender.isHandled(blocked.join()));
    }

    @Test
    void trySendIsRefusedAndCountedWhileAnotherThreadWaitsForRoom() {
        Sender plain = mailbox.sender();
        fill(plain);
        SharedSender sender = SharedSender.of(plain);
        var blocked = new Background<>(() -> sender.send(new byte[1])).awaitParked();
        assertEquals(Sender.FULL, sender.trySend(0, new byte[1], 0, 1));
        assertEquals(Sender.FULL, sender.trySend(0, ByteBuffer.allocate(1), 0, 1));
        assertEquals(2, sender.refusals());
        sender.close();
        assertFails(IllegalStateException.class, blocked::join, "closed");
    }

    @Test
    void aLargeMessageIsNotOvertakenAndOnlyTheFirstWaiterLooksForRoom() throws InterruptedException {
        Sender plain = mailbox.sender();
        int sent = fill(plain);
        SharedSender sender = SharedSender.of(plain);
        Receiver receiver = mailbox.receiver();
        receiver.poll(IGNORE, 8); // room for eight small messages
        var large = new Background<>(() -> sender.send(1, new byte[1024], 0, 1024, PATIENCE)).awaitParked();
        assertEquals(Sender.FULL, sender.trySend(9, new byte[1], 0, 1));
        assertFails(IllegalArgumentException.class, () -> sender.trySend(-1, new byte[1], 0, 1), "tag");
        assertFails(MailboxTimeoutException.class, () -> sender.send(9, new byte[1], 0, 1, Duration.ZERO), "full");
        var second = new Background<>(() -> sender.send(2, new byte[1], 0, 1, PATIENCE)).awaitParked();
        var third = new Background<>(() -> sender.send(3, new byte[1], 0, 1, PATIENCE)).awaitParked();
        assertNotNull(LockSupport.getBlocker(third.thread), "it naps instead of waiting for its turn");
        List<Integer> tags = new ArrayList<>();
        while (tags.size() < sent - 8 + 3) {
            assertTrue(receiver.receive(m -> tags.add(m.tag()), PATIENCE) > 0);
        }
        assertEquals(List.of(1, 2, 3), tags.subList(sent - 8, tags.size()));
        assertTrue(large.join() < second.join() && second.join() < third.join());
    }

    @Test
    void aCallerThatSynchronizesOnTheSenderHoldsNoOtherThreadUp() throws InterruptedException {
        SharedSender sender = SharedSender.of(mailbox.sender());
        synchronized (sender) {
            var other = new Background<>(() -> sender.send(new byte[1]));
            Await.until("the other thread has sent", () -> !other.thread.isAlive());
            assertTrue(other.join() < sender.send(new byte[1]));
        }
    }

    @Test
    void anInterruptedWaiterLeavesTheQueueAndACloseEndsAllThatRemain() {
        Sender plain = mailbox.sender();
        fill(plain);
        SharedSender sender = SharedSender.of(plain);
        List<Background<Long>> waiters = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            waiters.add(new Background<>(() -> sender.send(new byte[1])).awaitParked());
        }
        for (Background<Long> waiter : List.of(waiters.get(1), waiters.get(0))) {
            waiter.thread.interrupt();
            assertFails(MailboxException.class, waiter::join, "interrupted");
        }
        sender.close();
        for (Background<Long> waiter : waiters.subList(2, 4)) {
            assertFails(IllegalStateException.class, waiter::join, "closed");
        }
    }
}
