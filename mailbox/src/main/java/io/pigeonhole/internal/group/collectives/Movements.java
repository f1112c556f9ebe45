package io.pigeonhole.internal.group.collectives;

import io.pigeonhole.Elements;
import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.group.progress.Endpoint;
import io.pigeonhole.internal.group.progress.Signature;
import io.pigeonhole.internal.group.transport.Bytes;
import io.pigeonhole.layout.ElementType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The collectives that move elements without changing them. Each but the broadcast describes its blocks, and one loop
 * moves them all, a piece of every block in each step.
 */
public final class Movements {
    private static final int LINE = 64;

    private final Endpoint endpoint;
    private final Steps steps;
    private final int self;
    private final int size;
    private final Blocks out;
    private final Blocks in;
    private final int[] othersCounts;
    private final int[] oneCount = new int[1];

    Movements(Endpoint endpoint, Steps steps) {
        this.endpoint = endpoint;
        this.steps = steps;
        this.self = endpoint.rank;
        this.size = endpoint.size;
        this.out = new Blocks("send", size);
        this.in = new Blocks("receive", size);
        this.othersCounts = new int[size];
    }

    /** Takes a {@code byte[]} or a {@code ByteBuffer}. */
    public void broadcast(int root, Object bytes, int offset, int length) {
        try {
            endpoint.checkRank("root", root);
            Endpoint.checkLength(length);
            if (self == root) {
                Bytes.checkSource(bytes, offset, length);
            } else {
                Bytes.checkDestination(bytes, offset, length);
            }
        } catch (RuntimeException | Error e) {
            steps.refuse(e);
            throw e;
        }
        spread(root, ElementType.BYTE, bytes, offset, length);
    }

    public void broadcast(int root, Elements data) {
        try {
            endpoint.checkRank("root", root);
            Objects.requireNonNull(data, "data");
        } catch (RuntimeException | Error e) {
            steps.refuse(e);
            throw e;
        }
        spread(root, ElementType.of(data.array()), data.array(), data.offset(), data.count());
    }

    private void spread(int root, ElementType type, Object memory, int offset, int count) {
        long signature = Signature.of(Signature.BROADCAST, root, type, count);
        long position = (long) offset << type.shift;
        long left = (long) count << type.shift;
        steps.begin();
        try {
            do {
                int length = (int) Math.min(left, steps.maxBytes);
                steps.expect(length);
                if (self == root) {
                    steps.write(0, memory, position, length);
                }
                steps.meet(signature);
                if (self != root) {
                    steps.read(root, 0, memory, position, length);
                }
                position += length;
                left -= length;
            } while (left > 0);
        } catch (RuntimeException | Error e) {
            steps.fail(e);
            throw e;
        }
        steps.end();
    }

    /** Makes any of the other calls. Those without a root take 0, and those without varying counts take no counts. */
    public void exchange(
            int call,
            int root,
            @Nullable Elements send,
            int @Nullable [] sendCounts,
            @Nullable Elements receive,
            int @Nullable [] receiveCounts) {
        int count;
        ElementType type;
        try {
            endpoint.checkRank("root", root);
            count = describe(call, root, send, sendCounts, receive, receiveCounts);
            type = ElementType.of(Signature.even(call) == Signature.SCATTER ? in.array : out.array);
            checkCompatible(call, root);
        } catch (RuntimeException | Error e) {
            forgetArrays();
            steps.refuse(e);
            throw e;
        }
        long signature = Signature.of(call, root, type, Signature.varies(call) ? 0 : count);
        steps.begin();
        try {
            int longest = Signature.varies(call) ? compareCounts(signature) : count;
            boolean blockForEach =
                    Signature.even(call) == Signature.SCATTER || Signature.even(call) == Signature.ALL_TO_ALL;
            move(signature, type, (long) longest << type.shift, blockForEach);
        } catch (RuntimeException | Error e) {
            steps.fail(e);
            throw e;
        } finally {
            forgetArrays();
        }
        steps.end();
    }

