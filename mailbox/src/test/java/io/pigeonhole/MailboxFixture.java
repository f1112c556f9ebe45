package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pigeonhole.internal.mailbox.MailboxDirectory;
import io.pigeonhole.internal.mailbox.MailboxFiles;
import io.pigeonhole.layout.Signals;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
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

        Background<T> awaitParked() {
            Await.until("the thread waits", () -> thread.getState() == Thread.State.TIMED_WAITING);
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
