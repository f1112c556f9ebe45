package io.pigeonhole.internal.group.progress;

import io.pigeonhole.Elements;
import io.pigeonhole.group.Group;
import io.pigeonhole.internal.group.matching.Inbox;
import io.pigeonhole.internal.group.transport.Bytes;
import io.pigeonhole.internal.group.transport.Delivery;
import io.pigeonhole.internal.group.transport.Envelope;
import io.pigeonhole.internal.group.transport.Operation;
import io.pigeonhole.internal.group.transport.Outbox;
import io.pigeonhole.internal.group.transport.Outcome;
import io.pigeonhole.internal.group.transport.Reception;
import org.jspecify.annotations.Nullable;

/**
 * One group's sends and receives: it checks their arguments, starts them and, for a blocking call, waits. A blocking
 * receive returns an outcome that may hold an error, and that the next one overwrites.
 */
public final class Transfers {
    private final Endpoint endpoint;
    private final Progress progress;
    private final Context context;
    private final Outbox outbox;
    private final Inbox inbox;

    /** No callback may wait, so at most one blocking call is under way. */
    private final Operation blockingSend;

    private final Operation blockingReceive;

    Transfers(Endpoint endpoint, Progress progress, Context context) {
        this.endpoint = endpoint;
        this.progress = progress;
        this.context = context;
        this.outbox = context.outbox;
        this.inbox = context.inbox;
        this.blockingSend = new Operation(context.completions, null, new Outcome(), null);
        this.blockingReceive = new Operation(context.completions, null, new Outcome(), null);
    }

    public void checkAndSend(int destination, int tag, Object src, int offset, int length, Delivery mode) {
        endpoint.checkMayWait();
        checkSend(destination, tag, length);
        Bytes.checkSource(src, offset, length);
        send(destination, tag, src, offset, length, mode);
    }

    public void checkAndSend(int destination, int tag, Elements src, Delivery mode) {
        endpoint.checkMayWait();
        send(destination, tag, src.array(), Bytes.position(src), checkSend(destination, tag, Bytes.length(src)), mode);
    }

    public Outcome checkAndReceive(int source, int tag, Object dst, int offset, int capacity) {
        endpoint.checkMayWait();
        checkPattern(source, tag);
        Bytes.checkDestination(dst, offset, capacity);
        return receive(source, tag, dst, offset, capacity, Reception.WHOLE);
    }

    public Outcome checkAndReceive(int source, int tag, Elements dst, Reception mode) {
        endpoint.checkMayWait();
        checkPattern(source, tag);
        return receive(source, tag, dst.array(), Bytes.position(dst), capacity(dst), mode);
    }

    /** The send does not wait until the receive is over, so ranks that all call this cannot block each other. */
    public Outcome sendReceive(int destination, int sendTag, Elements src, int source, int receiveTag, Elements dst) {
        endpoint.checkMayWait();
        int length = checkSend(destination, sendTag, Bytes.length(src));
        checkPattern(source, receiveTag);
        checkApart(src, dst);
        progress.enter();
        try {
            startSend(blockingSend, destination, sendTag, src.array(), Bytes.position(src), length, Delivery.BUFFERED);
            if (blockingSend.getAsBoolean()) {
                blockingSend.outcome.orThrow();
            }
            try {
                receive(source, receiveTag, dst.array(), Bytes.position(dst), capacity(dst), Reception.WHOLE);
            } catch (RuntimeException | Error e) {
                if (!blockingSend.getAsBoolean() && !withdraw(blockingSend)) {
                    endpoint.abandon(e);
                }
                throw e;
            }
            await(blockingSend).orThrow();
            return blockingReceive.outcome;
        } finally {
            progress.exit();
        }
    }

    public Outcome probe(int source, int tag) {
        endpoint.checkMayWait();
        checkPattern(source, tag);
        return receive(source, tag, Bytes.NONE, 0, Operation.PROBE, Reception.WHOLE);
    }

    /** Returns null if no message matches, even after a poke. */
    public @Nullable Outcome tryProbe(int source, int tag) {
        endpoint.checkMayWait();
        checkPattern(source, tag);
        progress.enter();
        try {
            progress.poke();
            endpoint.checkOpen();
            startReceive(blockingReceive, source, tag, Bytes.NONE, 0, Operation.PROBE, Reception.WHOLE);
            return withdraw(blockingReceive) ? null : blockingReceive.outcome;
        } finally {
            progress.exit();
        }
    }

