package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pigeonhole.internal.mailbox.MailboxDirectory;
import io.pigeonhole.internal.mailbox.MailboxFiles;
import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.Signals;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.agrona.DirectBuffer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** An open mailbox of four small slots, and the waits and checks that its tests share. */
abstract class MailboxFixture {
    static final MailboxOptions SMALL = MailboxOptions.defaults().withSenders(4).withSlotBytes(4096);
    static final MessageHandler IGNORE = message -> {};

    @TempDir
    Path temp;

    Path box;
    Mailbox mailbox;

    @BeforeEach
    void openMailbox() {
        box = temp.resolve("box");
        mailbox = Mailbox.open(box, SMALL);
    }

    @AfterEach
    void closeMailbox() {
        mailbox.close();
    }

    void awaitSleeping() {
        MailboxFiles files = new MailboxDirectory(box).open(SMALL.stated);
        try (var unused = files.locks) {
            Await.until("the receiver sleeps", () -> (files.signals.flagAcquire() & Signals.SLEEPING) != 0);
        }
    }

    static int fill(Sender sender) {
        int sent = 0;
        while (sender.trySend(0, new byte[0], 0, 0) != Sender.FULL) {
            sent++;
        }
        return sent;
    }

    static void assertFails(Class<? extends Throwable> type, Executable call, String... words) {
        assertMentions(assertThrows(type, call).getMessage(), words);
    }

    static void assertMentions(String message, String... words) {
        for (String word : words) {
            assertTrue(message.contains(word), "'" + word + "' is not in: " + message);
        }
    }

    static void assumeAllowed(String need, String command) {
        try (Child probe = Child.start(new ProcessBuilder("sh", "-c", command))) {
            assumeTrue(probe.awaitExit() == 0, "needs " + need + ": " + probe.lines());
        }
    }

    static String[] user(int uid, int gid) {
        String command = "setpriv --reuid=" + uid + " --regid=" + gid + " --clear-groups";
        assumeAllowed("root, to run as another user", command + " true");
        return command.split(" ", -1);
    }

    /** Another user may not be able to read the checkout or the Maven repository. */
    ProcessBuilder readableCopy(ProcessBuilder java) throws IOException {
        Path copies = Files.createTempDirectory(temp, "classes");
        List<String> classPath = new ArrayList<>();
        for (Class<?> type : List.of(Peer.class, Mailbox.class, Region.class, Await.class, DirectBuffer.class)) {
            String source =
                    type.getProtectionDomain().getCodeSource().getLocation().getPath();
            String copy = copies.resolve(type.getSimpleName()).toString();
            try (Child cp = Child.start(new ProcessBuilder(
                    "sh", "-c", "cp -r \"$0\" \"$1\" && chmod -R a+rX \"$2\"", source, copy, copies.toString()))) {
                cp.awaitSuccess();
            }
            classPath.add(copy);
        }
        java.command().set(java.command().indexOf("-cp") + 1, String.join(":", classPath));
        return java.directory(copies.toFile());
    }

    /** Runs a command after some mounts, in a namespace of its own, so that nobody else sees them and they end with it. */
    static String[] afterMounting(String mounts) {
        assumeAllowed("a mount namespace", "unshare -m sh -c '" + mounts + "'");
        return new String[] {"unshare", "-m", "sh", "-c", mounts + " && exec \"$@\"", "sh"};
    }

    static ProcessBuilder java(String[] wrapper, Class<?> main, Object... args) {
        List<String> command = new ArrayList<>(List.of(wrapper));
        command.addAll(Child.javaCommand(List.of("-XX:TieredStopAtLevel=1"), main, args));
        return new ProcessBuilder(command);
    }

    static void shell(Object directory, String script) {
        try (Child shell = Child.start(new ProcessBuilder("sh", "-c", "cd " + directory + " && " + script))) {
            shell.awaitSuccess();
        }
    }

    /** A call on a thread of its own. */
    static final class Background<T> {
        final Thread thread;
        private final FutureTask<T> task;

        Background(Callable<T> call) {
            task = new FutureTask<>(call);
            thread = new Thread(task);
            thread.setDaemon(true);
            thread.start();
        }

        boolean isParked() {
            return thread.getState() == Thread.State.TIMED_WAITING;
        }

        /** Only for a call that waits until the test ends its wait. One that gives up by itself could be missed. */
        Background<T> awaitParked() {
            Await.until("the thread waits", this::isParked);
            return this;
        }

        /** Returns or throws what the call did. */
        T join() throws InterruptedException {
            try {
                return task.get();
            } catch (ExecutionException e) {
                throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalCallerException(e.getCause());
            }
        }
    }
}
