package io.pigeonhole.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxException.Reason;
import io.pigeonhole.Message;
import io.pigeonhole.internal.call.CallerAttachment;
import io.pigeonhole.internal.call.Room;
import io.pigeonhole.internal.call.ServiceFiles;
import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.liveness.Guarded;
import io.pigeonhole.internal.message.MessageView;
import io.pigeonhole.internal.message.SendChecks;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.internal.waiting.bell.Bell;
import io.pigeonhole.internal.waiting.bell.Sleeper;
import io.pigeonhole.layout.CallFrame;
import io.pigeonhole.layout.PayloadCopy;
import io.pigeonhole.protocol.call.CellCaller;
import io.pigeonhole.protocol.call.CellCaller.Withdrawal;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A caller's one call, from its request to its reply or failure. While a responder holds the cell for an earlier call,
 * the request waits aside, and the polls for its reply post it.
 */
final class Exchange implements Guarded, Sleeper.Source<Exchange> {
    private static final int IDLE = 0;
    private static final int ASIDE = 1;
    private static final int POSTED = 2;

    /** About a microsecond of looks, in which a prompt reply comes with no clock read in its way. */
    private static final int EAGER_LOOKS = 32;

    final CloseGuard guard;
    final Sleeper<Exchange> sleeper;
    final ResponderWatch watch;
    final ServiceFiles files;
    final Room inCell;
    private final CallerAttachment attachment;
    private final CellCaller steps;
    private final MessageView reply;
    private final int maxMessageBytes;
    private final boolean spins;
    private @Nullable Room aside;
    private int asideTag;
    private int asideLength;
    private int phase = IDLE;
    private long calls;
    private boolean responderDied;

    Exchange(CallerAttachment attachment, long spinNanos) {
        this.attachment = attachment;
        this.files = attachment.files;
        this.steps = attachment.steps;
        this.inCell = new Room(attachment.cell);
        this.maxMessageBytes = files.geometry.maxMessageBytes();
        this.spins = spinNanos > 0;
        this.reply = new MessageView(
                attachment.cell, "a reply is valid only until the next call", "a reply cannot be deferred");
        this.watch = new ResponderWatch(files);
        this.sleeper = new Sleeper<>(this, files, spinNanos, null);
        this.guard = new CloseGuard(
                this, " has an open claim, or is in use by another thread; give each thread a caller of its own");
    }

