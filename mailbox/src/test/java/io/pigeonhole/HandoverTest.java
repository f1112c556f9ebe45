package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The guide's handover, between real processes. */
class HandoverTest extends MailboxFixture {
    @Test
    void aStandbyTakesTheReceiverWaitsForTheNameAndKeepsTheOrder() {
        Path out = temp.resolve("fills");
        Sender orders = mailbox.sender();
        List<String> sent = IntStream.range(0, 30).mapToObj(i -> "order " + i).toList();
        try (Mailbox outbox = Mailbox.open(out);
                Child old = Child.java(Engine.class, box, out)) {
            old.awaitLine("serving");
            try (Child next = Child.java(Engine.class, box, out)) {
                Receiver fills = outbox.receiver();
                Texts.send(orders, sent.subList(0, 10).toArray(String[]::new));
                List<String> filled = new ArrayList<>(Texts.receive(fills, 10));
                Texts.send(orders, sent.subList(10, 20).toArray(String[]::new));

                old.tell("stop");
                old.awaitLine("left the receiver");
                next.awaitLine("has the receiver");
                Texts.send(orders, sent.subList(20, 30).toArray(String[]::new));
                Await.until("the standby waits for the name", () -> isAwaited(out, "engine"));
                old.tell("exit");
                old.awaitSuccess();

                filled.addAll(Texts.receive(fills, 20));
                next.tell("stop");
                next.tell("exit");
                next.awaitSuccess();
                filled.addAll(Texts.drain(fills));
                assertEquals(sent, filled);
            }
        }
    }

    @Test
    void aWaitForANameEndsInWordsOrWithItsHoldersDeath() {
        try (Peer peer = new Peer(box).run("sender engine", "send old")) {
            assertFails(MailboxBusyException.class, () -> mailbox.sender("engine"), "sender(name, Duration)");
            assertFails(
                    MailboxTimeoutException.class,
                    () -> mailbox.sender("engine", Duration.ofMillis(5)),
                    "still has a live sender named 'engine' after 5 ms");
            peer.process.signal("KILL");
            Texts.send(mailbox.sender("engine", Await.PATIENCE), "new");
        }
        assertEquals(List.of("old", "new"), Texts.drain(mailbox.receiver()));
        assertFails(IllegalArgumentException.class, () -> mailbox.sender("", Duration.ZERO), "empty");
    }

    private static boolean isAwaited(Path mailbox, String name) {
        return MailboxStatus.of(mailbox).slots().stream()
                .anyMatch(slot -> slot.senderName().equals(name) && slot.standbys() == 1);
    }

    /** Passes orders on until a line comes. It then frees the receiver, and keeps its name until a second line. */
    static final class Engine {
        private static volatile boolean running = true;

        public static void main(String[] args) throws IOException, InterruptedException {
            try (Mailbox inbox = Mailbox.openExisting(Path.of(args[0]));
                    Mailbox outbox = Mailbox.openExisting(Path.of(args[1]))) {
                Receiver orders = inbox.receiver(Await.PATIENCE);
                System.out.println("has the receiver");
                Sender fills = outbox.sender("engine", Await.PATIENCE);
                System.out.println("serving");
                Thread serving = new Thread(() -> {
                    while (running) {
                        orders.receive(order -> fills.send(order, Await.PATIENCE), Duration.ofSeconds(1));
                    }
                });
                serving.start();
                awaitLine();
                running = false;
                orders.wakeup();
                serving.join();
                orders.close();
                System.out.println("left the receiver");
                awaitLine();
            }
        }

        private static void awaitLine() throws IOException {
            int read;
            do {
                read = System.in.read();
            } while (read != '\n' && read != -1);
        }
    }
}
