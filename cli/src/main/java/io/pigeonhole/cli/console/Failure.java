package io.pigeonhole.cli.console;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxTimeoutException;
import java.io.IOException;

/** Why a command ends early: one line for people, and an exit code for scripts. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public static final int FAILED = 1;
    public static final int USAGE = 2;
    public static final int TIMED_OUT = 3;
    static final int BUSY = 4;
    public static final int NO_MAILBOX = 5;
    public static final int CANNOT_START = 127;

    private final int exitCode;

    public Failure(String message) {
        this(FAILED, message);
    }

    public Failure(int exitCode, String message) {
        super(message);
        this.exitCode = exitCode;
    }

    public static Failure usage(String message) {
        return new Failure(USAGE, message);
    }

    public static Failure of(Throwable e) {
        if (e instanceof Failure failure) {
            return failure;
        } else if (e instanceof OutOfMemoryError) {
            return new Failure("out of memory; raise the heap, as in JDK_JAVA_OPTIONS=-Xmx1g");
        } else if (e instanceof MailboxException error) {
            return new Failure(exitCodeOf(error), describe(error));
        }
        return e instanceof IllegalArgumentException
                ? usage(String.valueOf(e.getMessage()))
                : new Failure(e.toString());
    }

    public static Failure cannot(String action, IOException e) {
        return new Failure("cannot " + action + ": " + e.getMessage());
    }

    /** Prints a failure, and returns its exit code. */
    public static int report(Throwable e) {
        if (e instanceof Output.ReaderLeft) {
            return 0;
        }
        Failure failure = of(e);
        Output.note(failure.line());
        return failure.exitCode;
    }

    public String line() {
        return String.valueOf(getMessage());
    }

    /** The same failure, with a further clause. */
    public Failure and(String clause) {
        return new Failure(exitCode, line() + "; " + clause);
    }

    /** The same failure, said to have happened at a place such as "line 3". */
    public Failure at(String place) {
        return new Failure(exitCode, place + ": " + line());
    }

    private static int exitCodeOf(MailboxException e) {
        if (e instanceof MailboxTimeoutException || e.reason() == MailboxException.Reason.TIMED_OUT) {
            return TIMED_OUT;
        } else if (e.reason() == MailboxException.Reason.NOT_FOUND) {
            return NO_MAILBOX;
        }
        return e instanceof MailboxBusyException ? BUSY : FAILED;
    }

    /** Where the library's remedy would name its methods, names the command's options. */
    private static String describe(MailboxException e) {
        return switch (e.reason()) {
            case RECEIVER_ATTACHED, PUBLISHER_ATTACHED -> e.problem() + "; close it, or stand by with --standby TIME";
            case SENDER_NAME_TAKEN -> e.problem() + "; close it, or use another --name";
            case SUBSCRIBER_NAME_TAKEN -> e.problem() + "; close it first";
            case NOT_FOUND -> e.problem() + "; see 'pigeonhole list'";
            case NO_FREE_SEAT -> e.problem() + "; free a seat, or create the topic with more --subscribers";
            case NO_LATEST_TABLE -> e.problem() + "; create the topic with --latest-tags and --latest-bytes";
            case NO_FREE_SLOT ->
                e.problem() + "; close a sender, receive the messages, or create the mailbox with more --senders";
            case OPTIONS_DIFFER ->
                e.problem() + ", but the options say" + option(e, "senders", "--senders")
                        + option(e, "slotBytes", "--slot-bytes") + option(e, "subscribers", "--subscribers")
                        + option(e, "ringBytes", "--ring-bytes") + option(e, "latestTags", "--latest-tags")
                        + option(e, "latestBytes", "--latest-bytes") + option(e, "unixGroup", "--unix-group")
                        + "; leave them out" + lastClause(e);
            default -> String.valueOf(e.getMessage());
        };
    }

    /** The remedy's end, which says what kind of directory to delete. */
    private static String lastClause(MailboxException e) {
        String message = String.valueOf(e.getMessage());
        return message.substring(message.lastIndexOf(','));
    }

    private static String option(MailboxException e, String key, String flag) {
        String value = e.details().get(key);
        return value == null ? "" : " " + flag + " " + value;
    }
}