    /** Checks a new request, and returns the room in which to write it. It stays inside the guard until {@link #send}. */
    Room begin(int tag, int length) {
        guard.enter();
        try {
            SendChecks.checkTag(tag);
            if (length < 0 || length > maxMessageBytes || phase != IDLE) {
                throw refusal(length);
            }
            checkCurrent();
            reply.close();
            return steps.isFree() ? inCell : aside();
        } catch (RuntimeException e) {
            guard.exit();
            throw e;
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    boolean isCurrent() {
        return attachment.isCurrent();
    }

    int offsetIn(Room room, int length) {
        return room == inCell ? steps.requestOffset(length) : 0;
    }

    /** Starts the call whose request has been written, leaves the guard, and returns how many calls have started. */
    long send(Room room, int tag, int length) {
        try {
            if (room == inCell) {
                post(tag, length);
            } else {
                asideTag = tag;
                asideLength = length;
                phase = ASIDE;
            }
        } catch (RuntimeException e) {
            guard.exit();
            throw e;
        }
        long started = ++calls;
        guard.exit();
        return started;
    }

    @Nullable
    Message tryReply() {
        checkStarted();
        if (hasEnded()) {
            return finish();
        }
        lookAtAll();
        return responderDied ? finish() : null;
    }

    Message awaitReply(Duration timeout) {
        checkStarted();
        if (spins && phase == POSTED && !timeout.isZero()) {
            for (int look = 0; look < EAGER_LOOKS; look++) {
                if (!steps.isPending()) {
                    return finish();
                }
                Thread.onSpinWait();
            }
        }
        int ended;
        try {
            ended = sleeper.await(this, timeout);
        } catch (MailboxException e) {
            return giveUp(Reason.OTHER, String.valueOf(e.getMessage()));
        }
        return ended > 0 ? finish() : timeOut(timeout);
    }

    @Override
    public int poll(Exchange self) {
        if (hasEnded()) {
            return 1;
        }
        guard.checkOpen();
        return 0;
    }

    /** The responder always fences, so there is nothing to announce. */
    @Override
    public boolean announceSleep() {
        return false;
    }

    @Override
    public boolean trySleep() {
        return phase == IDLE || (!responderDied && (phase == POSTED || !steps.isFree()) && steps.trySleep());
    }

    @Override
    public void lookAtAll() {
        if (phase != IDLE && watch.look(calls)) {
            responderDied = true;
        }
    }

    @Override
    public Bell bindBell() throws IOException {
        files.checkInPlace();
        checkCurrent();
        return Bell.bind(files.bellOf(attachment.index), files.directory.file);
    }

    @Override
    public void wake() {
        sleeper.wakeup();
    }

    @Override
    public void release() {
        try (attachment;
                sleeper) {
            reply.close();
            if (attachment.isCurrent()) {
                withdraw();
            }
        }
    }

    @Override
    public String toString() {
        return attachment.toString();
    }

    private void post(int tag, int length) {
        steps.post(tag, length);
        phase = POSTED;
        attachment.raise();
    }

    private boolean hasEnded() {
        if (phase == POSTED) {
            return !steps.isPending() || responderDied;
        }
        if (!responderDied && steps.isFree()) {
            checkCurrent();
            PayloadCopy.copy(attachment.cell, steps.requestOffset(asideLength), aside().buffer, 0, asideLength);
            post(asideTag, asideLength);
        }
        return responderDied;
    }

    private Message finish() {
        if (responderDied || !steps.isAnswered()) {
            return responderDied
                    ? giveUp(Reason.RESPONDER_DIED, death())
                    : giveUp(Reason.OTHER, "something overwrote the memory of " + this);
        }
        checkCurrent();
        end();
        return answer();
    }

    private Message answer() {
        if (steps.answerKind() != CallFrame.REPLY) {
            steps.countFailure();
            throw failure();
        }
        return reply.open(steps.answerOffset(), steps.answerSize(), attachment.index, steps.tag(), calls, false);
    }

    private CallFailedException failure() {
        if (steps.answerKind() == CallFrame.DROPPED) {
            return new CallFailedException(Reason.RESPONDER_DIED, death(), true);
        }
        byte[] text = new byte[steps.answerSize()];
        attachment.cell.getBytes(steps.answerOffset(), text, 0, text.length);
        return new CallFailedException(
                Reason.HANDLER_THREW, "the handler of " + files + " failed: " + new String(text, UTF_8), true);
    }

    private Message timeOut(Duration timeout) {
        if (watch.hasJustDied()) {
            return giveUp(Reason.RESPONDER_DIED, death());
        }
        String why = !watch.hasResponder()
                ? "no responder is attached"
                : phase == ASIDE
                        ? "the responder is still busy with an earlier call"
                        : "the responder is attached but slow";
        return giveUp(
                Reason.TIMED_OUT,
                files + " did not reply within " + Backoff.nanos(timeout) / Backoff.MILLISECOND + " ms: " + why);
    }

    /** Withdraws the call and throws, unless its reply has come after all. */
    private Message giveUp(Reason reason, String problem) {
        checkCurrent();
        Withdrawal outcome = withdraw();
        if (outcome == Withdrawal.ANSWERED && steps.answerKind() != CallFrame.DROPPED) {
            return answer();
        }
        steps.countFailure();
        throw new CallFailedException(reason, problem, outcome != Withdrawal.NOT_RUN);
    }

    private Withdrawal withdraw() {
        Withdrawal outcome = phase == POSTED ? steps.withdraw() : Withdrawal.NOT_RUN;
        end();
        if (outcome == Withdrawal.MAY_HAVE_RUN) {
            attachment.raise(); // so that a responder that has kept the call drops it
        }
        return outcome;
    }

    private void end() {
        phase = IDLE;
        responderDied = false;
        steps.stayAwake();
    }

    private Room aside() {
        if (aside == null) {
            aside = Room.aside(maxMessageBytes);
        }
        return aside;
    }

    private String death() {
        return "the responder of " + files + " died or closed";
    }

    private void checkCurrent() {
        if (!attachment.isCurrent()) {
            throw files.lostLock(this);
        }
    }

    private void checkStarted() {
        if (phase == IDLE) {
            throw new IllegalStateException(this + " has no call outstanding; start one first");
        }
    }

    private RuntimeException refusal(int length) {
        if (phase != IDLE) {
            return new IllegalStateException(this + " has a call outstanding; take its reply, give it up by"
                    + " awaitReply(Duration.ZERO), or open another caller");
        }
        return new IllegalArgumentException("the length is " + length + ", and " + files.limit("request"));
    }
}
