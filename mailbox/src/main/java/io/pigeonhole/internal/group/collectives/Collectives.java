package io.pigeonhole.internal.group.collectives;

import io.pigeonhole.group.Reduction;
import io.pigeonhole.internal.group.progress.Barrier;
import io.pigeonhole.internal.group.progress.Endpoint;
import io.pigeonhole.internal.group.progress.Progress;
import io.pigeonhole.internal.group.progress.Signature;
import io.pigeonhole.internal.group.transport.Bytes;
import io.pigeonhole.internal.group.transport.Delivery;
import io.pigeonhole.internal.group.transport.Envelope;
import io.pigeonhole.window.Window;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The calls that every rank makes together. Each opens with a barrier, at which the ranks compare arguments and trade
 * one word. One that moves more closes with another, so that a rank lost in between fails it everywhere.
 */
public final class Collectives {
    private static final int CHUNK_WORDS = 8 << 10;

    private final Endpoint endpoint;
    private final Barrier barrier;
    private @Nullable ByteBuffer chunk;
    private int allocations;

    public Collectives(Endpoint endpoint) {
        this.endpoint = endpoint;
        this.barrier = endpoint.progress.barrier;
    }

    public void broadcast(int root, Object memory, int offset, int length) {
        endpoint.checkRank("root", root);
        Endpoint.checkLength(length);
        if (endpoint.rank == root) {
            Bytes.checkSource(memory, offset, length);
        } else {
            Bytes.checkDestination(memory, offset, length);
        }
        meet(Signature.of(Signature.BROADCAST, root, length), 0);
        spread(root, memory, offset, length);
        meet(Signature.BARRIER, 0);
    }

    public long allReduce(long value, Reduction reduction) {
        meet(Signature.of(Signature.REDUCE_LONG, reduction, 1), value);
        long result = barrier.valueOf(0);
        for (int rank = 1; rank < endpoint.size; rank++) {
            result = apply(reduction, result, barrier.valueOf(rank));
        }
        return result;
    }

    public double allReduce(double value, Reduction reduction) {
        meet(Signature.of(Signature.REDUCE_DOUBLE, reduction, 1), Double.doubleToRawLongBits(value));
        double result = Double.longBitsToDouble(barrier.valueOf(0));
        for (int rank = 1; rank < endpoint.size; rank++) {
            result = apply(reduction, result, Double.longBitsToDouble(barrier.valueOf(rank)));
        }
        return result;
    }

    public List<Window> allocateWindows(long bytes) {
        endpoint.checkMayWait();
        return new WindowExchange(this, endpoint, allocations++).allocate(bytes);
    }

    /** Rank 0 combines each chunk in rank order, so every rank gets the same bits on every run. */
    public void allReduceArray(int call, Object values, Reduction reduction) {
        int count = Array.getLength(values);
        meet(Signature.of(call, reduction, count), 0);
        if (chunk == null) {
            chunk = ByteBuffer.allocate(CHUNK_WORDS * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        }
        for (int from = 0, words; from < count; from += words) {
            words = Math.min(CHUNK_WORDS, count - from);
            int bytes = words * Long.BYTES;
            if (endpoint.rank == 0) {
                for (int rank = 1; rank < endpoint.size; rank++) {
                    receive(rank, chunk, 0, bytes);
                    unpack(chunk, values, from, words, reduction);
                }
                pack(values, from, words, chunk);
                spread(0, chunk, 0, bytes);
            } else {
                pack(values, from, words, chunk);
                send(0, chunk, 0, bytes);
                receive(0, chunk, 0, bytes);
                unpack(chunk, values, from, words, null);
            }
        }
        meet(Signature.BARRIER, 0);
    }

    private static void pack(Object values, int from, int words, ByteBuffer chunk) {
        for (int i = 0; i < words; i++) {
            if (values instanceof long[] longs) {
                chunk.putLong(i * Long.BYTES, longs[from + i]);
            } else {
                chunk.putDouble(i * Double.BYTES, ((double[]) values)[from + i]);
            }
        }
    }

    /** Combines a chunk with the values, or replaces them if there is no reduction. */
    private static void unpack(ByteBuffer chunk, Object values, int from, int words, @Nullable Reduction reduction) {
        for (int i = 0; i < words; i++) {
            if (values instanceof long[] longs) {
                long word = chunk.getLong(i * Long.BYTES);
                longs[from + i] = reduction == null ? word : apply(reduction, longs[from + i], word);
            } else {
                double[] doubles = (double[]) values;
                double word = chunk.getDouble(i * Double.BYTES);
                doubles[from + i] = reduction == null ? word : apply(reduction, doubles[from + i], word);
            }
        }
    }

    private static long apply(Reduction reduction, long a, long b) {
        return switch (reduction) {
            case SUM -> a + b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
        };
    }

    private static double apply(Reduction reduction, double a, double b) {
        return switch (reduction) {
            case SUM -> a + b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
        };
    }

    void spread(int root, Object memory, int offset, int length) {
        if (endpoint.rank != root) {
            receive(root, memory, offset, length);
            return;
        }
        for (int rank = 0; rank < endpoint.size; rank++) {
            if (rank != root) {
                send(rank, memory, offset, length);
            }
        }
    }

    private void send(int rank, Object src, int offset, int length) {
        endpoint.send(rank, Envelope.COLLECTIVE_TAG, src, offset, length, Delivery.BUFFERED);
    }

    private void receive(int rank, Object dst, int offset, int capacity) {
        endpoint.receive(rank, Envelope.COLLECTIVE_TAG, dst, offset, capacity).orThrow();
    }

    public void meet(long signature, long value) {
        endpoint.checkMayWait();
        barrier.arrive(signature, value);
        try {
            endpoint.awaitBarrier(Progress.FOREVER);
        } catch (RuntimeException | Error e) {
            if (barrier.isPending()) {
                endpoint.abandon(e);
            }
            throw e;
        }
    }
}
