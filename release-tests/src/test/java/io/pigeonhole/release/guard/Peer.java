package io.pigeonhole.release.guard;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.testing.Child;
import java.io.File;
import java.nio.file.Path;
import java.util.List;

/** A test's hold on a {@link PeerMain} of one version. */
final class Peer {
    private final Version version;
    private final Child child;

    Peer(Version version, Path directory) {
        this.version = version;
        List<String> command = Child.javaCommand(List.of("-XX:TieredStopAtLevel=1"), PeerMain.class, directory);
        String classPath = version.classPath().stream().map(Path::toString).collect(joining(File.pathSeparator));
        command.set(command.indexOf("-cp") + 1, classPath);
        child = Child.start(new ProcessBuilder(command));
    }

    /** Waits until the mailbox is open, and checks which library opened it. */
    void awaitStart() {
        assertEquals(version.classesOf("mailbox"), Path.of(reply()));
    }

    /** Gives a command, and leaves its {@link #reply} for later. */
    void begin(String command) {
        child.tell(command);
    }

    String reply() {
        String reply = child.awaitLine(PeerMain.REPLY);
        assertFalse(reply.startsWith(PeerMain.REFUSED), reply);
        return reply;
    }

    String call(String command) {
        begin(command);
        return reply();
    }

    /** Gives a command that must throw, and returns the exception's name and message. */
    String refusal(String command) {
        begin(command);
        return refusal();
    }

    /** As {@link #refusal(String)}, for a command that was {@linkplain #begin begun}. */
    String refusal() {
        String reply = child.awaitLine(PeerMain.REPLY);
        assertTrue(reply.startsWith(PeerMain.REFUSED), "the command was not refused: " + reply);
        return reply.substring(PeerMain.REFUSED.length());
    }

    void kill() {
        child.kill();
    }
}
