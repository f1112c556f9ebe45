package io.pigeonhole.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.Receiver;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ReceiveTest extends CommandFixture {
    @Test
    void countLeavesTheRestUntouched() {
        leave("first", "a", "b", "c");
        leave("second", "d");

        assertEquals("a\nb\n", pigeonhole("receive", "orders", "--count", 2).succeeds().out);

        assertEquals(List.of("c", "d"), unread());
        MailboxStatus.of(orders).slots().forEach(slot -> assertEquals(0, slot.deliveredMessages()));
    }

    @Test
    void aTimeoutShortOfTheCountIsAnError() {
        leave("gateway", "a");

        Result result = pigeonhole("receive", "orders", "--count", 2, "--timeout", "50 ms");

        assertEquals("a\n", result.says(3, "1 of 2", "50 ms").out);
        assertEquals(List.of(), unread());
    }

    @Test
    void aClosedPipeEndsItQuietlyAndLosesNothing() throws IOException, InterruptedException {
        Path errors = temp.resolve("errors");
        Process receive = builder(command("receive", "orders"))
                .redirectError(errors.toFile())
                .start();
        try {
            receive.getInputStream().close();
            leave("gateway", "a", "b");

            assertEquals(0, receive.waitFor());
            assertEquals("", Files.readString(errors));
            assertEquals(List.of("a", "b"), unread());
        } finally {
            receive.destroyForcibly();
        }
    }

    @Test
    void aFullDiskIsAnErrorAndLosesNothing() {
        leave("gateway", "a");

        shell("\"$@\" >/dev/full", "receive", "orders").says(1, "No space left");

        assertEquals(List.of("a"), unread());
    }

    @Test
    void linesAreRelayedAsTheyComeUntilASignal() {
        try (Child receive = start("receive", "orders");
                Child send = start("send", "orders")) {
            awaitReceiver();
            send.tell("hello");
            receive.awaitLine("hello");
            receive.signal("TERM");

            assertEquals(143, receive.awaitExit());
            assertEquals(List.of("hello"), receive.lines());
            assertEquals(List.of(), unread());
        }
    }

    @Test
    void aSecondReceiverIsRefusedOrStandsBy() {
        leave("gateway", "a");
        try (Mailbox mailbox = Mailbox.open(orders);
                Receiver first = mailbox.receiver();
                Child standby = start("receive", "orders", "--standby", "forever", "--count", 1)) {
            Result refused = pigeonhole("receive", "orders").says(4, "live receiver", "--standby");
            assertFalse(refused.err.contains("Duration"), refused.err);

            first.close();
            assertEquals(List.of("a"), standby.awaitSuccess());
        }
    }

    @Test
    void controlCharactersAreEscapedOnATerminal() {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/script")), "needs script(1), to make a terminal");
        leave("gateway", "\033[2Jgone");
        String line = command("receive", "orders", "--count", 1).stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));

        try (Child terminal = Child.start(builder(List.of("/usr/bin/script", "-qec", line, "/dev/null")))) {
            assertEquals(List.of("\\x1b[2Jgone"), terminal.awaitSuccess());
        }
    }

    @Test
    void aSlotThatGoesOutOfServiceIsReported() throws IOException {
        leave("gateway", "a");
        overwriteFirstSlot();
        leave("other", "b");

        try (Child receive = start("receive", "orders")) {
            receive.awaitLine("pigeonhole: slot 0 (gateway) is out of service");
            Await.until("the other slot is served", () -> receive.lines().contains("b"));
        }
    }
}
