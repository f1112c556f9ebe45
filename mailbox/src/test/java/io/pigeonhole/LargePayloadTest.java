package io.pigeonhole;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.pigeonhole.testing.Child;
import io.pigeonhole.window.Window;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The recipe of docs/migrating.md. */
class LargePayloadTest extends MailboxFixture {
    private static final int BYTES = 8 << 20;

    @Test
    void aPayloadOutlivesItsSenderAndARepeatIsHarmless() throws IOException {
        Path spool = Files.createDirectory(temp.resolve("spool"));
        try (Child sender = Child.java(LargeSender.class, box, spool)) {
            sender.awaitLine("sent");
            sender.kill();
        }
        List<ByteBuffer> processed = new ArrayList<>();
        for (int delivery = 0; delivery < 2; delivery++) { // with no commit, the second receiver gets it again
            try (Receiver receiver = mailbox.receiver(ReceiverOptions.defaults().withManualCommit())) {
                assertEquals(1, receiver.poll(message -> {
                    Path file = spool.resolve(new String(message.toByteArray(), UTF_8));
                    if (message.mayBeRepeat() && Files.notExists(file)) {
                        return;
                    }
                    try (Window window = Window.register(file)) {
                        processed.add(window.view(0, (int) window.byteSize()));
                    }
                    Window.delete(file);
                }));
            }
        }
        assertEquals(List.of(ByteBuffer.wrap(payload())), processed);
        assertEquals(List.of(), List.of(spool.toFile().list()));
    }

    private static byte[] payload() {
        byte[] payload = new byte[BYTES];
        new Random(1).nextBytes(payload);
        return payload;
    }

    static final class LargeSender {
        public static void main(String[] args) throws IOException {
            Sender sender = Mailbox.open(Path.of(args[0])).sender();
            Path spool = Path.of(args[1]);
            byte[] payload = payload();

            String name = UUID.randomUUID().toString();
            try (Window window = Window.allocate(spool.resolve(name), payload.length)) {
                window.put(0, payload, 0, payload.length);
            }
            sender.send(name.getBytes(UTF_8));

            System.out.println("sent");
            System.in.read();
        }
    }
}