    /** Fills both sides, and returns the count of each block if they are even. */
    private int describe(
            int call,
            int root,
            @Nullable Elements send,
            int @Nullable [] sendCounts,
            @Nullable Elements receive,
            int @Nullable [] receiveCounts) {
        int even = Signature.even(call);
        int count;
        if (even == Signature.SCATTER) {
            count = Objects.requireNonNull(receive, "receive").count();
            in.only(root, receive);
        } else {
            count = Objects.requireNonNull(send, "send").count();
            if (even == Signature.GATHER) {
                out.only(root, send);
            } else if (even == Signature.ALL_GATHER) {
                out.all(send);
            } else if (Signature.varies(call) || count % size == 0) {
                count /= size;
                out.divide(send, Signature.varies(call), sendCounts, count);
            } else {
                throw new IllegalArgumentException("send has " + count + " elements, which " + size
                        + " ranks cannot share equally; give a count for each rank");
            }
        }
        if (isRooted(call) && self != root) {
            (even == Signature.SCATTER ? out : in).none();
        } else if (even == Signature.SCATTER) {
            out.divide(send, Signature.varies(call), sendCounts, count);
        } else {
            in.divide(receive, Signature.varies(call), receiveCounts, count);
        }
        return count;
    }

    private static boolean isRooted(int call) {
        return Signature.even(call) == Signature.GATHER || Signature.even(call) == Signature.SCATTER;
    }

    private void checkCompatible(int call, int root) {
        if ((self == root || !isRooted(call)) && out.array.getClass() != in.array.getClass()) {
            throw new IllegalArgumentException("send holds " + ElementType.of(out.array) + "s and receive holds "
                    + ElementType.of(in.array) + "s; give them one type");
        }
        boolean inPlace = out.offsets[self] == in.offsets[self] && call != Signature.varying(Signature.ALL_TO_ALL);
        if (!inPlace && out.overlaps(in)) {
            throw new IllegalArgumentException("send and receive overlap; give them separate ranges");
        }
    }

    /** Every rank compares every pair's counts, so that all find the same fault. Returns the greatest count. */
    private int compareCounts(long signature) {
        int bytes = size * Integer.BYTES;
        steps.expect(2 * bytes);
        steps.write(0, out.counts, 0, bytes);
        steps.write(bytes, in.counts, 0, bytes);
        steps.meet(signature);
        int longest = 0;
        for (int from = 0; from < size; from++) {
            steps.read(from, 0, othersCounts, 0, bytes);
            for (int to = 0; to < size; to++) {
                steps.read(to, bytes + from * Integer.BYTES, oneCount, 0, Integer.BYTES);
                if (othersCounts[to] != oneCount[0]) {
                    steps.failTogether();
                    throw new MailboxException("in " + Signature.describe(signature) + ", rank " + from + " sends "
                            + othersCounts[to] + " elements to rank " + to + ", which expects " + oneCount[0]
                            + "; make the counts agree");
                }
                longest = from == to ? longest : Math.max(longest, oneCount[0]);
            }
        }
        return longest;
    }

    /** A rank with a block for each of the others divides its buffer among them. Any other writes its one block once. */
    private void move(long signature, ElementType type, long longestBytes, boolean blockForEach) {
        int shares = blockForEach ? Math.max(1, size - 1) : 1;
        int piece = (int) (longestBytes * shares <= steps.maxBytes ? longestBytes : steps.maxBytes / shares & -LINE);
        steps.expect(piece * shares);
        long done = 0;
        do {
            for (int to = 0; to < size; to++) {
                int length = pieceOf(out, to, type, done, piece);
                if (length > 0) {
                    int at = blockForEach ? share(self, to) * piece : 0;
                    steps.write(at, out.array, ((long) out.offsets[to] << type.shift) + done, length);
                    if (!blockForEach) {
                        break;
                    }
                }
            }
            steps.meet(signature);
            for (int from = 0; from < size; from++) {
                int length = pieceOf(in, from, type, done, piece);
                if (length > 0) {
                    int at = blockForEach ? share(from, self) * piece : 0;
                    steps.read(from, at, in.array, ((long) in.offsets[from] << type.shift) + done, length);
                }
            }
            done += piece;
        } while (done < longestBytes);
        if (in.counts[self] > 0) {
            System.arraycopy(out.array, out.offsets[self], in.array, in.offsets[self], in.counts[self]);
        }
    }

    /** The bytes of a rank's block that go in this step. */
    private int pieceOf(Blocks side, int rank, ElementType type, long done, int piece) {
        return rank == self ? 0 : (int) Math.max(0, Math.min(piece, ((long) side.counts[rank] << type.shift) - done));
    }

    private static int share(int from, int to) {
        return to < from ? to : to - 1;
    }

    /** So that the group does not keep the caller's arrays alive. */
    private void forgetArrays() {
        out.array = Bytes.NONE;
        in.array = Bytes.NONE;
    }
}
