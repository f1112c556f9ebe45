package io.pigeonhole;

import io.pigeonhole.MailboxException.Reason;
import io.pigeonhole.internal.directory.Kind;
import io.pigeonhole.internal.directory.Names;
import io.pigeonhole.internal.directory.Standby;
import io.pigeonhole.internal.directory.Wanted;
import io.pigeonhole.internal.liveness.CloseGuards;
import io.pigeonhole.internal.mailbox.MailboxDirectory;
import io.pigeonhole.internal.mailbox.MailboxFiles;
import io.pigeonhole.internal.mailbox.SenderAttachment;
import io.pigeonhole.internal.mailbox.SlotChooser;
import io.pigeonhole.internal.receiving.ReceiverAttachment;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.MemoryPath;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A directory in which processes on one host leave messages for one receiver. Whoever opens it first creates it.
 *
 * <pre>{@code
 * try (Mailbox orders = Mailbox.open("orders"); Sender sender = orders.sender("gateway")) {
 *     sender.send("buy 100".getBytes(UTF_8));
 * }
 * try (Mailbox orders = Mailbox.open("orders"); Receiver receiver = orders.receiver()) {
 *     receiver.receive(m -> System.out.println(new String(m.toByteArray(), UTF_8)), Duration.ofSeconds(5));
 * }
 * }</pre>
 *
 * Messages outlive processes, but not a reboot. Any thread may call any method.
 */
public final class Mailbox implements AutoCloseable {
    private final MailboxFiles files;
    private final CloseGuards guards;

    /** Opens the files itself, so that nothing can fail once they are open. */
    private Mailbox(Path directory, @Nullable Wanted<Geometry> wanted) {
        this.files = new MailboxDirectory(directory).open(wanted);
        this.guards = files.guards;
    }

    /**
     * Opens or creates the mailbox of this name in the {@linkplain #defaultDirectory default directory}.
     *
     * @param name a file name, without a slash
     * @return the open mailbox, which the caller closes
     * @throws IllegalArgumentException if the name cannot be a file name
     * @throws MailboxException if the directory holds something else, or its files cannot be created or used
     */
    public static Mailbox open(String name) {
        return open(pathOf(name));
    }

    /**
     * Opens the mailbox in this directory, or creates it with the default options.
     *
     * @param directory the mailbox's own directory
     * @return the open mailbox, which the caller closes
     * @throws MailboxException if the directory holds something else, or its files cannot be created or used
     */
    public static Mailbox open(Path directory) {
        return open(directory, MailboxOptions.defaults());
    }

    /**
     * Opens or creates the mailbox in this directory, which is best on a memory file system such as {@code /dev/shm}.
     *
     * @param directory the mailbox's own directory
     * @param options what a new mailbox gets, and an existing one must have
     * @return the open mailbox, which the caller closes
     * @throws IllegalArgumentException if the Unix group does not exist
     * @throws MailboxException if a stated option differs from the mailbox's, or the directory holds something else
     */
    public static Mailbox open(Path directory, MailboxOptions options) {
        return new Mailbox(directory, options.stated);
    }

    /**
     * As {@link #open(String)}, but creates no mailbox, so that a mistyped name is an error.
     *
     * @param name a file name, without a slash
     * @return the open mailbox, which the caller closes
     * @throws IllegalArgumentException if the name cannot be a file name
     * @throws MailboxException with {@link Reason#NOT_FOUND} if there is no such mailbox; also if the directory holds
     *     something else, or its files cannot be used
     */
    public static Mailbox openExisting(String name) {
        return openExisting(pathOf(name));
    }

    /**
     * As {@link #open(Path)}, but creates no mailbox. It accepts whatever options the mailbox has.
     *
     * @param directory the mailbox's own directory
     * @return the open mailbox, which the caller closes
     * @throws MailboxException with {@link Reason#NOT_FOUND} if there is no such mailbox; also if the directory holds
     *     something else, or its files cannot be used
     */
    public static Mailbox openExisting(Path directory) {
        return new Mailbox(directory, null);
    }

