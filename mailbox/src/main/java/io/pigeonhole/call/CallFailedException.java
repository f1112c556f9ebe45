package io.pigeonhole.call;

import io.pigeonhole.MailboxException;
import java.util.Map;

/**
 * A call ended without a reply. The caller is ready for the next one.
 *
 * <p>The {@linkplain #reason reason} is {@link Reason#TIMED_OUT}, {@link Reason#RESPONDER_DIED} or
 * {@link Reason#HANDLER_THREW}. It is {@link Reason#OTHER} after an interrupt, or if the service's files are gone or
 * damaged.
 */
public final class CallFailedException extends MailboxException {
    private static final long serialVersionUID = 1;

    /** Whether a responder may have taken the call. */
    private final boolean mayHaveRun;

    CallFailedException(Reason reason, String problem, boolean mayHaveRun) {
        super(
                reason,
                problem,
                mayHaveRun
                        ? "the call may have run, so repeat it only if that is harmless"
                        : "the call did not run and never will, so it is safe to repeat",
                Map.of());
        this.mayHaveRun = mayHaveRun;
    }

    /**
     * Says whether a repeat of the call could be its second run.
     *
     * @return false if no handler has seen the request and none will; true if one may have, or may still
     */
    public boolean mayHaveRun() {
        return mayHaveRun;
    }
}
