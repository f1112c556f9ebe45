package io.pigeonhole.crash;

import static io.pigeonhole.crash.Letters.ONE_LINE;
import static io.pigeonhole.crash.Letters.THREE_LINES;
import static io.pigeonhole.testing.Await.PATIENCE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Batch;
import io.pigeonhole.Claim;
import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.ReceiverOptions;
import io.pigeonhole.Sender;
import io.pigeonhole.window.Window;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Selector;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Supplier;

/** A call in which one step fails, and what must hold afterwards. It all runs in the victim. */
enum ShortageScript implements Script {
    CREATE,
    ALLOCATE_WINDOW,
    REGISTER_WINDOW,
    OPEN_WINDOW,
    JOIN,
    BECOME_THE_RECEIVER,
    /** The receiver sleeps, so that this, the claim and the batch all ring its bell. */
    SEND,
    CLAIM,
    BATCH,
    POLL,
    FIRST_SLEEP,
    CLOSE;

    private static final String NAME = "victim";

    private enum Outcome {
        RETURNED,
        FAILED,
        OVERFLOWED
    }

    @Override
    public void run(Stage stage) {
        boolean deletable = true;
        try (Mailbox mailbox = stage.open();
                Selector selector = Selector.open()) {
            switch (this) {
                case CREATE -> create(new Stage(stage.directory().resolve("new")));
                case ALLOCATE_WINDOW, REGISTER_WINDOW, OPEN_WINDOW ->
                    window(stage.directory().resolve("grid"));
                case JOIN, BECOME_THE_RECEIVER -> join(mailbox);
                case SEND, CLAIM, BATCH -> send(mailbox, selector);
                case POLL -> poll(mailbox);
                case FIRST_SLEEP -> sleep(mailbox, selector);
                case CLOSE -> deletable = close(mailbox, selector, stage) != Outcome.OVERFLOWED;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (deletable) {
            assertTrue(Mailbox.delete(stage.mailbox()), "which it refuses if any lock is left");
        }
    }

    private static void create(Stage stage) {
        Mailbox[] opened = {null};
        attempt(() -> opened[0] = stage.open());
        try (Mailbox mailbox = opened[0] != null ? opened[0] : stage.open()) {
            Letters.send(mailbox.sender(), 0, ONE_LINE);
            assertEquals(List.of(0), drain(mailbox.receiver()));
        }
        assertTrue(Mailbox.delete(stage.mailbox()));
    }

    private void window(Path file) {
        Window first = this == ALLOCATE_WINDOW ? null : Window.allocate(file, 8);
        if (first != null) {
            first.putLongRelease(0, 42);
        }
        if (this == REGISTER_WINDOW) {
            first.close();
        }
        Supplier<Window> call = () -> first == null
                ? Window.allocate(file, 8)
                : this == REGISTER_WINDOW ? Window.register(file) : Window.open(first.handle());
        Window[] opened = {null};
        attempt(() -> opened[0] = call.get());
        try (first;
                Window window = opened[0] != null ? opened[0] : call.get();
                Window peer = Window.open(window.handle())) {
            assertEquals(first == null ? 0 : 42, peer.getLongAcquire(0));
        }
        assertTrue(Window.delete(file));
    }

    private void join(Mailbox mailbox) {
        AutoCloseable[] joined = {null};
        attempt(() -> joined[0] = this == JOIN ? mailbox.sender(NAME) : mailbox.receiver());
        Sender sender = joined[0] instanceof Sender first ? first : mailbox.sender(NAME);
        Receiver receiver = joined[0] instanceof Receiver first ? first : mailbox.receiver();
        assertEquals(0, sender.slot());
        Letters.send(sender, 0, ONE_LINE);
        assertEquals(List.of(0), drain(receiver));
    }

    private void send(Mailbox mailbox, Selector selector) {
        Sender sender = mailbox.sender(NAME);
        Receiver receiver = mailbox.receiver();
        receiver.prepareSelect(selector);
        AutoCloseable[] held = {null};
        Outcome outcome = attempt(() -> write(sender, held));
        if (held[0] instanceof Batch batch) {
            batch.close();
        } else if (held[0] instanceof Claim claim) {
            claim.close();
        }
        if (outcome == Outcome.OVERFLOWED) {
            sender.close();
        }
        Sender next = outcome == Outcome.OVERFLOWED ? mailbox.sender(NAME) : sender;

        // One at a time, so that the receiver looks at each line that the failed call may have written.
        List<Integer> received = new ArrayList<>();
        List<Integer> later = Letters.numbers(10, 8);
        for (int number : later) {
            Letters.send(next, number, ONE_LINE);
            received.addAll(drain(receiver));
        }
        boolean sent = outcome == Outcome.OVERFLOWED ? received.contains(0) : outcome == Outcome.RETURNED;
        List<Integer> expected = new ArrayList<>(Letters.numbers(0, !sent ? 0 : this == BATCH ? 2 : 1));
        expected.addAll(later);
        assertEquals(expected, received);
    }

    private void write(Sender sender, AutoCloseable[] held) {
        byte[] first = Letters.payload(0, THREE_LINES);
        if (this == SEND) {
            sender.send(0, first, 0, THREE_LINES, PATIENCE);
        } else if (this == CLAIM) {
            Claim claim = sender.claim(0, 2 * THREE_LINES, PATIENCE);
            held[0] = claim;
            claim.putBytes(0, first, 0, THREE_LINES).commit(THREE_LINES);
        } else {
            Batch batch = sender.batch(2, 2 * THREE_LINES, PATIENCE);
            held[0] = batch;
            batch.claim(0, THREE_LINES).putBytes(0, first, 0, THREE_LINES).commit(THREE_LINES);
            batch.add(1, Letters.payload(1, THREE_LINES), 0, THREE_LINES);
            batch.commit();
        }
    }

    /** The poll meets one slot that it knows, and one that it has yet to map. */
    private static void poll(Mailbox mailbox) {
        Sender known = mailbox.sender();
        Receiver receiver = mailbox.receiver();
        Sender newcomer = mailbox.sender(NAME);
        Letters.send(known, 0, ONE_LINE);
        Letters.send(newcomer, 1, THREE_LINES);
        long last = Letters.send(newcomer, 2, ONE_LINE);
        TreeSet<Integer> seen = new TreeSet<>();
        MessageHandler handler = m -> assertTrue(seen.add(Letters.read(m)) || m.mayBeRepeat(), "a silent repeat");
        attempt(() -> receiver.poll(handler));
        while (seen.size() < 3) {
            assertTrue(receiver.receive(handler, PATIENCE) > 0, "only " + seen);
        }
        receiver.poll(handler);
        assertEquals(Letters.numbers(0, 3), List.copyOf(seen));
        assertTrue(newcomer.isHandled(last));
        receiver.close();
        assertEquals(List.of(), drain(mailbox.receiver()));
    }

    private static void sleep(Mailbox mailbox, Selector selector) throws IOException {
        Sender sender = mailbox.sender(NAME);
        Receiver receiver = mailbox.receiver(ReceiverOptions.defaults().withSpin(Duration.ZERO));
        attempt(() -> {
            receiver.receive(Letters::read, Duration.ofMillis(2));
            receiver.prepareSelect(selector);
            Letters.send(sender, 0, ONE_LINE);
            receiver.poll(Letters::read);
            receiver.prepareSelect(selector); // accepts the sender's connection
        });
        sender.close();
        Sender next = mailbox.sender(NAME);
        int rung;
        do {
            drain(receiver);
            receiver.prepareSelect(selector);
            rung = selector.selectNow(key -> {});
        } while (rung > 0);
        Letters.send(next, 1, ONE_LINE);
        assertTrue(selector.selectNow(key -> {}) > 0, "the bell is silent");
        assertEquals(List.of(1), drain(receiver));
    }

    private static Outcome close(Mailbox mailbox, Selector selector, Stage stage) {
        Receiver receiver = mailbox.receiver();
        Sender sender = mailbox.sender(NAME);
        receiver.prepareSelect(selector);
        Letters.send(sender, 0, ONE_LINE);
        receiver.prepareSelect(selector);
        Outcome outcome = attempt(mailbox::close);
        mailbox.close();
        try (Mailbox again = stage.open()) {
            Letters.send(again.sender(NAME), 1, ONE_LINE);
            assertEquals(List.of(0, 1), drain(again.receiver()));
        }
        return outcome;
    }

    private static List<Integer> drain(Receiver receiver) {
        List<Integer> numbers = new ArrayList<>();
        receiver.poll(message -> numbers.add(Letters.read(message)));
        return numbers;
    }

    private static Outcome attempt(Runnable call) {
        Outcome[] outcome = {Outcome.RETURNED};
        Victim.stepThrough(() -> {
            try {
                call.run();
            } catch (StackOverflowError e) {
                outcome[0] = Outcome.OVERFLOWED;
            } catch (OutOfMemoryError e) {
                outcome[0] = Outcome.FAILED;
            } catch (MailboxException | UncheckedIOException e) {
                assertTrue(e.getMessage().matches(".*(an injected shortage|interrupted).*"), e::toString);
                outcome[0] = Outcome.FAILED;
            }
        });
        Thread.interrupted(); // the debugger interrupts a thread in which it throws
        return outcome[0];
    }
}
