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
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The calls that every rank makes together. Each opens with a barrier, at which the ranks compare arguments and trade
 * one word. One that moves more closes with another, so that a rank lost in between fails it everywhere.
 *
 * <p>No rank falls out of step. One that cannot begin a call still comes to the opening barrier, and one that fails
 * after it closes its group.
 */
public final class Collectives {
    private static final int CHUNK_WORDS = 8 << 10;

    private final Endpoint endpoint;
    private final Barrier barrier;
    private @Nullable ByteBuffer chunk;
    private int attempts;
    private int allocations;

    public Collectives(Endpoint endpoint) {
        this.endpoint = endpoint;
        this.barrier = endpoint.barrier;
    }

    public void broadcast(int root, Object memory, int offset, int length) {
        try {
            endpoint.checkRank("root", root);
            Endpoint.checkLength(length);
            if (endpoint.rank == root) {
                Bytes.checkSource(memory, offset, length);
            } else {
                Bytes.checkDestination(memory, offset, length);
            }
        } catch (RuntimeException | Error e) {
            refuse(e);
            throw e;
        }
        meet(Signature.of(Signature.BROADCAST, root, length), 0);
        spread(root, memory, offset, length);
        meet(Signature.BARRIER, 0);
    }

    public long allReduce(long value, Reduction reduction) {
        meet(signature(Signature.REDUCE_LONG, reduction), value);
        long result = barrier.valueOf(0);
        for (int rank = 1; rank < endpoint.size; rank++) {
            result = apply(reduction, result, barrier.valueOf(rank));
        }
        return result;
    }

    public double allReduce(double value, Reduction reduction) {
        meet(signature(Signature.REDUCE_DOUBLE, reduction), Double.doubleToRawLongBits(value));
        double result = Double.longBitsToDouble(barrier.valueOf(0));
        for (int rank = 1; rank < endpoint.size; rank++) {
            result = apply(reduction, result, Double.longBitsToDouble(barrier.valueOf(rank)));
        }
        return result;
    }

    public List<Window> allocateWindows(long bytes) {
        endpoint.checkMayWait();
        WindowExchange exchange;
        try {
            exchange = new WindowExchange(this, endpoint, attempts++, allocations);
        } catch (Error e) {
            refuse(e);
            throw e;
        }
        List<Window> windows = exchange.allocate(bytes);
        allocations++;
        return windows;
    }

    public void freeWindows(List<Window> windows) {
        if (!(windows instanceof WindowSet set) || set.owner != this) {
            RuntimeException e = new IllegalArgumentException(
                    "freeWindows needs the very list that this group's allocateWindows returned");
            refuse(e);
            throw e;
        }
        meet(Signature.of(Signature.FREE_WINDOWS, 0, set.serial), 0);
        try {
            set.forEach(Window::close);
            meet(Signature.BARRIER, 0);
            set.discardOwn();
            endpoint.releaseClosedWindows();
        } catch (RuntimeException | Error e) {
            giveUp(e);
            throw e;
        }
        meet(Signature.BARRIER, 0);
    }

    private long signature(int call, Reduction reduction) {
        try {
            return Signature.of(call, reduction, 1);
        } catch (RuntimeException | Error e) {
            refuse(e);
            throw e;
        }
    }

    /** Comes to the opening barrier in place of a call that cannot begin. */
    private void refuse(Throwable cause) {
        try {
            meet(Signature.REFUSED, 0);
        } catch (RuntimeException e) {
            cause.addSuppressed(e);
        }
    }

    /** Follows a failure in the middle of a call. Unless a lost rank fails the others too, they must be told. */
    void giveUp(Throwable cause) {
        if (!barrier.isNextDoomed()) {
            endpoint.abandon(cause);
        }
    }

    /** Rank 0 combines each chunk in rank order, so every rank gets the same bits on every run. */
    public void allReduceArray(int call, Object values, Reduction reduction) {
        int count;
        long signature;
        try {
            count = Array.getLength(Objects.requireNonNull(values, "values"));
            signature = Signature.of(call, reduction, count);
            if (chunk == null) {
                chunk = ByteBuffer.allocate(CHUNK_WORDS * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            }
        } catch (RuntimeException | Error e) {
            refuse(e);
            throw e;
        }
        meet(signature, 0);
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
        try {
            endpoint.send(rank, Envelope.COLLECTIVE_TAG, src, offset, length, Delivery.BUFFERED);
        } catch (RuntimeException | Error e) {
            giveUp(e);
            throw e;
        }
    }

    private void receive(int rank, Object dst, int offset, int capacity) {
        try {
            endpoint.receive(rank, Envelope.COLLECTIVE_TAG, dst, offset, capacity)
                    .orThrow();
        } catch (RuntimeException | Error e) {
            giveUp(e);
            throw e;
        }
    }

    public void meet(long signature, long value) {
        endpoint.checkMayWait();
        try {
            barrier.arrive(signature, value);
        } catch (Error e) {
            giveUp(e);
            throw e;
        }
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
