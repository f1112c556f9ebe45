package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.agrona.concurrent.IdleStrategy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SleepTest extends MailboxFixture {
    @ParameterizedTest
    @ValueSource(ints = {1, 200})
    void theBellWakesEachReceiverInTurnHoweverLongThePath(int nameLength) {
        Path path = temp.resolve("x".repeat(nameLength));
        try (Mailbox other = Mailbox.open(path, SMALL);
                Sender sender = other.sender()) {
            for (int receivers = 0; receivers < 2; receivers++) {
                try (Peer peer = new Peer(path).run("receiver")) {
                    for (int i = 0; i < 3; i++) {
                        peer.process.tell("select");
                        peer.process.awaitLine("asleep");
                        Texts.send(sender, "ring " + i);
                        assertEquals("[ring " + i + "]", peer.process.awaitLine("= "));
                    }
                }
            }
        }
    }

    @Test
    void peersInOtherNamespacesShareOnlyTheDirectory() {
        assumeAllowed("PID and network namespaces", "unshare -pnf --mount-proc true");
        String[] unshare = {"unshare", "-pnf", "--mount-proc", "--kill-child"};
        try (Peer receiver = new Peer(box, unshare).run("receiver");
                Peer sender = new Peer(box, unshare).run("sender gateway")) {
            assertEquals("true", sender.ask("hasReceiver"));
            assertMentions(receiver.ask("sender gateway"), "already named");
            receiver.process.tell("select");
            receiver.process.awaitLine("asleep");
            sender.run("send across");
            assertEquals("[across]", receiver.process.awaitLine("= "));
            receiver.close();
            Await.until("the death shows", () -> sender.ask("hasReceiver").equals("false"));
        }
    }

    @Test
    void aSleeperFindsAMessageWhoseBellWasLost() throws Exception {
        Receiver receiver = mailbox.receiver();
        Sender sender = mailbox.sender();
        var sleeper = new Background<>(() -> Texts.receive(receiver, 1));
        awaitSleeping();
        Files.delete(box.resolve("bell"));
        Texts.send(sender, "unrung");
        assertEquals(List.of("unrung"), sleeper.join());
    }

    @Test
    void anotherThreadWakesTheReceiverNowOrAtItsNextWait() throws Exception {
        Receiver receiver = mailbox.receiver();
        var sleeper = new Background<>(() -> receiver.receive(IGNORE, Backoff.FOREVER));
        awaitSleeping();
        receiver.wakeup();
        assertEquals(0, sleeper.join());
        receiver.wakeup();
        assertEquals(0, receiver.receive(IGNORE, Duration.ofSeconds(Long.MAX_VALUE)));
    }

    @Test
    void anInterruptEndsAWaitAndStaysSet() throws Exception {
        Receiver receiver = mailbox.receiver();
        var sleeper = new Background<>(() -> {
            assertFails(MailboxException.class, () -> receiver.receive(IGNORE, Backoff.FOREVER), "interrupted");
            return Thread.currentThread().isInterrupted();
        });
        awaitSleeping();
        sleeper.thread.interrupt();
        assertTrue(sleeper.join());

        Sender sender = mailbox.sender();
        assertEquals(List.of("unharmed"), Texts.awaitBell(receiver, () -> Texts.send(sender, "unharmed")));
        fill(sender);
        Thread.currentThread().interrupt();
        assertFails(MailboxException.class, () -> sender.send(new byte[1]), "interrupted");
        assertTrue(Thread.interrupted());
    }

    @Test
    void anIdleStrategyReplacesThePolicy() {
        Sender sender = mailbox.sender();
        IdleStrategy sendsWhenIdle = (IdleStrategy) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {IdleStrategy.class}, (proxy, method, args) -> {
                    if (method.getName().equals("idle")) {
                        Texts.send(sender, "idled");
                    }
                    return null;
                });
        Receiver receiver = mailbox.receiver(ReceiverOptions.defaults().withIdleStrategy(sendsWhenIdle));
        assertEquals(List.of("idled"), Texts.receive(receiver, 1));
    }

    @Test
    void oneSelectorServesTwoMailboxes() throws IOException {
        try (Mailbox other = Mailbox.open(temp.resolve("other"), SMALL);
                Selector selector = Selector.open()) {
            List<Receiver> receivers = List.of(mailbox.receiver(), other.receiver());
            List<Sender> senders = List.of(mailbox.sender(), other.sender());
            receivers.forEach(Texts::drain);
            for (int round = 0; round < 6; round++) {
                for (Receiver receiver : receivers) {
                    long millis = receiver.prepareSelect(selector);
                    assertTrue(millis >= 1 && millis <= 100);
                }
                Texts.send(senders.get(round % 2), "ring");
                List<Object> ready = new ArrayList<>();
                selector.select(key -> ready.add(key.attachment()));
                assertTrue(ready.contains(receivers.get(round % 2)));
                assertEquals(List.of("ring"), Texts.drain(receivers.get(round % 2)));
            }
        }
    }

    @Test
    void aWaitingMessageEndsTheSelectAtOnce() throws IOException {
        Receiver receiver = mailbox.receiver();
        Texts.send(mailbox.sender(), "early");
        try (Selector selector = Selector.open()) {
            receiver.prepareSelect(selector);
            selector.select();
        }
        assertEquals(List.of("early"), Texts.drain(receiver));
    }

    @Test
    @EnabledForJreRange(minVersion = 25, disabledReason = "older selectors hold on to the carrier")
    void aSleepingVirtualThreadFreesItsCarrier() {
        List<String> oneCarrier =
                List.of("-Djdk.virtualThreadScheduler.parallelism=1", "-Djdk.virtualThreadScheduler.maxPoolSize=1");
        try (Child child = Child.start(new ProcessBuilder(Child.javaCommand(oneCarrier, Virtual.class, box)))) {
            assertEquals(List.of("[carried]"), child.awaitSuccess());
        }
    }

    static final class Virtual {
        public static void main(String[] args) throws Exception {
            var threads = (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
            try (Mailbox mailbox = Mailbox.open(Path.of(args[0]))) {
                Receiver receiver = mailbox.receiver();
                CountDownLatch running = new CountDownLatch(1);
                Future<List<String>> received = threads.submit(() -> {
                    running.countDown();
                    return Texts.receive(receiver, 1);
                });
                running.await();
                threads.execute(() -> Texts.send(mailbox.sender(), "carried"));
                System.out.println(received.get());
            }
        }
    }
}
