package io.pigeonhole;

import static io.pigeonhole.testing.Await.PATIENCE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CloseTest extends MailboxFixture {
    @Test
    void closeEndsASleepAndMakesWayAtOnce() {
        Receiver receiver = mailbox.receiver();
        var sleeper = new Background<>(() -> receiver.receive(IGNORE, Backoff.FOREVER));
        awaitSleeping();
        receiver.close();
        assertFails(IllegalStateException.class, sleeper::join, "closed");
        mailbox.receiver().close();
    }

    @Test
    void closeEndsAWaitForRoom() {
        Sender sender = mailbox.sender();
        fill(sender);
        var blocked = new Background<>(() -> sender.send(new byte[1])).awaitParked();
        mailbox.close();
        assertFails(IllegalStateException.class, blocked::join, "closed");
    }

    @Test
    void theSlotIsHeldUntilAnOpenClaimEnds() throws Exception {
        Sender sender = mailbox.sender("gateway");
        Claim claim = sender.tryClaim(0, 1);
        new Background<>(Executors.callable(mailbox::close)).join();
        try (Peer peer = new Peer(box)) {
            assertMentions(peer.ask("sender gateway"), "already named");
            claim.putByte(0, (byte) '1').commit(1);
            peer.run("sender gateway", "send 2", "receiver");
            assertEquals("[1, 2]", peer.ask("receive 2"));
        }
    }

    @Test
    void everythingClosesAndEveryErrorIsReportedThoughTheBellCannotBeRemoved() throws IOException {
        Receiver receiver = mailbox.receiver();
        Sender sender = mailbox.sender("gateway");
        Texts.awaitBell(receiver, () -> Texts.send(sender, "ring"));
        Path moved = Files.move(box, temp.resolve("moved"));
        Files.createSymbolicLink(box, box); // a loop, through which no path can be looked at
        assertFails(MailboxException.class, mailbox::close, "close the bell");
        assertTrue(sender.isClosed());
        assertTrue(Mailbox.delete(moved));
    }

    @Test
    void theErrorsOfAllThatClosesTogetherAreReported() {
        List<CloseGuard> guards = Stream.of("first", "second")
                .map(name -> new CloseGuard(
                        () -> {
                            throw new MailboxException(name);
                        },
                        ""))
                .toList();
        MailboxException error = assertThrows(MailboxException.class, () -> CloseGuard.closeAll(guards));
        assertEquals("first second", error.getMessage() + " " + error.getSuppressed()[0].getMessage());
    }

    @Test
    void allIsClosedBeforeTheFirstCallInProgressIsWaitedFor() throws Exception {
        Sender first = mailbox.sender();
        Sender second = mailbox.sender();
        Claim claim = first.tryClaim(0, 1);
        var closer = new Background<>(Executors.callable(mailbox::close));
        Await.until("it waits, or has given up", () -> closer.isParked() || !closer.thread.isAlive());
        assertTrue(second.isClosed());
        claim.close();
        closer.join();
    }

    @Test
    void aHandlerThatClosesFinishesItsMessageAndGetsNoOther() {
        Texts.send(mailbox.sender(), "first", "second");
        Texts.send(mailbox.sender(), "another sender's");
        Receiver receiver = mailbox.receiver();
        assertEquals(1, receiver.poll(message -> {
            receiver.close();
            assertThrows(MailboxBusyException.class, mailbox::receiver);
        }));
        assertEquals(List.of("second", "another sender's"), Texts.drain(mailbox.receiver()));
    }

    @Test
    void aListenerThatClosesKeepsTheNextMessageFromTheHandler() {
        try (Sender earlier = mailbox.sender("gateway")) {
            Texts.send(earlier, "before");
        }
        Texts.send(mailbox.sender("gateway"), "after");
        AtomicReference<Receiver> receiver = new AtomicReference<>();
        receiver.set(mailbox.receiver(ReceiverOptions.defaults().withListener(event -> {
            if (event.kind() == SenderEvent.Kind.CLOSED) {
                receiver.get().close();
            }
        })));
        assertEquals(1, receiver.get().poll(IGNORE));
        assertEquals(List.of("after"), Texts.drain(mailbox.receiver()));
    }

    /** Each successor starts as soon as the lock allows, so two writers or two readers would break the sequence. */
    @Test
    void closeRacingSendsAndPollsLosesAndRepeatsNothing() throws Exception {
        AtomicInteger sent = new AtomicInteger();
        AtomicInteger received = new AtomicInteger();
        MessageHandler check = message -> assertEquals(received.getAndIncrement(), message.tag());
        for (int round = 0; round < 100; round++) {
            Sender sender = successor();
            Receiver receiver = mailbox.receiver(PATIENCE);
            var sending = untilClosed(() -> {
                try (Claim claim = sender.tryClaim(sent.get(), 0)) {
                    if (claim != null) {
                        sent.incrementAndGet();
                        claim.commit(0);
                    }
                }
            });
            var polling = untilClosed(() -> receiver.poll(check));
            int before = received.get();
            Await.until("messages flow", () -> received.get() > before);
            sender.close();
            receiver.close();
            successor().close();
            assertMentions(sending.join() + polling.join(), "'racer' in slot 0 of " + box + " is closed", "receiver");
        }
        mailbox.receiver().poll(check);
        assertEquals(sent.get(), received.get());
    }

    private Sender successor() {
        while (true) {
            try {
                return mailbox.sender("racer");
            } catch (MailboxBusyException stillInACall) {
                Thread.onSpinWait();
            }
        }
    }

    private static Background<String> untilClosed(Runnable step) {
        return new Background<>(() -> assertThrows(IllegalStateException.class, () -> {
                    while (true) {
                        step.run();
                    }
                })
                .getMessage());
    }

    @Test
    void tenThousandCyclesLeakNothing() {
        mailbox.close();
        // A young generation this large is never collected, and only a collection unmaps.
        List<String> options = List.of("-Xmn1g", "-Xmx2g", "-XX:TieredStopAtLevel=1");
        try (Child child = Child.start(new ProcessBuilder(Child.javaCommand(options, Cycles.class, box)))) {
            List<String> census = child.awaitSuccess();
            assertEquals(census.get(0), census.get(1));
        }
    }

    static final class Cycles {
        public static void main(String[] args) throws IOException {
            Path box = Path.of(args[0]);
            for (int cycle = 1; cycle <= 10_000; cycle++) {
                try (Mailbox mailbox = Mailbox.open(box)) {
                    Sender sender = mailbox.sender("cycle");
                    Texts.awaitBell(mailbox.receiver(), () -> Texts.send(sender, "ring"));
                    if (cycle == 10 || cycle == 10_000) {
                        System.out.println(census(box));
                    }
                }
            }
        }

        private static String census(Path box) throws IOException {
            long mappings = Files.readAllLines(Path.of("/proc/self/maps")).stream()
                    .filter(line -> line.contains(box.toString()))
                    .count();
            return "descriptors=" + Path.of("/proc/self/fd").toFile().list().length + " threads=" + Thread.activeCount()
                    + " files=" + box.toFile().list().length + " few mappings=" + (mappings <= 8);
        }
    }
}