    /**
     * Where named mailboxes live: {@code $PIGEONHOLE_DIR} if it is set, or else {@code pigeonhole-<uid>} in
     * {@code /dev/shm}, or in the temporary directory where there is none. It is created if it is missing.
     *
     * @return an absolute path
     * @throws MailboxException if another user owns it
     */
    public static Path defaultDirectory() {
        return Names.directory();
    }

    /**
     * The directory of the mailbox of this name. Nothing is created until it is opened.
     *
     * @param name a file name, without a slash
     * @return a path in the {@linkplain #defaultDirectory default directory}, whether or not the mailbox exists
     * @throws IllegalArgumentException if the name cannot be a file name
     * @throws MailboxException if the default directory cannot be used
     */
    public static Path pathOf(String name) {
        return Names.pathOf(Kind.MAILBOX, name);
    }

    /**
     * Deletes a mailbox with its unread messages. Other files in its directory stay, and so does the directory then.
     *
     * @param directory the mailbox's own directory
     * @return false if there was no mailbox
     * @throws MailboxException if the directory holds something else, or its files cannot be deleted
     * @throws MailboxBusyException if any process has it open, this one included
     */
    public static boolean delete(Path directory) {
        return new MailboxDirectory(directory).delete();
    }

    /**
     * Whether this JVM reaches shared memory by raw address, which is faster than through {@code ByteBuffer}. It does
     * on JDK 17 to 23, and on later ones with {@code --add-exports java.base/jdk.internal.misc=ALL-UNNAMED}. The system
     * property {@code pigeonhole.memory}, set to {@code raw} or {@code buffer}, forces either.
     *
     * @return true for raw addresses
     */
    public static boolean usesRawAddresses() {
        return MemoryPath.RAW;
    }

    /**
     * Takes a slot for an unnamed sender. Once half of the slots hold such senders' unread messages, it may go on behind them.
     *
     * @return the sender, for one thread at a time
     * @throws MailboxException if the files are gone, or the file system has no room for a slot
     * @throws IllegalStateException if this object is closed
     * @throws MailboxBusyException if no slot is free
     */
    public Sender sender() {
        return Objects.requireNonNull(tryJoin(""));
    }

    /**
     * Takes a slot under a name of up to 96 bytes in UTF-8. A name that returns goes on behind its own unread messages,
     * so their order holds across restarts.
     *
     * @param name what the receiver sees as {@link Message#senderName}
     * @return the sender, for one thread at a time
     * @throws IllegalArgumentException if the name is empty, too long or not valid Unicode
     * @throws MailboxException if the files are gone, or the file system has no room for a slot
     * @throws IllegalStateException if this object is closed
     * @throws MailboxBusyException if a live sender has the name, or no slot is free
     */
    public Sender sender(String name) {
        Names.checkPeerName("sender", name);
        Sender sender = tryJoin(name);
        if (sender == null) {
            throw new MailboxBusyException(
                    Reason.SENDER_NAME_TAKEN,
                    "a live sender is already named '" + name + "' in " + files,
                    "close it and any claim of its, use another name, or stand by with sender(name, Duration)");
        }
        return sender;
    }

    /**
     * Stands by until no live sender has the name, and then goes on behind that sender's unread messages. Use it when a
     * new process takes over from one that is still shutting down.
     *
     * @param name what the receiver sees as {@link Message#senderName}
     * @param timeout how long to wait for the name
     * @return the sender, for one thread at a time
     * @throws IllegalArgumentException if the name is empty, too long or not valid Unicode
     * @throws MailboxTimeoutException if the other sender stays alive
     * @throws MailboxBusyException if the name is free, but no slot is
     * @throws MailboxException if the thread is interrupted, the files are gone, or the file system has no room
     * @throws IllegalStateException if this object is closed
     */
    public Sender sender(String name, Duration timeout) {
        Names.checkPeerName("sender", name);
        try (Standby standby = Standby.forName(files, name, timeout)) {
            Sender sender;
            while ((sender = tryJoin(name)) == null) {
                standby.awaitName("sender");
            }
            return sender;
        }
    }

