package io.pigeonhole.group;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.group.collectives.Collectives;
import io.pigeonhole.internal.group.progress.Endpoint;
import io.pigeonhole.internal.group.progress.Progress;
import io.pigeonhole.internal.group.progress.Signature;
import io.pigeonhole.window.Window;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * The half of {@link Group} that every rank calls together. No method here is final, so the compiler declares each
 * again in {@code Group}, where reflection can call it.
 */
abstract sealed class CollectiveCalls permits MessageCalls {
    private final Endpoint endpoint;
    private final Collectives collectives;

    CollectiveCalls(Endpoint endpoint) {
        this.endpoint = endpoint;
        try {
            this.collectives = new Collectives(endpoint);
        } catch (Error e) {
            endpoint.abandon(e);
            throw e;
        }
    }

    /**
     * Waits for every rank. Afterwards, every put and send that any of them completed before its call is in place.
     *
     * @throws RankLostException if a rank was lost before it arrived
     * @throws MailboxException if another rank made a collective call instead
     * @throws IllegalStateException if this rank has arrived already, and has not awaited that barrier
     */
    public void barrier() {
        endpoint.checkMayWait();
        arrive();
        awaitBarrier();
    }

    /**
     * The first half of a {@link #barrier}, which never waits. The other ranks can pass while this one computes.
     *
     * @throws IllegalStateException if this rank has arrived already, and has not awaited that barrier
     */
    public void arrive() {
        endpoint.checkOpen();
        endpoint.barrier.arrive(Signature.BARRIER, 0);
    }

    /**
     * The second half of a {@link #barrier}. If an interrupt or a callback's exception ends it, call it again.
     *
     * @throws IllegalStateException if this rank has not {@linkplain #arrive arrived}
     * @throws RankLostException if a rank was lost before it arrived
     * @throws MailboxException if another rank made a collective call instead
     */
    public void awaitBarrier() {
        endpoint.checkMayWait();
        endpoint.awaitBarrier(Progress.FOREVER);
    }

    /**
     * Copies bytes from one rank to every other. It includes a {@link #barrier}, and fails as one does.
     *
     * @param root the rank that has the bytes; the same on every rank
     * @param data read on the root, and written on the others; undefined after a failure
     * @param offset the index in {@code data} of the first byte, which may differ between ranks
     * @param length from 0 to {@link Group#MAX_MESSAGE_BYTES}; the same on every rank
     * @throws RankLostException if a rank was lost before it finished this call
     * @throws MailboxException if the ranks' calls differ, or another rank gave a bad argument
     */
    public void broadcast(int root, byte[] data, int offset, int length) {
        collectives.broadcast(root, data, offset, length);
    }

    /** As {@link #broadcast(int, byte[], int, int)}, with a buffer. */
    public void broadcast(int root, ByteBuffer data, int offset, int length) {
        collectives.broadcast(root, data, offset, length);
    }

    /**
     * Combines one value from each rank. It includes a {@link #barrier}, and fails as one does.
     *
     * @param value this rank's value
     * @param reduction how to combine the values; the same on every rank
     * @return the result, which is the same on every rank
     * @throws RankLostException if a rank was lost before it finished this call
     * @throws MailboxException if the ranks' calls differ, or another rank gave a bad argument
     */
    public long allReduce(long value, Reduction reduction) {
        return collectives.allReduce(value, reduction);
    }

    /** As {@link #allReduce(long, Reduction)}. The order is fixed, so even a sum has the same bits on every run. */
    public double allReduce(double value, Reduction reduction) {
        return collectives.allReduce(value, reduction);
    }

    /**
     * As {@link #allReduce(long, Reduction)}, for each element and in place.
     *
     * @param values this rank's values, which the results replace; the same length on every rank
     * @param reduction how to combine the values; the same on every rank
     */
    public void allReduce(long[] values, Reduction reduction) {
        collectives.allReduceArray(Signature.REDUCE_LONGS, values, reduction);
    }

    /** As {@link #allReduce(long[], Reduction)}, for doubles. */
    public void allReduce(double[] values, Reduction reduction) {
        collectives.allReduceArray(Signature.REDUCE_DOUBLES, values, reduction);
    }

    /**
     * Allocates a window of zeros on every rank. It includes a {@link #barrier}, and fails as one does. A rank's window
     * is revoked when it closes the group, so end with a barrier.
     *
     * @param bytes the size in bytes of this rank's window, which may differ from the others'
     * @return every rank's window, indexed by rank; they close with the group, or by {@link #freeWindows}
     * @throws MailboxException if any rank cannot allocate its window or open the others; then none has any
     * @throws RankLostException if a rank was lost before it finished this call
     */
    public List<Window> allocateWindows(long bytes) {
        return collectives.allocateWindows(bytes);
    }

    /**
     * Closes one allocation's windows on every rank, deletes their files and returns their memory at once. Finish with
     * them and their views first: the contents are gone. It includes a {@link #barrier} before and after, and fails as
     * one does.
     *
     * @param windows the very list that {@link #allocateWindows} returned; all ranks give the same allocation's
     * @throws IllegalArgumentException if it is any other list; then no rank frees anything
     * @throws RankLostException if a rank was lost before it finished this call
     * @throws MailboxException if the ranks' calls differ, or another rank gave a bad argument
     */
    public void freeWindows(List<Window> windows) {
        collectives.freeWindows(windows);
    }
}
