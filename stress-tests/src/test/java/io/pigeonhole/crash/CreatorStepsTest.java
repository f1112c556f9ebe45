package io.pigeonhole.crash;

import static io.pigeonhole.crash.Letters.ONE_LINE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Mailbox;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import io.pigeonhole.internal.files.MappedFile;
import io.pigeonhole.layout.Header;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Thorough
class CreatorStepsTest {
    private static final String LINK = "Files.createLink";
    private static final int CREATOR = 0;
    private static final int RIVAL = 1;

    /** Longer than an open keeps trying when it loses races. */
    private static final Duration LONG_STOP = Duration.ofMillis(5100);

    @TempDir
    Path directory;

    @Test
    void theNextOpenWorksAfterACreatorIsKilled() throws Exception {
        new EveryStep<>(Creator.OPEN, directory, Rival::new).kill().assertFound(12, LINK);
    }

    @Test
    void theNextOpenIsEmptyAfterAKillDuringTheResetThatFollowsAReboot() throws Exception {
        new EveryStep<>(Creator.OPEN, directory, stage -> new Rival(stage, fromAnEarlierBoot(stage)))
                .kill()
                .assertFound(12, "Files.move");
    }

    @Test
    void aStoppedCreatorHoldsNobodyUpAndJoinsTheSameMailbox() throws Exception {
        new EveryStep<>(Creator.OPEN, directory, Rival::new).stop().assertFound(16, LINK);
    }

    @Test
    void aCreatorCarriesOnHoweverLongItWasStopped() throws Exception {
        Stage stage = new Stage(directory);
        try (Debugger victim = new Debugger(Creator.OPEN, List.of(StepKind.of("java.nio.file.Files", "createLink")));
                Scene scene = new Rival(stage)) {
            assertTrue(victim.runTo(0, List.of(), stage, scene));
            Instant resumeAt = Instant.now().plus(LONG_STOP);
            scene.whileStopped();
            Await.until("the stop has been long", () -> Instant.now().isAfter(resumeAt));
            victim.finish();
            scene.afterResume();
        }
    }

    @Test
    void sixteenProcessesThatCreateAtOnceGetOneMailbox() {
        List<Child> racers = new ArrayList<>();
        try {
            for (int number = 0; number < 16; number++) {
                racers.add(Child.start(new ProcessBuilder(Child.javaCommand(List.of("-Xint"), Racer.class, number))));
            }
            racers.forEach(racer -> racer.awaitLine("ready"));
            for (int round = 0; round < 10; round++) {
                Path path = directory.resolve(round + "/mailbox");
                racers.forEach(racer -> racer.tell(path.toString()));
                racers.forEach(racer -> racer.awaitLine("ready"));
                try (Mailbox mailbox = Mailbox.open(path)) {
                    assertHoldsOnly(Letters.numbers(0, racers.size()), mailbox);
                }
            }
        } finally {
            racers.forEach(Child::close);
        }
    }

    private static void send(Mailbox mailbox, int number) {
        try (Sender sender = mailbox.sender("sender " + number)) {
            Letters.send(sender, number, ONE_LINE);
        }
    }

    private static void assertHoldsOnly(List<Integer> numbers, Mailbox mailbox, String... kept) {
        List<Integer> found = new ArrayList<>();
        try (Receiver receiver = mailbox.receiver()) {
            receiver.poll(message -> found.add(Letters.read(message)));
        }
        assertEquals(numbers, found.stream().sorted().toList());
        Set<String> expected = new HashSet<>(List.of(kept));
        expected.addAll(List.of("slots", "locks"));
        assertEquals(expected, Set.of(mailbox.path().toFile().list()));
    }

    /** Returns the name under which the old file is to be kept. */
    private static String fromAnEarlierBoot(Stage stage) {
        try (Mailbox mailbox = stage.open()) {
            send(mailbox, CREATOR);
            new Header(MappedFile.at(stage.mailbox().resolve("slots")).map(0, Header.BYTES)).putBootId(new UUID(1, 1));
            return "slots.kept-" + Long.toHexString(mailbox.id());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    enum Creator implements Script {
        OPEN;

        @Override
        public void run(Stage stage) {
            Mailbox[] opened = new Mailbox[1];
            Victim.stepThrough(() -> opened[0] = stage.open());
            try (Mailbox mailbox = opened[0]) {
                send(mailbox, CREATOR);
            }
        }
    }

    /** Opens the mailbox only once the creator is halted. */
    private static final class Rival implements Scene {
        private final Stage stage;
        private final String[] kept;
        private Mailbox mailbox;

        Rival(Stage stage, String... kept) {
            this.kept = kept;
            this.stage = stage;
        }

        @Override
        public void afterKill() {
            whileStopped();
            assertHoldsOnly(List.of(RIVAL), mailbox, kept);
        }

        @Override
        public void whileStopped() {
            mailbox = stage.open();
            send(mailbox, RIVAL);
        }

        @Override
        public void afterResume() {
            assertHoldsOnly(List.of(CREATOR, RIVAL), mailbox);
        }

        @Override
        public void close() {
            if (mailbox != null) {
                mailbox.close();
            }
        }
    }

    static final class Racer {
        public static void main(String[] args) throws IOException {
            BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            System.out.println("ready");
            for (String path = input.readLine(); path != null; path = input.readLine()) {
                try (Mailbox mailbox = Mailbox.open(Path.of(path))) {
                    send(mailbox, Integer.parseInt(args[0]));
                }
                System.out.println("ready");
            }
        }
    }
}
