package io.pigeonhole.stress;

import static io.pigeonhole.layout.Frame.LINE;

import io.pigeonhole.layout.CallFrame;
import io.pigeonhole.layout.Cell;
import io.pigeonhole.layout.CellState;
import io.pigeonhole.protocol.call.CellCaller;
import io.pigeonhole.protocol.call.CellResponder;

/** A cell of two lines with both of its sides. A payload fills the lower line, so it crosses apart from its trailer. */
final class SmallCell implements Runnable {
    static final int SIZE = LINE;
    static final long REQUEST = 1;
    static final long REPLY = 2;

    final Cell cell = new Cell(Slab.take(2 * LINE), SIZE);
    final CellState state = new CellState(Slab.take(CellState.BYTES));
    final CellCaller caller = new CellCaller(cell, state);
    final CellResponder responder = new CellResponder(0, cell, state, this);
    boolean rang;

    /** A cell whose request waits. */
    static SmallCell posted() {
        SmallCell small = new SmallCell();
        small.post();
        return small;
    }

    /** A cell whose request the responder holds. */
    static SmallCell taken() {
        SmallCell small = posted();
        small.responder.take();
        return small;
    }

    /** A cell whose responder recorded a request just after it was withdrawn, and died. */
    static SmallCell abandoned() {
        SmallCell small = posted();
        small.caller.withdraw();
        small.state.putTakenRelease(request());
        return small;
    }

    void post() {
        cell.putLong(0, REQUEST);
        caller.post(0, SIZE);
    }

    void reply() {
        cell.putLong(0, REPLY);
        responder.answer(CallFrame.REPLY, SIZE);
    }

    /** Stores a trailer with no ordering, for a twin. */
    void putTrailer(long trailer) {
        cell.putLong(cell.capacity() - Long.BYTES, trailer);
    }

    static long request() {
        return CallFrame.request(1, 0, SIZE);
    }

    static long withdrawn() {
        return CallFrame.withKind(request(), CallFrame.WITHDRAWN);
    }

    static long answer() {
        return CallFrame.answer(request(), CallFrame.REPLY, SIZE);
    }

    /** The caller's bell. */
    @Override
    public void run() {
        rang = true;
    }
}
