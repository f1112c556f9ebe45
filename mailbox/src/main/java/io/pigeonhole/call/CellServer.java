package io.pigeonhole.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pigeonhole.MailboxException;
import io.pigeonhole.Message;
import io.pigeonhole.internal.call.Room;
import io.pigeonhole.internal.call.ServiceFiles;
import io.pigeonhole.internal.message.ClaimOwner;
import io.pigeonhole.internal.message.ClaimView;
import io.pigeonhole.internal.message.MessageView;
import io.pigeonhole.internal.receiving.ReceiverAttachment;
import io.pigeonhole.internal.waiting.bell.BellPull;
import io.pigeonhole.layout.CallFrame;
import io.pigeonhole.layout.Cell;
import io.pigeonhole.layout.CellState;
import io.pigeonhole.layout.PayloadCopy;
import io.pigeonhole.layout.ServiceGeometry;
import io.pigeonhole.protocol.call.CellResponder;
import java.io.IOException;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;

/** Shows one cell's requests to a handler, and puts the answers in their place. Running it rings the caller's bell. */
final class CellServer implements ClaimOwner, Runnable, AutoCloseable {
    final CellResponder steps;
    private final ReceiverAttachment<ServiceFiles> attachment;
    private final ServiceFiles files;
    private final Cell cell;
    private final CellState state;
    private final BellPull bell;
    private final MessageView request;
    private final ClaimView reply;
    private final ByteBuffer replyBytes;

    /** The position of the last call that was kept. */
    private long kept = Long.MIN_VALUE;

    /** Takes the room in which a handler builds its reply, which all the cells share. */
    CellServer(ReceiverAttachment<ServiceFiles> attachment, int index, Room aside) throws IOException {
        this.attachment = attachment;
        this.files = attachment.files;
        this.cell = files.cell(index);
        this.state = files.state(index);
        this.bell = new BellPull(files.bellOf(index));
        this.steps = new CellResponder(index, cell, state, this);
        this.request = new MessageView(steps, cell, MessageView.UNTIL_REPLY, MessageView.CALL_CANNOT_WAIT);
        this.reply = new ClaimView(this, aside.memory);
        this.replyBytes = aside.buffer;
    }

    /** Runs the handler on the call that was just taken. It throws if the responder has lost its place meanwhile. */
    void serve(CallHandler handler) {
        Message message = request.open(steps.requestOffset(), steps.requestSize());
        try {
            handler.onCall(message, reply.open(0, 0, cell.maxMessageBytes()));
            attachment.checkCurrent(); // even after a reply, so that the poll takes no further call
            if (steps.isHolding() && !isKept()) {
                steps.answer(CallFrame.REPLY, 0);
            }
        } catch (Throwable e) {
            if (!attachment.isCurrent()) {
                throw lost(e);
            }
            if (!failBy(e)) {
                throw e;
            }
        } finally {
            request.close();
            reply.close();
        }
    }

    /** Leaves the call in hand unanswered when its handler returns, and returns its ticket. */
    long keep() {
        if (!steps.isHolding()) {
            throw new IllegalStateException("the call has been answered, so it cannot be kept");
        }
        kept = steps.position();
        reply.close();
        return ticket();
    }

    /** Ends whatever an Error left half done, so that the cell does not stay held. */
    void settle() {
        request.close();
        reply.close();
        if (!steps.isHolding()) {
            steps.letGo();
        } else if (!isKept()) {
            fail("an Error cut the responder's poll short");
        }
    }

    static int cellOf(long ticket) {
        return Math.floorMod(ticket, ServiceGeometry.MAX_CALLERS);
    }

    /** Whether the call of this ticket is kept, and its caller still waits. */
    boolean isKeeping(long ticket) {
        return isKept() && ticket == ticket() && steps.isAwaited();
    }

    @Override
    public long commit(int tag, int length, int claimedLength) {
        attachment.checkCurrent();
        return answer(CallFrame.REPLY, replyBytes, length);
    }

    /** No commit is an empty reply, which follows the handler. */
    @Override
    public void abort(int claimedLength) {}

    @Override
    public String limit() {
        return files.limit("reply");
    }

    long answer(int kind, ByteBuffer payload, int length) {
        PayloadCopy.copy(cell, steps.answerOffset(length), payload, 0, length);
        steps.answer(kind, length);
        request.close();
        return steps.position();
    }

    /** Fails the call with as much of the text as fits, in whole characters. */
    void fail(String text) {
        ByteBuffer bytes = ByteBuffer.allocate(ServiceGeometry.MAX_FAILURE_BYTES);
        UTF_8.newEncoder().onMalformedInput(CodingErrorAction.REPLACE).encode(CharBuffer.wrap(text), bytes, true);
        answer(CallFrame.FAILED, bytes, bytes.position());
    }

    @Override
    public void run() {
        bell.ring(state.epochAcquire());
    }

    @Override
    public void close() {
        bell.close();
    }

    /** The cell may hold another call by now, so what the handler threw can reach only the responder's own caller. */
    private MailboxException lost(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        MailboxException lost = files.lostLock(attachment);
        if (!lost.toString().equals(thrown.toString())) {
            lost.addSuppressed(thrown);
        }
        return lost;
    }

    /** Returns whether telling the caller is enough. */
    private boolean failBy(Throwable thrown) {
        if (!steps.isHolding()) {
            return false;
        }
        String text = thrown.getClass().getName();
        try {
            text = thrown.toString();
            boolean overran = thrown instanceof IndexOutOfBoundsException || thrown instanceof BufferOverflowException;
            if (overran && !text.contains(limit())) { // a view of the reply knows nothing of the option
                text += " (if that was the reply's end: " + limit() + ")";
            }
        } finally {
            fail(text);
        }
        return thrown instanceof Exception;
    }

    private boolean isKept() {
        return kept == steps.position();
    }

    private long ticket() {
        return steps.position() * ServiceGeometry.MAX_CALLERS + steps.slot();
    }
}
