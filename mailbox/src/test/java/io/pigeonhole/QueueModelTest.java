package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;

/** Whatever a sender and a receiver do, restarts included, the slot behaves as a queue. */
class QueueModelTest {
    private record Sent(int tag, long position, ByteBuffer payload) {}

    private final Queue<Sent> model = new ArrayDeque<>();
    private Path box;
    private Mailbox mailbox;
    private Sender sender;
    private Receiver receiver;
    private long lastPosition;

    @BeforeTry
    void open() throws IOException {
        box = Files.createTempDirectory("pigeonhole-test");
        mailbox = Mailbox.open(box, MailboxFixture.SMALL.withSenders(1));
        sender = mailbox.sender("only");
        receiver = mailbox.receiver();
        lastPosition = 0;
        model.clear();
    }

    @AfterTry
    void delete() {
        mailbox.close();
        Mailbox.delete(box);
    }

    @Property(seed = "20261225", tries = 60)
    void sendsShortCommitsAbortsAndWraps(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int largest = 1 + random.nextInt(sender.maxMessageBytes());
        for (int step = 0; step < 2000; step++) {
            byte[] payload = new byte[random.nextInt(largest + 1)];
            random.nextBytes(payload);
            int tag = random.nextInt(Sender.MAX_TAG + 1);
            int choice = random.nextInt(100);
            if (choice < 30) {
                sent(tag, sender.trySend(tag, payload, 0, payload.length), payload, payload.length);
            } else if (choice < 65) {
                claim(tag, payload, choice < 55 ? random.nextInt(payload.length + 1) : -1);
            } else if (choice < 98) {
                receiver.poll(this::check, 1 + random.nextInt(5));
            } else if (choice == 98) {
                sender.close();
                sender = mailbox.sender("only");
            } else {
                receiver.close();
                receiver = mailbox.receiver();
            }
        }
        while (receiver.poll(this::check) > 0) {}
        assertEquals(0, model.size());
        assertTrue(lastPosition > 4 * 4096, "the ring wrapped");
    }

    private void claim(int tag, byte[] payload, int commit) {
        try (Claim claim = sender.tryClaim(tag, payload.length)) {
            if (claim != null) {
                claim.putBytes(0, payload, 0, payload.length);
                if (commit >= 0) {
                    sent(tag, claim.commit(commit), payload, commit);
                }
            }
        }
    }

    private void sent(int tag, long position, byte[] payload, int length) {
        if (position != Sender.FULL) {
            assertTrue(position > lastPosition);
            lastPosition = position;
            model.add(new Sent(tag, position, ByteBuffer.wrap(payload, 0, length)));
        }
    }

    private void check(Message message) {
        assertEquals(model.poll(), new Sent(message.tag(), message.position(), message.asByteBuffer()));
        assertFalse(message.mayBeRepeat());
        assertFalse(sender.isHandled(message.position()));
    }
}
