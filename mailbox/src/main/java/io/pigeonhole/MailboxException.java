package io.pigeonhole;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The root of Pigeonhole's errors. The message names the cause and, where there is one, the remedy.
 *
 * <p>Where the remedy lies in the caller's own settings, the error also has a {@link Reason}. A program can then act on
 * it, or name its own flags in place of this library's methods:
 *
 * <pre>{@code
 * String line = switch (e.reason()) {
 *     case NO_FREE_SLOT -> e.problem() + "; raise mailbox.senders in app.properties";
 *     default -> e.getMessage();
 * };
 * }</pre>
 */
public class MailboxException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Why a call failed. A later release may add constants, so give each {@code switch} a default. */
    public enum Reason {
        /** The mailbox has a live receiver. Close that one, or stand by. */
        RECEIVER_ATTACHED,
        /** A live sender has the name. Close that one, or use another name. */
        SENDER_NAME_TAKEN,
        /** No slot can take another sender. Free one, or create the mailbox with more. */
        NO_FREE_SLOT,
        /**
         * The mailbox exists with other options. The {@linkplain MailboxException#details details} hold those that the
         * caller stated, under the keys {@code senders}, {@code slotBytes} and {@code unixGroup}. A service has
         * {@code callers} and {@code maxMessageBytes} in place of the first two, and a topic has
         * {@code subscribers}, {@code ringBytes}, {@code latestTags} and {@code latestBytes}.
         */
        OPTIONS_DIFFER,
        /** Any other reason, which the exception's class and message tell. */
        OTHER,
        /** The service has a live responder. Close that one, or stand by. */
        RESPONDER_ATTACHED,
        /** No cell can take another caller. Close one, or create the service with more. */
        NO_FREE_CELL,
        /** A call to a service got no reply in time. */
        TIMED_OUT,
        /** A service's responder died, or closed, before it replied. */
        RESPONDER_DIED,
        /** A service's handler threw, or failed a call that it had kept. The problem ends with its text. */
        HANDLER_THREW,
        /** The topic has a live publisher. Close that one, or stand by. */
        PUBLISHER_ATTACHED,
        /** A live subscriber has the name. Close that one, use another name, or stand by. */
        SUBSCRIBER_NAME_TAKEN,
        /** No seat can take another subscriber. Free one, or create the topic with more. */
        NO_FREE_SEAT,
        /** Latest delivery was asked of a topic that has no latest table. Create the topic with one. */
        NO_LATEST_TABLE,
        /** No mailbox, service or topic exists at the path. Check the name, or create it first. */
        NOT_FOUND
    }

    /** Null, like the next two, where the message says everything. */
    private final @Nullable Reason reason;

    /** The message without its remedy. */
    private final @Nullable String problem;

    /** The values that the reason documents. */
    @SuppressWarnings("serial") // Map.copyOf is serializable
    private final @Nullable Map<String, String> details;

    /**
     * Creates an error whose reason is {@link Reason#OTHER}.
     *
     * @param message what failed, and what to do about it
     */
    public MailboxException(String message) {
        super(message);
        this.reason = null;
        this.problem = null;
        this.details = null;
    }

    /**
     * Creates an error whose reason is {@link Reason#OTHER}.
     *
     * @param message what failed, and what to do about it
     * @param cause the error behind this one, or null
     */
    public MailboxException(String message, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = null;
        this.problem = null;
        this.details = null;
    }

    /**
     * Creates an error whose message is the problem, a semicolon and the remedy.
     *
     * @param reason why the call failed
     * @param problem what failed, in words that name no method
     * @param remedy what a Java caller can do about it
     * @param details the values that the reason documents
     */
    public MailboxException(Reason reason, String problem, String remedy, Map<String, String> details) {
        super(problem + "; " + remedy);
        this.reason = reason;
        this.problem = problem;
        this.details = Map.copyOf(details);
    }

    /** {@return why the call failed} */
    public final Reason reason() {
        return reason == null ? Reason.OTHER : reason;
    }

    /** {@return the message without its remedy, or all of it if the reason is {@link Reason#OTHER}} */
    public final String problem() {
        return problem == null ? String.valueOf(getMessage()) : problem;
    }

    /** {@return the values that the {@linkplain #reason reason} documents, unmodifiable and often empty} */
    public final Map<String, String> details() {
        return details == null ? Map.of() : details;
    }
}
