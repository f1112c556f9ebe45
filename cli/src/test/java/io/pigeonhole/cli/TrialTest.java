package io.pigeonhole.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pigeonhole.Mailbox;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.trial.Payload;
import io.pigeonhole.cli.trial.Peer;
import io.pigeonhole.cli.trial.Tally;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class TrialTest extends CommandFixture {
    private static final int BYTES = 32;

    @Test
    void benchMeasuresLargeMessagesAndCleansUp() throws IOException {
        String report = pigeonhole("bench", "--size", "0.5m", "--time", "50ms").succeeds().out;

        assertContains(report, "512 KiB messages", "messages/s", "p99.9", "all in order");
        assertNoFiles();
    }

    @Test
    void aPeerThatDiesFailsTheTrial() throws IOException {
        try (Child bench = start("bench", "--time", "10m")) {
            peerOf(bench).destroyForcibly();

            assertContains(bench.awaitLine("pigeonhole: "), "ended early");
            assertEquals(1, bench.awaitExit());
        }
        assertNoFiles();
    }

    @Test
    void aSignalLeavesNothingBehind() throws IOException {
        try (Child bench = start("bench", "--time", "10m")) {
            ProcessHandle peer = peerOf(bench);
            bench.signal("TERM");

            assertEquals(143, bench.awaitExit());
            assertFalse(isRunning(peer));
        }
        assertNoFiles();
    }

    @Test
    void everyFlippedByteFailsTheChecksum() {
        for (int at = 0; at < BYTES; at++) {
            ByteBuffer payload = new Payload(BYTES).number(1);
            payload.put(at, (byte) (payload.get(at) ^ 1));
            assertFault("wrong checksum", sender -> sender.trySend(Peer.DATA, payload, 0, BYTES));
        }
    }

    @Test
    void aRepeatAGapAndALostTailAreFaults() {
        assertFault("message 0 came", sender -> sendPayload(sender, 0));
        assertFault("message 2 came", sender -> sendPayload(sender, 2));
        assertFault("sent 2 messages, and 1 came", sender -> Peer.sendNumber(sender, Peer.DONE, 2));
    }

    /** Sends a good first message, and then the bad one. */
    private void assertFault(String words, Consumer<Sender> bad) {
        try (Mailbox mailbox = Mailbox.open(orders);
                Sender sender = mailbox.sender("peer");
                Receiver receiver = mailbox.receiver()) {
            Tally tally = new Tally(1, BYTES);
            sendPayload(sender, 0);
            assertEquals(1, receiver.poll(tally));
            bad.accept(sender);
            assertContains(
                    assertThrows(Failure.class, () -> receiver.poll(tally)).line(), words);
            receiver.skipFailed();
        }
    }

    private static void sendPayload(Sender sender, long sequence) {
        sender.trySend(Peer.DATA, new Payload(BYTES).number(sequence), 0, BYTES);
    }

    private static ProcessHandle peerOf(Child bench) {
        ProcessHandle parent = ProcessHandle.of(bench.pid()).orElseThrow();
        Await.until(
                "the peer's JVM runs",
                () -> parent.children()
                        .anyMatch(child -> child.info().commandLine().orElse("").contains("-XX:-UsePerfData -cp")));
        return parent.children().findFirst().orElseThrow();
    }
}
