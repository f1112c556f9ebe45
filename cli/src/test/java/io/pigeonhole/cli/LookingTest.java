package io.pigeonhole.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.Sender;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code list}, {@code stat}, {@code peek} and {@code rm}. */
class LookingTest extends CommandFixture {
    private static final String HOSTILE = "é\"\\\n\033[2J" + (char) 0x7f + (char) 0x9b + (char) 0x202e;
    private static final String ESCAPED = "é\"\\\\\\n\\x1b[2J\\x7f\\u{9b}\\u{202e}";
    private static final long PID = ProcessHandle.current().pid();

    @Test
    void statShowsEachSlotAndChangesNothing() throws IOException {
        Mailbox.open(orders, MailboxOptions.defaults().withSlotBytes(4096)).close();
        leave("broken", "a");
        leave(HOSTILE, "x".repeat(1000), "y".repeat(1000));
        overwriteFirstSlot();
        try (Child killed = start("send", "orders");
                Mailbox mailbox = Mailbox.open(orders)) {
            killed.tell("abc");
            Await.until("it has sent", () -> unread().contains("abc"));
            Sender unused = mailbox.sender("live");
            killed.kill();
            byte[] before = Files.readAllBytes(orders.resolve("slots"));

            assertEquals(
                    List.of(
                            "mailbox " + orders,
                            "receiver absent",
                            "slots 4 of 32 used, 4 KiB each",
                            "unread 3 messages, 2.0 KiB",
                            "",
                            "SLOT NAME PID SENDER UNREAD BYTES FILL",
                            "0 broken " + PID + " closed 0 0 [....................] 0% out of service",
                            "1 " + ESCAPED + " " + PID + " closed 2 2000 [##########..........] 50%",
                            "2 - " + killed.pid() + " dead 1 3 [#...................] 2%",
                            "3 live " + PID + " alive 0 0 [....................] 0%"),
                    pigeonhole("stat", "orders").succeeds().rows());

            JsonNode json = pigeonhole("stat", "orders", "--json").json().get(0);
            assertEquals(HOSTILE, json.at("/slots/1/name").asText());
            assertEquals(2003, json.at("/unreadBytes").asLong());
            assertEquals("dead", json.at("/slots/2/state").asText());
            assertFalse(json.at("/slots/0/inService").asBoolean(true));
            assertArrayEquals(before, Files.readAllBytes(orders.resolve("slots")));
        }
    }

    @Test
    void watchReportsRatesUntilTheMailboxGoes() throws IOException {
        leave("gateway");
        try (Child watch = start("stat", "orders", "--json", "--interval", "20ms")) {
            watch.awaitLine("{");
            leave("gateway", "a");
            JsonNode slot;
            do {
                slot = new ObjectMapper().readTree("{" + watch.awaitLine("{")).at("/slots/0");
            } while (slot.get("sentPosition").asLong() == 0);

            long rate = slot.get("sentBytesPerSecond").asLong();
            assertTrue(rate > 0 && rate <= 64 * 100, "64 bytes in 20 ms or more: " + rate);
            assertEquals(0, slot.get("handledBytesPerSecond").asLong());

            Files.move(orders, temp.resolve("elsewhere"));
            assertTrue(watch.awaitExit() != 0);
        }
    }

    @Test
    void lookingCreatesNothing() throws IOException {
        Files.delete(boxes);
        pigeonhole("list").says(0, "no mailboxes");
        for (String command : List.of("stat", "peek", "skip", "rm")) {
            pigeonhole(command, "orders").says(5, "no mailbox");
        }
        assertFalse(Files.exists(boxes));
    }

    @Test
    void lookingNeedsOnlyReadPermission() {
        leave("gateway", "hello");
        String readOnly = "chmod -R a-w boxes; [ $(id -u) = 0 ] && set -- setpriv --bounding-set=-dac_override \"$@\";"
                + " \"$@\"; code=$?; chmod -R u+w boxes; exit $code";
        assertContains(shell(readOnly, "list").succeeds().rows().get(1), "orders absent");
        assertContains(shell(readOnly, "stat", "orders").succeeds().out, "gateway");
        assertContains(shell(readOnly, "peek", "orders").succeeds().out, "hello");
    }

