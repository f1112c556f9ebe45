package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.internal.monitor.Monitor;
import io.pigeonhole.internal.monitor.Stall;
import io.pigeonhole.testing.Await;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What counts as a backlog that moves. */
class MonitorTest extends MailboxFixture {
    @Test
    void handlingAnySlotIsMovementAndSendingOrFailingIsNot() {
        Sender first = mailbox.sender();
        fill(mailbox.sender());
        Receiver receiver = mailbox.receiver();
        Monitor monitor = new Monitor(box);
        long stood = awaitStall(monitor);

        first.send(new byte[1]);
        receiver.poll(Message::defer);
        assertThrows(
                ArithmeticException.class,
                () -> receiver.poll(message -> {
                    throw new ArithmeticException();
                }));
        assertTrue(nanos(monitor) >= stood);

        assertEquals(1, receiver.poll(IGNORE, 1));
        assertEquals(0, nanos(monitor));
    }

    @Test
    void deliveringIsMovementForAReceiverThatCommitsByHand() {
        fill(mailbox.sender());
        Receiver receiver = mailbox.receiver(ReceiverOptions.defaults().withManualCommit());
        Monitor monitor = new Monitor(box);
        awaitStall(monitor);
        receiver.poll(IGNORE, 2);
        assertEquals(0, nanos(monitor));
    }

    @Test
    void paddingIsNoBacklog() throws InterruptedException {
        mailbox.sender().tryClaim(0, 100).close();
        assertEquals(
                List.of(),
                new Monitor(box).watch(Duration.ofDays(1), stall -> true).stalls());
    }

    @Test
    void aWatchEndsAsSoonAsTheBacklogMoves() throws InterruptedException {
        fill(mailbox.sender());
        Background<List<Stall>> watch = new Background<>(
                () -> new Monitor(box).watch(Duration.ofDays(1), stall -> true).stalls());
        watch.awaitParked();
        mailbox.receiver().poll(IGNORE, 1);
        assertEquals(0, watch.join().get(0).nanos());
    }

    private static long awaitStall(Monitor monitor) {
        Await.until("the backlog stands", () -> nanos(monitor) > 0);
        return nanos(monitor);
    }

    private static long nanos(Monitor monitor) {
        return monitor.look().stalls().get(0).nanos();
    }
}
