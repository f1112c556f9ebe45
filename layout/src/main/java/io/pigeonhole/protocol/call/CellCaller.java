package io.pigeonhole.protocol.call;

import io.pigeonhole.layout.CallFrame;
import io.pigeonhole.layout.Cell;
import io.pigeonhole.layout.CellState;
import io.pigeonhole.layout.Frame;
import java.lang.invoke.VarHandle;

/**
 * The caller's side of a cell. Once it {@link #isFree}, write a payload and {@link #post} it. The call then ends with
 * an answer or by {@link #withdraw}. Raise the global flag after posting, and after a withdrawal that leaves the cell held.
 */
public final class CellCaller {
    /** What came of giving a call up. */
    public enum Withdrawal {
        /** No handler has seen the request, and none will. */
        NOT_RUN,
        /** A responder may have taken it, and may hold the cell. */
        MAY_HAVE_RUN,
        /** The answer came first. */
        ANSWERED
    }

    private final Cell cell;
    private final CellState state;
    private final int maxSize;
    private long request;
    private long answer;
    private int number;
    private boolean held;
    private boolean sleeping;

    /** The length of the last answer's frame, which is the best guess at that of the next. */
    private int stride = Frame.LINE;

    /** Takes over from the cell's last caller, and withdraws the call that it left. */
    public CellCaller(Cell cell, CellState state) {
        this.cell = cell;
        this.state = state;
        this.maxSize = cell.maxMessageBytes();
        state.putSleeping(false);
        long left = cell.trailerAcquire();
        request = CallFrame.withKind(left, CallFrame.REQUEST);
        number = CallFrame.numberAfter(left);
        if (CallFrame.isUnanswered(left, request)) {
            withdraw();
        }
    }

    /** Whether a request may be written: no responder holds the cell for a call that was withdrawn. */
    public boolean isFree() {
        if (held) {
            held = state.takenAcquire() == request; // [let-go] acquire
        }
        return !held;
    }

    /** Where to write a request of this size. */
    public int requestOffset(int size) {
        return cell.payloadOffset(Frame.bytes(size));
    }

    public void post(int tag, int size) {
        long posted = CallFrame.request(number, tag, size);
        cell.putTrailerRelease(posted); // [request] release
        request = posted;
        number = CallFrame.numberAfter(posted);
    }

    /**
     * Whether the trailer is still the request. If not, {@link #isAnswered} says whether it is an answer or garbage. It
     * watches no other line, which would take them from the responder while it writes.
     */
    public boolean isPending() {
        long found = cell.trailerAcquire(); // [answer] acquire
        if (found == request) {
            return true;
        }
        answer = found;
        return false;
    }

    public boolean isAnswered() {
        return CallFrame.isAnswer(answer, request, maxSize);
    }

    public int answerKind() {
        return CallFrame.kind(answer);
    }

    public int answerSize() {
        return Frame.size(answer);
    }

    public int tag() {
        return Frame.tag(request);
    }

    /** It comes from the guess and not from the trailer, so the processor can fetch the payload early. */
    public int answerOffset() {
        int bytes = Frame.bytes(answerSize());
        if (bytes != stride) {
            stride = bytes;
        }
        return cell.payloadOffset(stride);
    }

    /** Gives up the call that was posted. It also replaces garbage in the trailer, which may hide that the call ran. */
    public Withdrawal withdraw() {
        do {
            answer = cell.trailerAcquire();
            if (isAnswered()) {
                return Withdrawal.ANSWERED;
            }
        } while (!cell.compareAndSetTrailer(answer, CallFrame.withKind(request, CallFrame.WITHDRAWN)));
        VarHandle.fullFence(); // [take] the caller's fence
        long taken = state.takenAcquire(); // [let-go] acquire
        if (taken == request) {
            held = true;
            return Withdrawal.MAY_HAVE_RUN;
        }
        if (taken != 0 && CallFrame.number(taken) == number) {
            number = CallFrame.numberAfter(taken); // or a stopped responder's old record would fit a new call
        }
        boolean intact = CallFrame.isUnanswered(answer, request);
        answer = cell.trailerAcquire(); // the record may be gone because the call is over
        return isAnswered() ? Withdrawal.ANSWERED : intact ? Withdrawal.NOT_RUN : Withdrawal.MAY_HAVE_RUN;
    }

    /** Tells onlookers of a call that has ended without a reply. */
    public void countFailure() {
        state.countFailure();
    }

    /** Asks for the bell to be rung, and returns whether the answer, or the held cell, is still to come. */
    public boolean trySleep() {
        sleeping = true;
        state.putSleeping(true);
        VarHandle.fullFence(); // [caller-sleep] the caller's fence
        return held ? state.takenAcquire() == request : cell.trailerAcquire() == request;
    }

    /** Spares the responder the bell. */
    public void stayAwake() {
        if (sleeping) {
            sleeping = false;
            state.putSleeping(false);
        }
    }
}