    @Test
    void watchStopsAtItsCount() {
        leave("gateway", "a");

        List<String> rows = pigeonhole("stat", "orders", "--watch", "--interval", "10ms", "--count", 2)
                .succeeds()
                .rows();

        assertEquals(2, rows.stream().filter(row -> row.startsWith("mailbox")).count());
        assertContains(rows.get(rows.size() - 1), "closed 1 1 0 B 0 B [#");
    }

    @Test
    void peekShowsMessagesAsTextJsonOrBytesAndLeavesThem() throws IOException {
        leave(HOSTILE, HOSTILE, "x".repeat(300));
        byte[] binary = {'a', (byte) 0xff, 0};
        try (Mailbox mailbox = Mailbox.open(orders);
                Sender sender = mailbox.sender()) {
            sender.trySend(9, binary, 0, binary.length);
            sender.send(binary);
        }

        assertEquals(
                List.of(
                        "SLOT NAME POSITION TAG BYTES PAYLOAD",
                        "0 " + ESCAPED + " 64 0 15 " + ESCAPED,
                        "0 " + ESCAPED + " 384 0 300 " + "x".repeat(256) + "... (44 more bytes)",
                        "1 - 64 9 3 a\\xff\\x00"),
                pigeonhole("peek", "orders", "-n", 3).succeeds().rows());

        Result result = pigeonhole("peek", "orders", "--json");
        assertTrue(result.out.matches("[ -~\n]*"), result.out);
        List<JsonNode> json = result.json();
        assertEquals(HOSTILE, json.get(0).get("text").asText());
        assertEquals(300, json.get(1).get("text").asText().length());
        assertTrue(json.get(2).get("text").isNull());
        assertArrayEquals(binary, json.get(2).get("base64").binaryValue());

        assertArrayEquals(
                binary,
                pigeonhole("peek", "orders", "--slot", 1, "-n", 1, "--raw").succeeds().bytes);
        assertEquals(4, unread().size());
    }

    @Test
    void listGoesOnPastADamagedMailboxAndRmDeletesIt() throws IOException {
        leave("gateway", "abc");
        Path damaged = boxes.resolve("a\tb");
        Mailbox.open(damaged).close();
        Files.write(damaged.resolve("slots"), new byte[0]);
        Files.createDirectory(boxes.resolve("not-a-mailbox"));

        List<String> rows = pigeonhole("list").succeeds().rows();
        assertEquals(3, rows.size());
        assertContains(rows.get(1), "a\\tb - ", "truncated");
        assertEquals("orders absent 0 1/32 1 3", rows.get(2));

        JsonNode json = pigeonhole("list", "boxes", "--json").json().get(0);
        assertContains(json.at("/0/error").asText(), "truncated");
        assertEquals(1, json.at("/1/unreadMessages").asLong());

        pigeonhole("rm", "-f", "a\tb", "absent", "orders").says(0, "with 1 unread message");
        Files.delete(boxes.resolve("not-a-mailbox"));
        assertNoFiles();
    }

    @Test
    void rmRefusesAMailboxInUseAndGoesOnToTheNext() {
        leave("gateway", "a");
        Mailbox.open(boxes.resolve("idle")).close();
        try (Mailbox unused = Mailbox.open(orders)) {
            pigeonhole("rm", "orders", "idle").says(4, "in use");
        }

        assertEquals(List.of("a"), unread());
        assertFalse(Files.exists(boxes.resolve("idle")));
    }

    @Test
    void onlySendAndReceiveCreateAMailbox() throws IOException {
        for (String command : List.of("stat", "peek", "skip", "rm")) {
            pigeonhole(command, "orders").says(5, "no mailbox at " + orders);
        }
        assertNoFiles();
    }
}
