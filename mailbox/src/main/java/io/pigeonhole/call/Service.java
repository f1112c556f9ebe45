package io.pigeonhole.call;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxException.Reason;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.internal.call.CallerAttachment;
import io.pigeonhole.internal.call.ServiceDirectory;
import io.pigeonhole.internal.call.ServiceFiles;
import io.pigeonhole.internal.directory.Kind;
import io.pigeonhole.internal.directory.Names;
import io.pigeonhole.internal.directory.Standby;
import io.pigeonhole.internal.directory.Wanted;
import io.pigeonhole.internal.liveness.CloseGuards;
import io.pigeonhole.internal.receiving.ReceiverAttachment;
import io.pigeonhole.layout.ServiceGeometry;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A directory through which processes on one host call one responder. Whoever opens it first creates it.
 *
 * <pre>{@code
 * try (Service prices = Service.open("prices"); Responder responder = prices.responder()) {
 *     while (true) {
 *         responder.receive((request, reply) -> reply.putLong(0, priceOf(request)).commit(8), Duration.ofSeconds(5));
 *     }
 * }
 * try (Service prices = Service.open("prices"); Caller caller = prices.caller()) {
 *     long price = caller.call(0, symbol, 0, symbol.length, Duration.ofSeconds(1)).getLong(0);
 * }
 * }</pre>
 *
 * Any thread may call any method.
 */
public final class Service implements AutoCloseable {
    private final ServiceFiles files;
    private final long spinNanos;
    private final CloseGuards guards;

    /** Opens the files itself, so that nothing can fail once they are open. */
    private Service(Path directory, @Nullable Wanted<ServiceGeometry> wanted, long spinNanos) {
        this.files = new ServiceDirectory(directory).open(wanted);
        this.spinNanos = spinNanos;
        this.guards = files.guards;
    }

    /**
     * Opens or creates the service of this name in the {@linkplain Mailbox#defaultDirectory default directory}.
     *
     * @param name a file name, without a slash
     * @return the open service, which the caller closes
     * @throws IllegalArgumentException if the name cannot be a file name
     * @throws MailboxException if the directory holds something else, or its files cannot be created or used
     */
    public static Service open(String name) {
        return open(pathOf(name));
    }

    /**
     * Opens the service in this directory, or creates it with the default options.
     *
     * @param directory the service's own directory
     * @return the open service, which the caller closes
     * @throws MailboxException if the directory holds something else, or its files cannot be created or used
     */
    public static Service open(Path directory) {
        return open(directory, ServiceOptions.defaults());
    }

    /**
     * Opens or creates the service in this directory, which is best on a memory file system such as {@code /dev/shm}.
     *
     * @param directory the service's own directory
     * @param options what a new service gets, and an existing one must have
     * @return the open service, which the caller closes
     * @throws IllegalArgumentException if the Unix group does not exist
     * @throws MailboxException if a stated option differs from the service's, or the directory holds something else
     */
    public static Service open(Path directory, ServiceOptions options) {
        return new Service(directory, options.stated, options.spinNanos);
    }

    /**
     * As {@link #open(String)}, but creates no service, so that a mistyped name is an error.
     *
     * @param name a file name, without a slash
     * @return the open service, which the caller closes
     * @throws IllegalArgumentException if the name cannot be a file name
     * @throws MailboxException with {@link Reason#NOT_FOUND} if there is no such service; also if the directory holds
     *     something else, or its files cannot be used
     */
    public static Service openExisting(String name) {
        return openExisting(pathOf(name));
    }

    /**
     * As {@link #open(Path)}, but creates no service. It accepts whatever options the service has.
     *
     * @param directory the service's own directory
     * @return the open service, which the caller closes
     * @throws MailboxException with {@link Reason#NOT_FOUND} if there is no such service; also if the directory holds
     *     something else, or its files cannot be used
     */
    public static Service openExisting(Path directory) {
        return new Service(directory, null, ServiceOptions.defaults().spinNanos);
    }

    /**
     * The directory of the service of this name.
     *
     * @param name a file name, without a slash
     * @return a path in the {@linkplain Mailbox#defaultDirectory default directory}, whether or not the service exists
     * @throws IllegalArgumentException if the name cannot be a file name
     * @throws MailboxException if the default directory cannot be used
     */
    public static Path pathOf(String name) {
        return Names.pathOf(Kind.SERVICE, name);
    }

    /**
     * Deletes a service. Other files in its directory stay, and so does the directory then.
     *
     * @param directory the service's own directory
     * @return false if there was no service
     * @throws MailboxException if the directory holds something else, or its files cannot be deleted
     * @throws MailboxBusyException if any process has it open, this one included
     */
    public static boolean delete(Path directory) {
        return new ServiceDirectory(directory).delete();
    }

    /**
     * Takes a cell for a new caller. There need not be a responder yet.
     *
     * @return the caller, for one thread at a time
     * @throws MailboxBusyException if every cell has a live caller
     * @throws MailboxException if the files are gone, or the file system has no room for a cell
     * @throws IllegalStateException if this object is closed
     */
    public Caller caller() {
        synchronized (guards) {
            guards.checkOpen();
            CallerAttachment attachment = CallerAttachment.take(files);
            try {
                Caller caller = new Caller(attachment, spinNanos);
                guards.add(caller.guard);
                return caller;
            } catch (RuntimeException | Error e) {
                attachment.close();
                throw e;
            }
        }
    }

    /**
     * Becomes the service's one responder.
     *
     * @return the responder, for one thread at a time
     * @throws MailboxBusyException if the service has one
     * @throws MailboxException if the service's files were deleted or replaced
     * @throws IllegalStateException if this object is closed
     */
    public Responder responder() {
        Responder responder = tryRespond();
        if (responder == null) {
            throw files.occupied(Reason.RESPONDER_ATTACHED, "responder", files.signals.receiverPid());
        }
        return responder;
    }

    /**
     * Stands by until the service has no responder, and takes over.
     *
     * @param timeout how long to stand by
     * @return the responder, for one thread at a time
     * @throws MailboxTimeoutException if the other responder stays alive
     * @throws MailboxException if the thread is interrupted, or the service's files were deleted or replaced
     * @throws IllegalStateException if this object is closed
     */
    public Responder responder(Duration timeout) {
        try (Standby standby = Standby.forOwner(files, timeout)) {
            Responder responder;
            while ((responder = tryRespond()) == null) {
                standby.awaitOwner("responder", files.signals.receiverPid());
            }
            return responder;
        }
    }

    /** {@return the service's directory, as an absolute path} */
    public Path path() {
        return files.directory.path;
    }

    /** {@return the number of callers and the largest message, both stated, and this object's spin} */
    public ServiceOptions options() {
        return ServiceOptions.of(files.geometry).withSpin(Duration.ofNanos(spinNanos));
    }

    /** Closes the callers and the responder that came from this object. The files stay. */
    @Override
    public void close() {
        guards.close();
    }

    @Override
    public String toString() {
        return files.toString();
    }

    private @Nullable Responder tryRespond() {
        synchronized (guards) {
            guards.checkOpen();
            ReceiverAttachment<ServiceFiles> attachment = ReceiverAttachment.tryTake(files, files.signals, "responder");
            if (attachment == null) {
                return null;
            }
            try {
                Responder responder = new Responder(attachment, spinNanos);
                guards.add(responder.guard);
                return responder;
            } catch (RuntimeException | Error e) {
                attachment.release();
                throw e;
            }
        }
    }
}
