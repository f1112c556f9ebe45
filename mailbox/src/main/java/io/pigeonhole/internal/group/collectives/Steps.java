package io.pigeonhole.internal.group.collectives;

import io.pigeonhole.internal.group.progress.Barrier;
import io.pigeonhole.internal.group.progress.Endpoint;
import io.pigeonhole.internal.group.progress.Signature;
import io.pigeonhole.layout.ArrayCopy;
import io.pigeonhole.layout.Region;
import java.nio.ByteBuffer;

/**
 * What every collective is made of. In one step each rank writes, all meet at a barrier and compare their calls, and
 * each reads what it needs. Steps use two buffers in turn, so one rank writes the next while another still reads.
 *
 * <p>No rank falls out of step. One that cannot begin a call still comes to the first barrier, and one that fails after
 * it closes its group.
 */
final class Steps {
    private static final int OUTGOING = 0;
    private static final int INCOMING = OUTGOING + Long.BYTES;

    /** The most that a rank can write in one step. */
    final int maxBytes;

    private final Endpoint endpoint;
    private final Barrier barrier;
    private final Region staging;

    /** Turns a few elements into the value beside the arrival word, and back. */
    private final Region values = new Region(ByteBuffer.allocateDirect(INCOMING + Long.BYTES));

    private int expected;
    private boolean inValue;

    /** Whether the call has failed at a barrier, and so on every rank. */
    private boolean failedTogether;

    private boolean inCall;

    Steps(Endpoint endpoint) {
        this.endpoint = endpoint;
        this.barrier = endpoint.barrier;
        this.staging = barrier.staging();
        this.maxBytes = barrier.stagingBytes();
    }

    void checkMayArrive() {
        endpoint.checkOpen();
        if (inCall) {
            throw new IllegalStateException(
                    "this rank is in the middle of a collective call, and cannot begin another");
        }
        barrier.checkMayArrive();
    }

    /** Comes to the first barrier in place of a call that cannot begin. */
    void refuse(Throwable cause) {
        try {
            endpoint.checkMayWait();
            checkMayArrive();
            meet(Signature.REFUSED, 0);
        } catch (RuntimeException e) {
            cause.addSuppressed(e);
        }
    }

    /** Precedes a call's first step. Either {@link #end} or {@link #fail} follows its last. */
    void begin() {
        endpoint.checkMayWait();
        checkMayArrive();
        inCall = true;
        failedTogether = false;
    }

    void end() {
        expected = 0;
        inCall = false;
    }

    /** Follows a failure in the middle of a call. Unless the others fail too, they must be told. */
    void fail(Throwable cause) {
        inCall = false;
        if (!failedTogether && !barrier.isNextDoomed()) {
            endpoint.abandon(cause);
        }
    }

    /** Notes that every rank is about to fail, as all have read the same fault. */
    void failTogether() {
        failedTogether = true;
    }

    /** Says how much any rank writes, at most, in each step from now on. All ranks say the same. */
    void expect(int bytes) {
        expected = bytes;
        inValue = bytes <= Long.BYTES;
    }

    /** Writes from an array of elements or a {@code ByteBuffer}, at a position that counts bytes. */
    void write(int at, Object src, long position, int length) {
        Region to = inValue ? values : staging;
        int offset = at + (inValue ? OUTGOING : barrier.nextStaging());
        if (src instanceof ByteBuffer buffer) {
            to.putBytes(offset, buffer, (int) position, length);
        } else {
            ArrayCopy.put(to, offset, src, position, length);
        }
    }

    /** Reads what a rank wrote before the last barrier. */
    void read(int rank, int at, Object dst, long position, int length) {
        Region from = inValue ? values : staging;
        int offset = at + (inValue ? INCOMING : barrier.stagingOf(rank));
        if (inValue) {
            values.putLong(INCOMING, barrier.valueOf(rank));
        }
        if (dst instanceof ByteBuffer buffer) {
            from.getBytes(offset, buffer, (int) position, length);
        } else {
            ArrayCopy.get(from, offset, dst, position, length);
        }
    }

    /** Comes between a step's writes and its reads. */
    void meet(long signature) {
        meet(signature, inValue ? values.getLong(OUTGOING) : 0);
    }

    /** A barrier to which each rank brings a value. */
    void meet(long signature, long value) {
        try {
            barrier.pass(signature, value, expected);
        } catch (RuntimeException | Error e) {
            failedTogether = true;
            if (barrier.isPending() || (e instanceof Error && !barrier.isNextDoomed())) {
                endpoint.abandon(e);
            }
            throw e;
        }
    }

    long valueOf(int rank) {
        return barrier.valueOf(rank);
    }
}
