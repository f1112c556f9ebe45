package io.pigeonhole.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.Sender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonTest extends CommandFixture {
    @Test
    void binaryPayloadsAndTagsSurviveAMailboxATopicAndTheFilesBetween() throws IOException {
        Random random = new Random(16);
        try (Mailbox mailbox = Mailbox.open(orders);
                Sender sender = mailbox.sender("gateway")) {
            for (int i = 0; i < 1000; i++) {
                byte[] payload = new byte[i % 300];
                random.nextBytes(payload);
                sender.send(random.nextInt(Sender.MAX_TAG + 1), payload, 0, payload.length, Duration.ZERO);
            }
        }
        List<String> sent = tagsAndPayloads(orders);
        String peeked = pigeonhole("peek", "orders", "--json").succeeds().out;

        Result received = pigeonhole("receive", "orders", "--json", "--existing", "--timeout", 0);
        assertEquals(1000, received.json().size());
        assertEquals(peeked, received.out);
        assertEquals(List.of(), unread());

        Files.write(temp.resolve("saved"), received.bytes);
        pigeonhole("publish", "quotes", "--json", "--file", "saved").succeeds();
        Result subscribed = pigeonhole("subscribe", "quotes", "--json", "--existing", "--oldest", "-n", 1000);
        assertEquals(1000, subscribed.json().get(999).get("position").asLong());

        Files.write(temp.resolve("saved"), subscribed.bytes);
        shell("\"$@\" < saved", "send", "copy", "--json").succeeds();
        assertEquals(sent, tagsAndPayloads(boxes.resolve("copy")));
    }

    @Test
    void linesAsPeopleSaveThemAreSentUntilABadOneWhichIsNamed() throws IOException {
        Files.writeString(
                temp.resolve("saved"),
                "\uFEFF{\"text\":\"é\"}\r\n\r\n \t\n{ \"tag\": 2, \"base64\": \"AP8\" }\r\n\nbuy\n{\"text\":\"late\"}",
                UTF_8);
        pigeonhole("send", "orders", "--json", "--tag", 9, "--file", "saved")
                .says(1, "line 6: it is not JSON", "2 messages were sent");
        assertEquals(List.of("9 c3a9", "2 00ff"), tagsAndPayloads(orders));
    }

    @Test
    void theLimitIsOnThePayloadAndNotOnItsLine() throws IOException {
        String fits = "{\"text\":\"" + "\\u0000".repeat(1024) + "\"}\n";
        Files.writeString(temp.resolve("saved"), fits + "{\"text\":\"" + "x".repeat(1025) + "\"}\n");
        pigeonhole("send", "orders", "--json", "--slot-bytes", "4k", "--file", "saved")
                .says(1, "line 2: its payload has 1025 bytes", "--slot-bytes 8KiB", "1 message was sent");
        assertEquals(List.of("\0".repeat(1024)), unread());
    }

    @Test
    void aTagBeyondTheLatestTableNamesItsLine() throws IOException {
        Files.writeString(temp.resolve("saved"), "{\"text\":\"on\"}\n{\"tag\":2,\"text\":\"on\"}\n");
        pigeonhole("publish", "flags", "--json", "--file", "saved", "--latest-tags", 2, "--latest-bytes", 4)
                .says(1, "line 2: the tag 2 is beyond", "1 message was published");
    }

    @Test
    void hexShowsOffsetsBytesAndWhatWasCut() {
        leave("gateway", "\033[2J\n0123456789abcdef");
        assertEquals(
                List.of(
                        "SLOT NAME POSITION TAG BYTES PAYLOAD",
                        "0 gateway 64 0 21 ... (3 more bytes)",
                        "00000000 1b 5b 32 4a 0a 30 31 32 33 34 35 36 37 38 39 61 |.[2J.0123456789a|",
                        "00000010 62 63 |bc|"),
                pigeonhole("peek", "orders", "--hex", "--max-bytes", 18)
                        .succeeds()
                        .rows());
    }

    private static List<String> tagsAndPayloads(Path mailbox) {
        return MailboxStatus.of(mailbox).slots().stream()
                .flatMap(slot -> slot.peek(Integer.MAX_VALUE))
                .map(message -> message.tag() + " " + HexFormat.of().formatHex(message.toByteArray()))
                .toList();
    }
}
