package io.pigeonhole.group;

import io.pigeonhole.Elements;
import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.group.collectives.Collectives;
import io.pigeonhole.internal.group.progress.Endpoint;
import io.pigeonhole.internal.group.progress.Progress;
import io.pigeonhole.internal.group.progress.Signature;
import io.pigeonhole.window.Window;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The half of {@link Group} that every rank calls together. No method here is final, so the compiler declares each
 * again in {@code Group}, where reflection can call it.
 */
abstract sealed class CollectiveCalls permits MessageCalls {
    private final Endpoint endpoint;
    final Collectives collectives;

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
        collectives.checkMayArrive();
        endpoint.barrier.pass(Signature.BARRIER, 0, 0);
    }

    /**
     * The first half of a {@link #barrier}, which never waits. The other ranks can pass while this one computes.
     *
     * @throws IllegalStateException if this rank has arrived already, and has not awaited that barrier
     */
    public void arrive() {
        collectives.checkMayArrive();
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
        endpoint.barrier.await(Progress.FOREVER);
    }

    /**
     * As {@link #awaitBarrier}, but {@linkplain Group#poke pokes} once where that would wait.
     *
     * @return true if every rank has arrived, and so this one has passed the barrier; after false, test or await again
     * @throws IllegalStateException if this rank has not {@linkplain #arrive arrived}
     * @throws RankLostException if a rank was lost before it arrived
     * @throws MailboxException if another rank made a collective call instead
     */
    public boolean testBarrier() {
        endpoint.checkMayWait();
        return endpoint.barrier.test();
    }

    /**
     * Copies bytes from one rank to every other. It includes a {@link #barrier}, and fails as one does.
     *
     * @param root the rank that has the bytes; the same on every rank
     * @param data read on the root, and written on the others; undefined after a failure
     * @param offset the index in {@code data} of the first byte, which may differ between ranks
     * @param length from 0 to {@link Group#MAX_MESSAGE_BYTES}; the same on every rank
     * @throws RankLostException if a rank was lost before it did its part
     * @throws MailboxException if the ranks' calls differ, or another rank gave a bad argument
     */
    public void broadcast(int root, byte[] data, int offset, int length) {
        collectives.movements.broadcast(root, data, offset, length);
    }

    /** As {@link #broadcast(int, byte[], int, int)}, with a buffer. */
    public void broadcast(int root, ByteBuffer data, int offset, int length) {
        collectives.movements.broadcast(root, data, offset, length);
    }

    /**
     * Copies elements from one rank to every other. It includes a {@link #barrier}, and fails as one does.
     *
     * @param root the rank that has the elements; the same on every rank
     * @param data read on the root, and written on the others; the same type and count on every rank
     * @throws RankLostException if a rank was lost before it did its part
     * @throws MailboxException if the ranks' calls differ, or another rank gave a bad argument
     */
    public void broadcast(int root, Elements data) {
        collectives.movements.broadcast(root, data);
    }

    /**
     * Collects a block from each rank on one of them. It includes a {@link #barrier}, and fails as one does.
     *
     * @param root the rank that receives; the same on every rank
     * @param send this rank's block; the same type and count on every rank. It may be the root's own block of {@code
     *     receive}.
     * @param receive on the root, takes the blocks in rank order, and has exactly their size; ignored on the others
     * @throws RankLostException if a rank was lost before it did its part
     * @throws MailboxException if the ranks' calls differ, or another rank gave a bad argument
     */
    public void gather(int root, Elements send, @Nullable Elements receive) {
        collectives.movements.exchange(Signature.GATHER, root, send, null, receive, null);
    }

    /**
     * As {@link #gather(int, Elements, Elements)}, for blocks of different sizes.
     *
     * @param root the rank that receives; the same on every rank
     * @param send this rank's block, which may be empty
     * @param receive on the root, takes the blocks one after another from its start; ignored on the others
     * @param receiveCounts on the root, the count of each rank's block; ignored on the others
     * @throws RankLostException if a rank was lost before it did its part
     * @throws MailboxException if the ranks' calls differ, or another rank gave a bad argument
     */
    public void gather(int root, Elements send, @Nullable Elements receive, int @Nullable [] receiveCounts) {
        collectives.movements.exchange(Signature.varying(Signature.GATHER), root, send, null, receive, receiveCounts);
    }

    /**
     * Hands each rank one block of the root's elements. It includes a {@link #barrier}, and fails as one does.
     *
     * @param root the rank that sends; the same on every rank
     * @param send on the root, holds the blocks in rank order, and has exactly their size; ignored on the others
     * @param receive takes this rank's block; the same type and count on every rank. It may be the root's own block of
     *     {@code send}.
     * @throws RankLostException if a rank was lost before it did its part
     * @throws MailboxException if the ranks' calls differ, or another rank gave a bad argument
     */
    public void scatter(int root, @Nullable Elements send, Elements receive) {
        collectives.movements.exchange(Signature.SCATTER, root, send, null, receive, null);
    }

    /**
     * As {@link #scatter(int, Elements, Elements)}, for blocks of different sizes.
     *
     * @param root the rank that sends; the same on every rank
     * @param send on the root, holds the blocks one after another from its start; ignored on the others
     * @param sendCounts on the root, the count of each rank's block; ignored on the others
     * @param receive takes this rank's block, and has exactly its count
     * @throws RankLostException if a rank was lost before it did its part
     * @throws MailboxException if the ranks' calls differ, or another rank gave a bad argument
     */
    public void scatter(int root, @Nullable Elements send, int @Nullable [] sendCounts, Elements receive) {
        collectives.movements.exchange(Signature.varying(Signature.SCATTER), root, send, sendCounts, receive, null);
    }

    /**
     * Collects a block from each rank on all of them. It includes a {@link #barrier}, and fails as one does.
     *
     * @param send this rank's block; the same type and count on every rank. It may be its own block of {@code receive}.
     * @param receive takes the blocks in rank order, and has exactly their size
     * @throws RankLostException if a rank was lost before it did its part
     * @throws MailboxException if the ranks' calls differ, or another rank gave a bad argument
     */
    public void allGather(Elements send, Elements receive) {
        collectives.movements.exchange(Signature.ALL_GATHER, 0, send, null, receive, null);
    }

    /**
     * As {@link #allGather(Elements, Elements)}, for blocks of different sizes.
     *
     * @param send this rank's block, which may be empty
     * @param receive takes the blocks one after another from its start
     * @param receiveCounts the count of each rank's block; the same on every rank
     * @throws RankLostException if a rank was lost before it did its part
     * @throws MailboxException if the ranks' calls differ, or another rank gave a bad argument
     */
    public void allGather(Elements send, Elements receive, int[] receiveCounts) {
        collectives.movements.exchange(Signature.varying(Signature.ALL_GATHER), 0, send, null, receive, receiveCounts);
    }

    /**
     * Sends a different block from each rank to each, itself included. It includes a {@link #barrier}, and fails as one
     * does.
     *
     * @param send an equal block for each rank, in rank order; the same type and count on every rank
     * @param receive takes the block from each rank, in rank order. It has the count of {@code send}, and may be the
     *     very same range.
     * @throws RankLostException if a rank was lost before it did its part
     * @throws MailboxException if the ranks' calls differ, or another rank gave a bad argument
     */
    public void allToAll(Elements send, Elements receive) {
        collectives.movements.exchange(Signature.ALL_TO_ALL, 0, send, null, receive, null);
    }

    /**
     * As {@link #allToAll(Elements, Elements)}, for blocks of different sizes. To learn the counts to receive, first pass
     * the counts to send through that call.
     *
     * @param send holds the blocks one after another from its start
     * @param sendCounts the count of the block for each rank
     * @param receive takes the blocks one after another from its start; they may not overlap those of {@code send}
     * @param receiveCounts the count of the block from each rank, which must be what that rank sends
     * @throws RankLostException if a rank was lost before it did its part
     * @throws MailboxException if the ranks' calls differ, or another rank gave a bad argument
     */
    public void allToAll(Elements send, int[] sendCounts, Elements receive, int[] receiveCounts) {
        collectives.movements.exchange(
                Signature.varying(Signature.ALL_TO_ALL), 0, send, sendCounts, receive, receiveCounts);
    }

    /**
     * Combines one value from each rank. It includes a {@link #barrier}, and fails as one does.
     *
     * @param value this rank's value
     * @param reduction how to combine the values; the same on every rank
     * @return the result, which is the same on every rank
     * @throws RankLostException if a rank was lost before it did its part
     * @throws MailboxException if the ranks' calls differ, or another rank gave a bad argument
     */
    public long allReduce(long value, Reduction reduction) {
        return collectives.reductions.allReduce(value, reduction);
    }

    /** As {@link #allReduce(long, Reduction)}. The order is fixed, so even a sum has the same bits on every run. */
    public double allReduce(double value, Reduction reduction) {
        return collectives.reductions.allReduce(value, reduction);
    }

    /**
     * As {@link #allReduce(long, Reduction)}, for each element and in place.
     *
     * @param values this rank's values, which the results replace; the same length on every rank
     * @param reduction how to combine the values; the same on every rank
     */
    public void allReduce(long[] values, Reduction reduction) {
        collectives.reductions.allReduceArray(values, reduction);
    }

    /** As {@link #allReduce(long[], Reduction)}, for doubles. */
    public void allReduce(double[] values, Reduction reduction) {
        collectives.reductions.allReduceArray(values, reduction);
    }

    /**
     * Combines the ranks' elements, index by index and in rank order, so the results have the same bits on every run.
     * It includes a {@link #barrier}, and fails as one does.
     *
     * @param values this rank's elements, which the results replace; the same type and count on every rank
     * @param reducer a {@link Reduction}, or one's own; the same on every rank
     * @throws RankLostException if a rank was lost before it did its part
     * @throws MailboxException if the ranks' calls differ, or another rank gave a bad argument
     */
    public void allReduce(Elements values, Reducer<?> reducer) {
        collectives.reductions.reduce(Signature.ALL_REDUCE, 0, values, reducer);
    }

    /**
     * As {@link #allReduce(Elements, Reducer)}, but only one rank gets the results.
     *
     * @param root the rank whose elements the results replace; the same on every rank
     * @param values this rank's elements; the same type and count on every rank
     * @param reducer a {@link Reduction}, or one's own; the same on every rank
     * @throws RankLostException if a rank was lost before it did its part
     * @throws MailboxException if the ranks' calls differ, or another rank gave a bad argument
     */
    public void reduce(int root, Elements values, Reducer<?> reducer) {
        collectives.reductions.reduce(Signature.REDUCE, root, values, reducer);
    }

    /**
     * As {@link #allReduce(Elements, Reducer)}, but each rank gets the results of the ranks up to and including itself.
     *
     * @param values this rank's elements, which its results replace; the same type and count on every rank
     * @param reducer a {@link Reduction}, or one's own; the same on every rank
     * @throws RankLostException if a rank was lost before it did its part
     * @throws MailboxException if the ranks' calls differ, or another rank gave a bad argument
     */
    public void scan(Elements values, Reducer<?> reducer) {
        collectives.reductions.reduce(Signature.SCAN, 0, values, reducer);
    }

    /**
     * Allocates a window of zeros on every rank. It includes a {@link #barrier}, and fails as one does. A rank's window
     * is revoked when it closes the group, so end with a barrier.
     *
     * @param bytes the size in bytes of this rank's window, which may differ from the others'
     * @return every rank's window, indexed by rank; they close with the group, or by {@link #freeWindows}
     * @throws MailboxException if any rank cannot allocate its window or open the others; then none has any
     * @throws RankLostException if a rank was lost before it did its part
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
     * @throws RankLostException if a rank was lost before it did its part
     * @throws MailboxException if the ranks' calls differ, or another rank gave a bad argument
     */
    public void freeWindows(List<Window> windows) {
        collectives.freeWindows(windows);
    }
}
