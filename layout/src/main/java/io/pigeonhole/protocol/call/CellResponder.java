package io.pigeonhole.protocol.call;

import io.pigeonhole.layout.CallFrame;
import io.pigeonhole.layout.Cell;
import io.pigeonhole.layout.CellState;
import io.pigeonhole.layout.Frame;
import io.pigeonhole.protocol.Swept;
import java.lang.invoke.VarHandle;

/**
 * The responder's side of a cell. Each {@link #take} that succeeds is followed by one {@link #answer}, at once or after
 * further looks. If such a look finds that the caller has given up, it drops the call.
 */
public final class CellResponder extends Swept<CellResponder> {
    private final Cell cell;
    private final CellState state;
    private final Runnable callersBell;
    private final int maxSize;
    private long calls;
    private boolean holding;

    /** The trailer that needs nothing more from this side: the request in hand, its answer, or a withdrawal. */
    private long seen;

    /** The length of the last request's frame, which is the best guess at that of the next. */
    private int stride = Frame.LINE;

    @SuppressWarnings("unused") // keeps the JIT from dropping the loads
    private long watched;

    /** Takes over from the last responder, and drops the call that it held. */
    public CellResponder(int index, Cell cell, CellState state, Runnable callersBell) {
        this.cell = cell;
        this.state = state;
        this.callersBell = callersBell;
        this.maxSize = cell.maxMessageBytes();
        this.calls = state.calls();
        describe(index, 0, calls, false);
        long taken = state.takenAcquire();
        if (taken != 0) {
            dropInherited(taken);
            letGo();
        }
    }

    /** How many requests have been taken from the cell. */
    @Override
    public long position() {
        return calls;
    }

    @Override
    protected boolean isEmpty() {
        return cell.trailer() == seen;
    }

    /** A withdrawal counts too, as it may end a kept call. */
    @Override
    public boolean hasFrame() {
        return cell.trailerAcquire() != seen;
    }

    /** Takes the request, if there is one. Its caller can then no longer be told that it did not run. */
    public boolean take() {
        long found = cell.trailerAcquire();
        if (found == seen) {
            return false;
        }
        if (holding || !CallFrame.isRequest(found, maxSize)) {
            pass(found);
            return false;
        }
        state.putTakenRelease(found);
        VarHandle.fullFence(); // [take] the responder's fence
        if (cell.trailerAcquire() != found) { // [request] acquire
            letGo();
            return false;
        }
        seen = found;
        holding = true;
        state.putCalls(++calls);
        describe(slot(), Frame.tag(found), calls, false);
        return true;
    }

    /** Whether a call has been taken, and neither answered nor dropped. */
    public boolean isHolding() {
        return holding;
    }

    /** Whether a call is held, and its caller has not given it up. */
    public boolean isAwaited() {
        return holding && !hasFrame();
    }

    public int requestSize() {
        return Frame.size(seen);
    }

    /** It comes from the guess and not from the trailer, so the processor can fetch the payload early. */
    public int requestOffset() {
        int bytes = Frame.bytes(requestSize());
        if (bytes != stride) {
            stride = bytes;
        }
        return cell.payloadOffset(stride);
    }

    /** Where to write an answer of this size, over the request. */
    public int answerOffset(int size) {
        return cell.payloadOffset(Frame.bytes(size));
    }

    /** Publishes the answer whose payload has been written, and returns the cell to its caller. */
    public void answer(int kind, int size) {
        long answer = CallFrame.answer(seen, kind, size);
        cell.putTrailerRelease(answer); // [answer] release
        seen = answer;
        holding = false;
        letGo();
    }

    /** Watches the lines of the next request, for a responder with nothing better to do. */
    public void watch() {
        if (stride != Frame.LINE) {
            watched = cell.watch(stride);
        }
    }

    /** Meets a withdrawal, an old answer or garbage. */
    private void pass(long found) {
        if (holding) {
            answer(CallFrame.DROPPED, 0);
        } else {
            seen = found;
        }
    }

    /** The last responder may have died before its second look, and the caller gone on. Hence the compare-and-set. */
    private void dropInherited(long request) {
        for (long found = cell.trailerAcquire();
                CallFrame.isUnanswered(found, request);
                found = cell.trailerAcquire()) {
            if (cell.compareAndSetTrailer(found, CallFrame.answer(request, CallFrame.DROPPED, 0))) {
                return;
            }
        }
    }

    /** Clears the record, and wakes the caller. It may be repeated while no call is held. */
    public void letGo() {
        state.putTakenRelease(0); // [let-go] release
        VarHandle.fullFence(); // [caller-sleep] the responder's fence
        if (state.isSleeping()) {
            callersBell.run();
        }
    }
}
