package io.pigeonhole.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.MailboxStatus.ReceiverState;
import io.pigeonhole.Sender;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs the command in real processes, with a directory of named mailboxes for each test. */
abstract class CommandFixture {
    /** The small heap shows that memory stays bounded. */
    private static final List<String> JVM = List.of("-XX:TieredStopAtLevel=1", "-Xmx48m");

    @TempDir
    Path temp;

    Path boxes;
    Path orders;

    @BeforeEach
    void nameTheMailboxes() throws IOException {
        boxes = Files.createDirectory(temp.resolve("boxes"));
        orders = boxes.resolve("orders");
    }

    Result pigeonhole(Object... args) {
        return finish(command(args));
    }

    /** Runs a shell script in which {@code "$@"} is the command. */
    Result shell(String script, Object... args) {
        return finish(inShell(script, command(args)));
    }

    Child start(Object... args) {
        return Child.start(builder(command(args)));
    }

    Result finish(List<String> command) {
        // The streams go to files, to keep them apart and their bytes as they are.
        try (Child child = Child.start(builder(inShell("exec \"$@\" </dev/null >.out 2>.err", command)))) {
            int code = child.awaitExit();
            return new Result(code, Files.readAllBytes(temp.resolve(".out")), Files.readString(temp.resolve(".err")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<String> command(Object... args) {
        return Child.javaCommand(JVM, Pigeonhole.class, args);
    }

    static List<String> inShell(String script, List<String> command) {
        List<String> all = new ArrayList<>(List.of("sh", "-c", script, "sh"));
        all.addAll(command);
        return all;
    }

    ProcessBuilder builder(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command).directory(temp.toFile());
        builder.environment().put("PIGEONHOLE_DIR", boxes.toString());
        builder.environment().put("LC_ALL", "C.UTF-8");
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        return builder;
    }

    void leave(String name, String... messages) {
        try (Mailbox mailbox = Mailbox.open(orders);
                Sender sender = mailbox.sender(name)) {
            for (String message : messages) {
                sender.send(message.getBytes(UTF_8));
            }
        }
    }

    List<String> unread() {
        return MailboxStatus.of(orders).slots().stream()
                .flatMap(slot -> slot.peek(Integer.MAX_VALUE))
                .map(message -> new String(message.toByteArray(), UTF_8))
                .toList();
    }

    /** The slots lie at the end of the file, and a slot's first frame at the end of the slot. */
    void overwriteFirstSlot() throws IOException {
        MailboxOptions options = MailboxStatus.of(orders).options();
        try (RandomAccessFile file =
                new RandomAccessFile(orders.resolve("slots").toFile(), "rw")) {
            file.seek(file.length() - (options.senders() - 1L) * options.slotBytes() - Long.BYTES);
            file.writeLong(-1);
        }
    }

    void awaitReceiver() {
        Await.until(
                "a receiver sleeps",
                () -> MailboxStatus.exists(orders) && MailboxStatus.of(orders).receiverState() == ReceiverState.ASLEEP);
    }

    void assertNoFiles() throws IOException {
        try (Stream<Path> left = Files.list(boxes)) {
            assertEquals(List.of(), left.toList());
        }
    }

    static void assertContains(String text, String... parts) {
        for (String part : parts) {
            assertTrue(text.contains(part), () -> "no '" + part + "' in:\n" + text);
        }
    }

    /** A zombie, which has no command, has ended too. */
    static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }

    static final class Result {
        final int code;
        final byte[] bytes;
        final String out;
        final String err;

        Result(int code, byte[] bytes, String err) {
            this.code = code;
            this.bytes = bytes;
            this.out = new String(bytes, UTF_8);
            this.err = err;
        }

        /** Checks for exit code 0 and nothing on standard error. */
        Result succeeds() {
            assertEquals("0 ", code + " " + err);
            return this;
        }

        /** Checks the exit code, and that standard error is one line with these parts. */
        Result says(int expectedCode, String... parts) {
            assertEquals(expectedCode, code, err);
            assertTrue(err.matches("pigeonhole: .*\n"), err);
            assertContains(err, parts);
            return this;
        }

        /** The output's lines, with each gap between columns as one space. */
        List<String> rows() {
            return out.lines().map(line -> line.strip().replaceAll(" +", " ")).toList();
        }

        List<JsonNode> json() throws IOException {
            List<JsonNode> values = new ArrayList<>();
            for (String line : succeeds().out.lines().toList()) {
                values.add(new ObjectMapper().readTree(line));
            }
            return values;
        }
    }
}
