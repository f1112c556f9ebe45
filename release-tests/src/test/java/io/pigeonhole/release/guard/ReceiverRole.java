package io.pigeonhole.release.guard;

import static io.pigeonhole.release.guard.PeerMain.PATIENCE;

import io.pigeonhole.Mailbox;
import io.pigeonhole.Message;
import io.pigeonhole.Receiver;
import io.pigeonhole.ReceiverOptions;
import java.io.IOException;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** What a peer does as a receiver. It checks each message's bytes, and lists its number, with "r" for a repeat. */
final class ReceiverRole {
    private static final Duration SLICE = Duration.ofMillis(20);

    private final List<String> numbers = new ArrayList<>();
    private final List<String> events = new ArrayList<>();
    private final Receiver receiver;

    ReceiverRole(Mailbox mailbox, boolean standby) {
        ReceiverOptions options =
                ReceiverOptions.defaults().withListener(event -> events.add(event.kind() + ":" + event.senderName()));
        receiver = standby ? mailbox.receiver(options, PATIENCE) : mailbox.receiver(options);
    }

    /** Polls for this many messages and leaves the rest. */
    String receive(int count) {
        while (numbers.size() < count) {
            if (receiver.poll(this::take, count - numbers.size()) == 0) {
                LockSupport.parkNanos(50_000);
            }
        }
        return drain(numbers);
    }

    /** Takes all that comes before an event such as "DIED:gateway". */
    String receiveUntil(String event) {
        while (!events.remove(event)) {
            receiver.receive(this::take, SLICE);
        }
        return drain(numbers);
    }

    /** Takes one message. The select has no timeout, so no backstop hides a bell that was not rung. */
    String sleep() throws IOException {
        try (Selector selector = Selector.open()) {
            while (receiver.poll(this::take, 1) == 0) {
                receiver.prepareSelect(selector);
                selector.select();
                selector.selectedKeys().clear();
            }
        }
        return drain(numbers);
    }

    /** Enters the handler of the next message, says so, and stays there until it is killed. */
    void stall() {
        receiver.receive(
                message -> {
                    PeerMain.reply(message.tag());
                    while (true) {
                        LockSupport.park();
                    }
                },
                PATIENCE);
    }

    void close() {
        receiver.close();
    }

    private void take(Message message) {
        if (!Arrays.equals(Payloads.of(message.tag()), message.toByteArray())) {
            throw new AssertionError("message " + message.tag() + " has the wrong bytes");
        }
        numbers.add(message.tag() + (message.mayBeRepeat() ? "r" : ""));
    }

    private static String drain(List<String> words) {
        String line = String.join(" ", words);
        words.clear();
        return line;
    }
}
