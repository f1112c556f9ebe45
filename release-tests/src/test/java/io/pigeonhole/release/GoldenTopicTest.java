package io.pigeonhole.release;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.pigeonhole.Message;
import io.pigeonhole.topic.Delivery;
import io.pigeonhole.topic.Start;
import io.pigeonhole.topic.SubscriberOptions;
import io.pigeonhole.topic.Topic;
import io.pigeonhole.topic.TopicOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A topic that format version 1 wrote. Never write it again: every later release must open these very bytes. */
class GoldenTopicTest {
    private static final Path GOLDEN = Path.of("src/test/resources/format-1/topic");
    private static final int BOOT_ID = 48;
    private static final int FILE_INODE = 64;

    @TempDir
    Path temp;

    /** The ring has wrapped, and holds a short commit. A named cursor's handler threw, and the publisher died in a claim. */
    @Test
    void theTopicOpensWhole() throws IOException {
        try (Topic topic = Topic.open(inThisBoot())) {
            assertEquals(
                    TopicOptions.defaults()
                            .withSubscribers(2)
                            .withRingBytes(4096)
                            .withLatest(3, 500),
                    topic.options());
            SubscriberOptions lossless = SubscriberOptions.defaults().withDelivery(Delivery.LOSSLESS);
            assertEquals(
                    List.of("10: tag 1, 0 bytes, repeat", "11: tag 1, 500 bytes", "12: tag 2, 57 bytes"),
                    read(topic, lossless.withName("äudit")));
            assertEquals(
                    List.of("9: tag 0, 400 bytes", "11: tag 1, 500 bytes", "12: tag 2, 57 bytes"),
                    read(topic, SubscriberOptions.defaults().withDelivery(Delivery.LATEST)));
            assertEquals(13, topic.publisher().publish(new byte[0]));
            List<String> kept = read(topic, lossless.withStart(Start.OLDEST));
            assertEquals(
                    List.of(
                            "9: tag 0, 400 bytes",
                            "10: tag 1, 0 bytes",
                            "11: tag 1, 500 bytes",
                            "12: tag 2, 57 bytes",
                            "13: tag 0, 0 bytes"),
                    kept.subList(kept.size() - 5, kept.size()));
        }
    }

    private static List<String> read(Topic topic, SubscriberOptions options) {
        List<String> messages = new ArrayList<>();
        try (var subscriber = topic.subscriber(options)) {
            subscriber.poll(message -> messages.add(describe(message)));
        }
        return messages;
    }

    private static String describe(Message message) {
        for (int i = 0; i < message.length(); i++) {
            assertEquals((byte) (message.length() + 7 * i), message.getByte(i));
        }
        return message.position() + ": tag " + message.tag() + ", " + message.length() + " bytes"
                + (message.mayBeRepeat() ? ", repeat" : "");
    }

    private Path inThisBoot() throws IOException {
        UUID boot = UUID.fromString(
                Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip());
        byte[] ring = Files.readAllBytes(GOLDEN.resolve("ring"));
        ByteBuffer.wrap(ring)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(BOOT_ID, boot.getMostSignificantBits())
                .putLong(BOOT_ID + Long.BYTES, boot.getLeastSignificantBits())
                .putLong(FILE_INODE, 0);
        Files.write(temp.resolve("ring"), ring);
        Files.copy(GOLDEN.resolve("locks"), temp.resolve("locks"));
        return temp;
    }
}
