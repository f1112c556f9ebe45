package io.pigeonhole.cli.adapters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Mailbox;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import io.pigeonhole.testing.Loopback;
import io.pigeonhole.topic.Topic;
import io.pigeonhole.topic.TopicStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands as a user runs them: from their jar, with no flag. */
class RunnableJarIT {
    private static final String JAR = "target/pigeonhole-adapters.jar";

    @TempDir
    Path directory;

    @Test
    void aRecordingIsListedAndReplayedFromAnIndex() {
        Path journal = directory.resolve("journal");
        try (Mailbox orders = Mailbox.open(directory.resolve("orders"));
                Mailbox copy = Mailbox.open(directory.resolve("copy"))) {
            orders.sender("gateway").send("buy\t100".getBytes(UTF_8));
            orders.sender("risk").send("halt".getBytes(UTF_8));
            assertEquals(List.of(), succeed("record", orders.path(), journal, "--timeout", "100ms"));

            List<String> lines = succeed("replay", journal, "--long");
            assertEquals(2, lines.size());
            assertTrue(lines.stream().allMatch(line -> line.split("\t", -1).length == 5), lines::toString);

            String[] second = lines.get(1).split("\t", -1);
            succeed("replay", journal, copy.path(), "--from", second[0]);
            List<String> senders = new ArrayList<>();
            copy.receiver().poll(message -> senders.add(message.senderName()));
            assertEquals(List.of(second[2]), senders);
        }
    }

    @Test
    void aTopicIsBridgedAndASignalEndsTheBridgeCleanly() {
        String here = Loopback.freeAddress();
        String there = Loopback.freeAddress();
        Path far = directory.resolve("far");
        try (Topic near = Topic.open(directory.resolve("near"));
                Child from = start("bridge-from", near.path(), "--listen", here, "--peer", there);
                Child into = start("bridge-into", far, "--topic", "--listen", there, "--peer", here)) {
            near.publisher().publish(new byte[1]);
            into.awaitLine("pigeonhole: listening on " + there);
            Await.until("it arrives", () -> TopicStatus.of(far).published() == 1);
            from.signal("TERM");
            assertEquals(143, from.awaitExit());
            assertFalse(Stream.of(directory.toFile().list()).anyMatch(name -> name.startsWith("near.")));
        }
    }

    @Test
    void aBadArgumentIsOneLineAndCreatesNothing() {
        try (Child record = start("record", directory.resolve("box"), directory.resolve("journal"), "--sync", "x")) {
            assertEquals(2, record.awaitExit());
            assertEquals(
                    List.of("pigeonhole: --sync must be one of on-close, every-second, every-poll, not 'x'"),
                    record.lines());
            assertEquals(0, directory.toFile().list().length);
        }
    }

    @Test
    void theJarHasNoAnalytics() throws IOException {
        try (JarFile jar = new JarFile(JAR)) {
            assertFalse(jar.stream().anyMatch(entry -> entry.getName().startsWith("net/openhft/chronicle/analytics")));
        }
    }

    /** Leaves out what JDK 24 and later say about Chronicle's use of {@code sun.misc.Unsafe}. */
    private static List<String> succeed(Object... args) {
        try (Child child = start(args)) {
            return child.awaitSuccess().stream()
                    .filter(line -> !line.startsWith("WARNING:") && !line.isEmpty())
                    .toList();
        }
    }

    private static Child start(Object... args) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(List.of(java, "-XX:-UsePerfData", "-jar", JAR));
        Stream.of(args).map(Object::toString).forEach(command::add);
        return Child.start(new ProcessBuilder(command));
    }
}