    /**
     * Becomes the mailbox's one receiver.
     *
     * @return the receiver, for one thread at a time
     * @throws MailboxException if the mailbox's files were deleted or replaced
     * @throws IllegalStateException if this object is closed
     * @throws MailboxBusyException if it has one
     */
    public Receiver receiver() {
        return receiver(ReceiverOptions.defaults());
    }

    /**
     * As {@link #receiver()}, with options.
     *
     * @param options how it waits and commits, and whom it tells about senders
     * @return the receiver, for one thread at a time
     * @throws MailboxBusyException if the mailbox has a receiver
     * @throws MailboxException if the mailbox's files were deleted or replaced
     * @throws IllegalStateException if this object is closed
     */
    public Receiver receiver(ReceiverOptions options) {
        Receiver receiver = tryReceive(options);
        if (receiver == null) {
            throw files.occupied(Reason.RECEIVER_ATTACHED, "receiver", files.signals.receiverPid());
        }
        return receiver;
    }

    /**
     * Stands by until the mailbox has no receiver, and takes over.
     *
     * @param timeout how long to stand by
     * @return the receiver, for one thread at a time
     * @throws MailboxTimeoutException if the other receiver stays alive
     * @throws MailboxException if the thread is interrupted, or the mailbox's files were deleted or replaced
     * @throws IllegalStateException if this object is closed
     */
    public Receiver receiver(Duration timeout) {
        return receiver(ReceiverOptions.defaults(), timeout);
    }

    /**
     * As {@link #receiver(Duration)}, with options.
     *
     * @param options how it waits and commits, and whom it tells about senders
     * @param timeout how long to stand by
     * @return the receiver, for one thread at a time
     * @throws MailboxTimeoutException if the other receiver stays alive
     * @throws MailboxException if the thread is interrupted, or the mailbox's files were deleted or replaced
     * @throws IllegalStateException if this object is closed
     */
    public Receiver receiver(ReceiverOptions options, Duration timeout) {
        try (Standby standby = Standby.forOwner(files, timeout)) {
            Receiver receiver;
            while ((receiver = tryReceive(options)) == null) {
                standby.awaitOwner("receiver", files.signals.receiverPid());
            }
            return receiver;
        }
    }

    /** {@return the mailbox's directory, as an absolute path} */
    public Path path() {
        return files.directory.path;
    }

    /** {@return a random number that is new whenever positions start again: after a delete, and after a reboot} */
    public long id() {
        return files.id();
    }

    /** {@return the number of slots and their size, both stated} */
    public MailboxOptions options() {
        return MailboxOptions.of(files.geometry);
    }

    /**
     * Closes the senders and the receiver that came from this object. The files and unread messages stay. It waits up to
     * a second in all for calls in other threads. If it throws an {@code Error}, call it again.
     *
     * @throws MailboxException if something failed to close. The rest has closed, and any further errors are suppressed
     *     in this one
     */
    @Override
    public void close() {
        guards.close();
    }

    @Override
    public String toString() {
        return files.toString();
    }

    private @Nullable Sender tryJoin(String name) {
        synchronized (guards) {
            guards.checkOpen();
            SenderAttachment attachment = new SlotChooser(files, name).tryTake();
            if (attachment == null) {
                return null;
            }
            try {
                Sender sender = new Sender(attachment);
                guards.add(sender.guard);
                return sender;
            } catch (RuntimeException | Error e) {
                attachment.release();
                throw e;
            }
        }
    }

    private @Nullable Receiver tryReceive(ReceiverOptions options) {
        synchronized (guards) {
            Objects.requireNonNull(options, "options");
            guards.checkOpen();
            ReceiverAttachment<MailboxFiles> attachment = ReceiverAttachment.tryTake(files, files.signals, "receiver");
            if (attachment == null) {
                return null;
            }
            try {
                Receiver receiver = new Receiver(attachment, options);
                guards.add(receiver.guard);
                return receiver;
            } catch (RuntimeException | Error e) {
                attachment.release();
                throw e;
            }
        }
    }
}
