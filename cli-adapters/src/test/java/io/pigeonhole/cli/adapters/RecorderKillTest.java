package io.pigeonhole.cli.adapters;

import static io.pigeonhole.cli.adapters.Commands.pigeonhole;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.journal.Replayer;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecorderKillTest {
    private static final MailboxOptions SLOTS = MailboxOptions.defaults().withSlotBytes(256 << 10);
    private static final int PER_KILL = 20_000;

    @TempDir
    Path directory;

    @Test
    @Timeout(900)
    void theReplayEqualsWhatWasSentHoweverOftenTheRecorderIsKilled() {
        int kills = Commands.FULL ? 50 : 2;
        Path journal = directory.resolve("journal");
        try (Mailbox mailbox = Mailbox.open(directory.resolve("box"), SLOTS)) {
            Traffic traffic = new Traffic(mailbox);
            int inMidStream = 0;
            for (int kill = 1; kill <= kills; kill++) {
                String sync = kill % 2 == 0 ? "on-close" : "every-poll";
                try (Child recorder = pigeonhole("record", mailbox.path(), journal, "--sync", sync, "--standby", 60)) {
                    ProcessHandle process = ProcessHandle.of(recorder.pid()).orElseThrow();
                    int total = kill * PER_KILL;
                    Await.until("the recorder has taken most", () -> {
                        assertTrue(recorder.isAlive(), () -> recorder.lines().toString());
                        return traffic.sendUpTo(total);
                    });
                    process.destroyForcibly(); // at once, while the slots are full
                }
                inMidStream += traffic.isAllHandled() ? 0 : 1;
            }
            recordTheRest(mailbox, journal, traffic);
            System.out.println(traffic.sent + " messages, " + kills + " kills, " + inMidStream + " in mid-stream");
        }
    }

    /** A short journal reserves its room by writing zeros, and one above 18 MiB by fallocate. */
    @ParameterizedTest
    @CsvSource({"size=2m, 30000", "size=21m, 250000"})
    void aFullDiskIsAnErrorAndTheMessagesStay(String size, int messages) throws IOException {
        Path disk = Files.createDirectory(directory.resolve("disk"));
        Commands.assumeRuns("root, to mount a tmpfs", "mount", "-t", "tmpfs", "-o", size, "full", disk.toString());
        try (Mailbox mailbox = Mailbox.open(directory.resolve("box"), SLOTS.withSlotBytes(8 << 20))) {
            Traffic traffic = new Traffic(mailbox);
            assertTrue(traffic.sendUpTo(messages));
            Path journal = disk.resolve("journal");
            try (Child recorder = pigeonhole("record", mailbox.path(), journal, "--timeout", 0)) {
                assertEquals(1, recorder.awaitExit(), () -> recorder.lines().toString());
                assertTrue(recorder.awaitLine("pigeonhole: the journal").contains("has no room on its disk"));
            }
            long unread = MailboxStatus.of(mailbox.path()).unreadMessages();
            assertFalse(unread == 0 || unread == traffic.sent);

            Commands.run("mount", "-o", "remount,size=64m", disk.toString());
            recordTheRest(mailbox, journal, traffic);
        } finally {
            Commands.run("umount", "--lazy", disk.toString());
        }
    }

    private static void recordTheRest(Mailbox mailbox, Path journal, Traffic traffic) {
        try (Child last = pigeonhole("record", mailbox.path(), journal, "--timeout", "100ms", "--standby", 60)) {
            last.awaitSuccess();
        }
        assertTrue(traffic.isAllHandled());
        try (Replayer replayer = Replayer.open(journal)) {
            List<Long> indexes = new ArrayList<>();
            List<Integer> tags = new ArrayList<>();
            replayer.replay(message -> {
                traffic.onMessage(message);
                indexes.add(replayer.index());
                tags.add(message.tag());
            });
            assertEquals(List.of(traffic.sent, 0), List.of(traffic.received, traffic.repeats));
            for (int i = 0; i < indexes.size(); i += PER_KILL / 2) {
                List<Integer> found = new ArrayList<>();
                replayer.startAt(indexes.get(i)).poll(message -> found.add(message.tag()));
                assertEquals(tags.get(i), found.get(0));
            }
        }
    }
}
