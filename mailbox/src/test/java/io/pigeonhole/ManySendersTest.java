package io.pigeonhole;

import static io.pigeonhole.testing.Await.PATIENCE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.testing.Child;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManySendersTest {
    private static final int SENDERS = 4;
    private static final int EACH = 250_000;

    @Test
    void aMillionMessagesFromFourProcessesArriveWholeOnceAndInOrder(@TempDir Path box) {
        int[] next = new int[SENDERS];
        MessageHandler check = message -> {
            int sender = Integer.parseInt(message.senderName());
            assertEquals(next[sender], message.tag());
            assertArrayEquals(payload(sender, next[sender]++), message.toByteArray());
        };
        try (Child a = Child.java(Source.class, box, 0);
                Child b = Child.java(Source.class, box, 1);
                Child c = Child.java(Source.class, box, 2);
                Child d = Child.java(Source.class, box, 3);
                Mailbox mailbox = Mailbox.open(box);
                Receiver receiver = mailbox.receiver()) {
            for (int total = 0; total < SENDERS * EACH; ) {
                int handled = receiver.receive(check, PATIENCE);
                assertTrue(handled > 0, "the stream dried up");
                total += handled;
            }
            for (Child child : List.of(a, b, c, d)) {
                assertEquals(List.of(), child.awaitSuccess(), "a JVM with no flag prints no warning");
            }
            assertEquals(0, receiver.poll(check));
        }
        assertArrayEquals(new int[] {EACH, EACH, EACH, EACH}, next);
    }

    private static byte[] payload(int sender, int sequence) {
        SplittableRandom random = new SplittableRandom((long) sender << 32 | sequence);
        byte[] payload = new byte[random.nextInt(300)];
        random.nextBytes(payload);
        return payload;
    }

    static final class Source {
        public static void main(String[] args) {
            try (Mailbox mailbox = Mailbox.open(Path.of(args[0]));
                    Sender sender = mailbox.sender(args[1])) {
                for (int sequence = 0; sequence < EACH; sequence++) {
                    byte[] payload = payload(Integer.parseInt(args[1]), sequence);
                    sender.send(sequence, payload, 0, payload.length, PATIENCE);
                }
            }
        }
    }
}
