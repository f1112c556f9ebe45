package io.pigeonhole.call;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pigeonhole.MailboxException;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Peers in namespaces of their own, whose mounts are seen by nobody else and end with them. */
class CallNamespacesTest extends ServiceFixture {
    @Test
    void aResponderInOtherNamespacesAnswersAndItsDeathIsSeen() {
        try (Child responder = unshared("true", CallPeer.class, path)) {
            start(caller, "across");
            assertEquals("across", replyOf(caller));
            start(caller, "hang");
            responder.awaitLine("ran hang");
        }
        assertFails(MailboxException.Reason.RESPONDER_DIED, true, () -> replyOf(caller));
        assertFalse(caller.hasResponder());
    }

    @Test
    void aFullFileSystemRefusesANewCallerAndTheOthersGoOn() throws IOException {
        Path small = Files.createDirectory(temp.resolve("small"));
        try (Child peer = unshared("mount -t tmpfs -o size=100k tmpfs small", CallNamespacesTest.class, small)) {
            peer.awaitSuccess();
        }
    }

    @Test
    void aCallerThatLostItsLockAndWasReplacedSaysSo() throws IOException {
        Files.readAllBytes(path.resolve("locks"));
        try (Child successor = Child.java(CallPeer.class, path, "mine")) {
            successor.awaitLine("started");
            assertSays(MailboxException.class, () -> start(caller, "stale"), "lost its lock");
            caller.close();
            assertEquals(1, service.responder().poll(ECHO));
            assertEquals("mine", successor.awaitLine("reply "));
        }
    }

    /** Runs where there is room for one cell. */
    public static void main(String[] args) {
        try (Service service = Service.open(Path.of(args[0], "prices"))) {
            Caller caller = service.caller();
            assertSays(MailboxException.class, service::caller, "bytes", "free");
            String largest = "x".repeat(caller.maxMessageBytes());
            start(caller, largest);
            service.responder().poll(ECHO);
            assertEquals(largest, replyOf(caller));
        }
    }

    private Child unshared(String setUp, Class<?> main, Path argument) {
        List<String> command = new ArrayList<>(List.of(
                "env", "unshare", "-Urmpnf", "sh", "-c", "cd \"$0\" && " + setUp + " && exec \"$@\"", temp.toString()));
        try (Child trial = Child.start(new ProcessBuilder(command))) {
            assumeTrue(trial.awaitExit() == 0, () -> "cannot use private namespaces: " + trial.lines());
        }
        command.addAll(Child.javaCommand(List.of(), main, argument));
        return Child.start(new ProcessBuilder(command));
    }
}
