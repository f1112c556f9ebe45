package io.pigeonhole.cli.trial;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.mailbox.ScratchDirectory;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;

/** A {@link Trial}'s processes and mailboxes. None outlives it, even after Ctrl-C. */
final class TrialResources implements AutoCloseable {
    private final ScratchDirectory scratch = ScratchDirectory.create("trial");
    private final List<Mailbox> mailboxes = new ArrayList<>();
    private final List<Process> peers = new CopyOnWriteArrayList<>();
    private boolean removed;

    TrialResources() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
    }

    synchronized Mailbox create(String name, MailboxOptions options) {
        stopIfRemoved();
        Mailbox mailbox = Mailbox.open(scratch.path().resolve(name), options);
        mailboxes.add(mailbox);
        return mailbox;
    }

    /** Starts a {@link Peer} with the same Java and the same classes as this process. */
    synchronized void start(Mailbox replies, Mailbox orders, int bytes) {
        stopIfRemoved();
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED", // what this jar's manifest gives this process
                "-Dpigeonhole.memory=" + (Mailbox.usesRawAddresses() ? "raw" : "buffer"),
                "-XX:-UsePerfData", // a killed JVM would leave that file behind
                "-cp",
                System.getProperty("java.class.path"),
                Peer.class.getName(),
                replies.path().toString(),
                orders.path().toString(),
                Integer.toString(bytes));
        try {
            peers.add(builder.redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.INHERIT)
                    .start());
        } catch (IOException e) {
            throw Failure.cannot("start a sender", e);
        }
    }

    void checkAlive() {
        for (Process peer : peers) {
            if (!peer.isAlive()) {
                throw new Failure(
                        "the sender with pid " + peer.pid() + " ended early, with exit code " + peer.exitValue());
            }
        }
    }

    @Override
    public synchronized void close() {
        stopIfRemoved();
        remove();
    }

    private synchronized void remove() {
        if (!removed) {
            removed = true;
            try (scratch) {
                peers.forEach(Process::destroyForcibly);
                peers.forEach(peer -> peer.onExit().join());
                mailboxes.forEach(Mailbox::close); // or a receiver that is still running could bind a new bell
                mailboxes.forEach(TrialResources::delete);
            }
        }
    }

    /** They are still mapped, and on Windows a plain delete cannot remove such a file. */
    private static void delete(Mailbox mailbox) {
        try {
            Mailbox.delete(mailbox.path());
        } catch (MailboxException watchedOrDamaged) {
            // its files go with the directory
        }
    }

    /** Only a signal removes them early. The JVM is then about to halt, and the trial's errors mean nothing. */
    private void stopIfRemoved() {
        while (removed) {
            LockSupport.park();
        }
    }
}
