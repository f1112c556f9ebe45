package io.pigeonhole.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import io.pigeonhole.UnreadMessage;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SendTest extends CommandFixture {
    @Test
    void linesSurviveAsBytes() throws IOException {
        String input = "\357\273\277first\r\n\n\n\377\000\033\rmiddle\nlast";
        Files.writeString(temp.resolve("in"), input, ISO_8859_1);

        shell("\"$@\" <in", "send", "orders", "--name", "@in", "--tag", 7).succeeds();

        UnreadMessage first =
                MailboxStatus.of(orders).slots().get(0).peek(0).findFirst().orElseThrow();
        assertEquals("@in 7 9", first.senderName() + " " + first.tag() + " " + first.length());
        Result received = pigeonhole("receive", "boxes/orders", "--timeout", 0).succeeds();
        assertEquals(input + "\n", new String(received.bytes, ISO_8859_1));
        assertEquals(List.of(), unread());
    }

    @Test
    void aFileOfTheLargestLengthIsOneMessage() throws IOException {
        byte[] content = new byte[16 << 10];
        new Random(1).nextBytes(content);
        Files.write(temp.resolve("in"), content);

        pigeonhole("send", "orders", "--file", "in", "--slot-bytes", "64k", "--senders", 2)
                .succeeds();

        assertEquals(
                MailboxOptions.defaults().withSenders(2).withSlotBytes(64 << 10),
                MailboxStatus.of(orders).options());
        assertArrayEquals(
                content, pigeonhole("receive", "orders", "--raw", "--count", 1).succeeds().bytes);
    }

    @Test
    void endlessInputIsRefusedAndWhatCameBeforeStays() {
        shell("{ echo a; echo b; cat /dev/zero 2>&-; } | \"$@\"", "send", "orders")
                .says(1, "line 3", "262144", "--slot-bytes", "including line 2");
        pigeonhole("send", "orders", "--file", "/dev/zero").says(1, "262144", "--slot-bytes");

        assertEquals(List.of("a", "b"), unread());
    }

    @Test
    void aFileThatCannotBeSentCreatesNoMailbox() throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(temp.resolve("in").toFile(), "rw")) {
            file.setLength((1 << 20) + 1);
            pigeonhole("send", "orders", "--file", "in").says(1, "1048577 bytes", "--slot-bytes 8MiB");
            file.setLength(5L << 30);
            pigeonhole("send", "orders", "--file", "in").says(1, "split it");
        }
        pigeonhole("send", "orders", "--file", "absent").says(1, "cannot read --file: absent");
        assertNoFiles();
    }

    @Test
    void aFullSlotTimesOutAndSaysHowFarItGot() {
        shell("seq 100 | \"$@\"", "send", "orders", "--slot-bytes", "4KiB", "--timeout", "50ms")
                .says(3, "no receiver is attached", "--timeout", "including line 63");

        assertEquals(63, unread().size());
    }

    @Test
    void waitingForNobodyIsExplained() {
        try (Child send = Child.start(builder(inShell("echo a | \"$@\"", command("send", "orders", "--wait"))))) {
            send.awaitLine("pigeonhole: everything is sent and no receiver is attached");

            assertEquals("a\n", pigeonhole("receive", "orders", "--count", 1).succeeds().out);
            assertEquals(1, send.awaitSuccess().size());
        }
    }

    @Test
    void aMessageGivenAsAnArgumentIsPointedToStandardInput() {
        pigeonhole("send", "orders", "hello").says(2, "standard input");
    }

    @Test
    void aFullSlotWaitsForAReceiverAndSaysSo() {
        List<String> command = command("send", "orders", "--slot-bytes", "4k");
        try (Child send = Child.start(builder(inShell("seq 20000 | \"$@\"", command)))) {
            send.awaitLine("pigeonhole: the slot is full and no receiver is attached");

            Result received =
                    pigeonhole("receive", "orders", "--count", "20,000").succeeds();
            assertEquals(finish(List.of("seq", "20000")).out, received.out);
            assertEquals(1, send.awaitSuccess().size());
        }
    }

    @Test
    void waitEndsOnlyWhenTheMessagesAreHandled() {
        shell("echo a | \"$@\"", "send", "orders", "--wait", "--timeout", ".05")
                .says(3, "not handled", "stays in the mailbox");
        try (Child send = Child.start(builder(inShell("echo b | \"$@\"", command("send", "orders", "--wait"))));
                Mailbox mailbox = Mailbox.open(orders);
                Receiver receiver = mailbox.receiver()) {
            Await.until("both are sent", () -> unread().size() == 2);
            assertTrue(send.isAlive());
            assertEquals(2, receiver.poll(message -> {}));
            send.awaitSuccess();
        }
    }

    @Test
    void errorsNameOptionsAsRemedies() {
        try (Mailbox mailbox = Mailbox.open(orders, MailboxOptions.defaults().withSenders(1));
                Sender unused = mailbox.sender("line\nbreak")) {
            pigeonhole("send", "orders").says(4, "all 1 slots", " --senders");
            pigeonhole("send", "orders", "--name", "line\nbreak").says(4, "line\\nbreak", "--name");
            String group = finish(List.of("id", "-g")).out.strip();
            pigeonhole("send", "orders", "--senders", 2, "--slot-bytes", "8k", "--unix-group", group)
                    .says(1, "say --senders 2 --slot-bytes 8192 --unix-group " + group + ";");
        }
    }
}
