package io.pigeonhole.crash;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.pigeonhole.Mailbox;
import io.pigeonhole.Message;
import io.pigeonhole.Receiver;
import io.pigeonhole.ReceiverOptions;
import io.pigeonhole.SenderEvent;
import io.pigeonhole.testing.Await;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A receiver that never dies. It checks that each message is whole, and lies between its sender's two events. */
final class Inbox implements AutoCloseable {
    private final Receiver receiver;
    private final Map<String, List<Integer>> numbers = new HashMap<>();
    private final Map<Integer, String> present = new HashMap<>();
    private CompletableFuture<Void> sleeper;
    private volatile boolean closing;

    Inbox(Mailbox mailbox) {
        receiver = mailbox.receiver(
                ReceiverOptions.defaults().withSpin(Duration.ZERO).withListener(this::onEvent));
    }

    /** From now on a thread of its own receives, and sleeps whenever it can. */
    void startSleeping() {
        sleeper = CompletableFuture.runAsync(
                () -> {
                    while (!closing) {
                        receiver.receive(this::onMessage, Await.PATIENCE.multipliedBy(2));
                    }
                },
                task -> new Thread(task).start());
    }

    /** Handles what is there, unless a sleeper does. */
    void poll() {
        if (sleeper == null) {
            receiver.poll(this::onMessage);
        } else if (sleeper.isDone()) {
            sleeper.join();
        }
    }

    /** Waits for at least this many messages under a name. */
    void await(String name, int count) {
        Await.until(count + " messages have come from '" + name + "'", () -> {
            poll();
            return from(name).size() >= count;
        });
    }

    /** Waits until the listener has been told that no sender of this name is left. */
    void awaitDeparture(String name) {
        Await.until("'" + name + "' is reported gone", () -> {
            poll();
            return !isPresent(name);
        });
    }

    synchronized boolean isPresent(String name) {
        return present.containsValue(name);
    }

    synchronized List<Integer> from(String name) {
        return List.copyOf(numbers.getOrDefault(name, List.of()));
    }

    @Override
    public void close() {
        closing = true;
        if (sleeper != null) {
            receiver.wakeup();
            sleeper.exceptionally(reportedByPoll -> null).join();
        }
        receiver.close();
    }

    private synchronized void onMessage(Message message) {
        assertEquals(message.senderName(), present.get(message.slot()), "a message outside its sender's stay");
        assertFalse(message.mayBeRepeat());
        numbers.computeIfAbsent(message.senderName(), name -> new ArrayList<>()).add(Letters.read(message));
    }

    private synchronized void onEvent(SenderEvent event) {
        assertNotEquals(SenderEvent.Kind.OUT_OF_SERVICE, event.kind());
        if (event.kind() == SenderEvent.Kind.JOINED) {
            assertNull(present.put(event.slot(), event.senderName()), "two senders in one slot");
        } else {
            assertEquals(event.senderName(), present.remove(event.slot()));
        }
    }
}
