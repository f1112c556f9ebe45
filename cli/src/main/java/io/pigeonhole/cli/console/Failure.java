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

    /** The library names its methods as remedies. These patterns put the command's options in their place. */
    private static final String[][] REMEDIES = {
        {"defaults\\(\\)\\.", "."},
        {"(?:MailboxOptions)?\\.withSenders(?:\\((\\d+)\\))?", " --senders $1"},
        {"(?:MailboxOptions)?\\.withSlotBytes(?:\\((\\d+)\\))?", " --slot-bytes $1"},
        {"\\.withUnixGroup\\(([^)]*)\\)", " --unix-group $1"},
        {" (?= --)| $", ""},
        {"receiver\\(Duration\\)", "--standby TIME"},
        {"use an unnamed sender$", "leave out --name"},
        {"use another name$", "use another --name"}
    };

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
        } else if (e instanceof MailboxTimeoutException) {
            return new Failure(TIMED_OUT, reword(e));
        } else if (e instanceof MailboxBusyException) {
            return new Failure(BUSY, reword(e));
        } else if (e instanceof IllegalArgumentException) {
            return usage(reword(e));
        }
        return new Failure(e instanceof MailboxException ? reword(e) : e.toString());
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

    private static String reword(Throwable e) {
        String message = String.valueOf(e.getMessage());
        for (String[] remedy : REMEDIES) {
            message = message.replaceAll(remedy[0], remedy[1]);
        }
        return message;
    }
}