    public void send(int destination, int tag, Object src, long position, int length, Delivery mode) {
        progress.enter();
        try {
            if (mode.completion() != Envelope.BUFFERED
                    || !outbox.trySend(destination, mode.high(), tag, src, position, length)) {
                startSend(blockingSend, destination, tag, src, position, length, mode);
                await(blockingSend).orThrow();
            }
        } finally {
            progress.exit();
        }
    }

    public Outcome receive(int source, int tag, Object dst, long position, int capacity, Reception mode) {
        progress.enter();
        try {
            startReceive(blockingReceive, source, tag, dst, position, capacity, mode);
            return await(blockingReceive);
        } finally {
            progress.exit();
        }
    }

    /** Like {@link #startReceive}, it needs a caller that has {@linkplain Progress#enter entered}. */
    public void startSend(
            Operation send, int destination, int tag, Object src, long position, int length, Delivery mode) {
        if (outbox.isShortOfCredit(destination, mode.high(), length)) {
            progress.pollHighPriority();
        }
        send.describe(destination, tag, src, position, length);
        send.mode = mode;
        outbox.start(send);
    }

    public void startReceive(
            Operation receive, int source, int tag, Object dst, long position, int capacity, Reception mode) {
        if (inbox.hasUnexpected()) {
            progress.pollHighPriority();
        }
        if (source == Group.ANY_SOURCE && inbox.hasLossToReport()) {
            do {
                progress.drain();
            } while (outbox.flush() > 0);
        }
        receive.describe(source, tag, dst, position, capacity);
        receive.reception = mode;
        inbox.start(receive);
    }

    /** Takes back an operation of which no other rank knows yet. */
    public boolean withdraw(Operation operation) {
        progress.enter();
        try {
            if (operation.stage == Operation.Stage.POSTED) {
                inbox.withdraw(operation);
            } else if (operation.stage == Operation.Stage.QUEUED) {
                outbox.withdraw(operation);
            } else {
                return false;
            }
            return true;
        } finally {
            progress.exit();
        }
    }

    /** Whoever sees an operation done here also sees what the background thread has written for it. */
    public Operation.Stage stageOf(Operation operation) {
        progress.enter();
        try {
            return operation.stage;
        } finally {
            progress.exit();
        }
    }

    /** Takes an operation that has ended out of the queue, and out of later waits for chosen requests. */
    public void markTold(Operation operation) {
        progress.enter();
        try {
            operation.untold = false;
            operation.link.unlink();
        } finally {
            progress.exit();
        }
    }

    /** Returns the length, which is now known to fit an int. */
    public int checkSend(int destination, int tag, long length) {
        endpoint.checkRank("destination", destination);
        if (tag < 0) {
            throw new IllegalArgumentException("a message's tag must be 0 or more, not " + tag);
        }
        Endpoint.checkLength(length);
        return (int) length;
    }

    public void checkPattern(int source, int tag) {
        if (source != Group.ANY_SOURCE) {
            endpoint.checkRank("source", source);
        }
        if (tag < Group.ANY_TAG) {
            throw new IllegalArgumentException("the tag must be 0 or more, or Group.ANY_TAG, not " + tag);
        }
    }

    /** The bytes of a destination that a message could fill. */
    public static int capacity(Elements dst) {
        return (int) Math.min(Bytes.length(dst), Group.MAX_MESSAGE_BYTES);
    }

    private static void checkApart(Elements src, Elements dst) {
        int start = Math.max(src.offset(), dst.offset());
        if (src.array() == dst.array() && start < Math.min(src.offset() + src.count(), dst.offset() + dst.count())) {
            throw new IllegalArgumentException(
                    "sendReceive cannot send " + src + " and receive " + dst + " of one array; use separate ranges");
        }
    }

    private Outcome await(Operation operation) {
        try {
            progress.await(context, operation, Progress.FOREVER);
            return operation.outcome;
        } catch (RuntimeException | Error e) {
            if (e instanceof OutOfMemoryError && operation.getAsBoolean()) {
                return operation.outcome; // the failure was a later frame's, which stays for the next call
            }
            if (!withdraw(operation)) {
                endpoint.abandon(e);
            }
            throw e;
        }
    }
}
