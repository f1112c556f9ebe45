package io.pigeonhole;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pigeonhole.testing.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;

/** Messages as strings. */
final class Texts {
    private Texts() {}

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    static String of(Message message) {
        return new String(message.toByteArray(), UTF_8);
    }

    static void send(Sender sender, String... texts) {
        for (String text : texts) {
            sender.send(bytes(text));
        }
    }

    /** All that is waiting. */
    static List<String> drain(Receiver receiver) {
        List<String> texts = new ArrayList<>();
        while (receiver.poll(message -> texts.add(of(message))) > 0) {}
        return texts;
    }

    static List<String> receive(Receiver receiver, int count) {
        List<String> texts = new ArrayList<>();
        while (texts.size() < count) {
            if (receiver.receive(message -> texts.add(of(message)), Await.PATIENCE) == 0) {
                throw new AssertionError("only " + texts + " arrived");
            }
        }
        return texts;
    }

    /** Sleeps in a selector and ignores the backstop's deadline, so that nothing but the bell can bring a message. */
    static List<String> awaitBell(Receiver receiver, Runnable onceAsleep) {
        try (Selector selector = Selector.open()) {
            List<String> texts = new ArrayList<>();
            for (Runnable next = onceAsleep; texts.isEmpty(); next = () -> {}) {
                receiver.poll(message -> texts.add(of(message)));
                if (texts.isEmpty()) {
                    receiver.prepareSelect(selector);
                    next.run();
                    selector.select(key -> {});
                }
            }
            return texts;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
