package io.pigeonhole.internal.group.collectives;

import io.pigeonhole.Elements;
import io.pigeonhole.group.Reducer;
import io.pigeonhole.group.Reduction;
import io.pigeonhole.internal.group.progress.Endpoint;
import io.pigeonhole.internal.group.progress.Signature;
import io.pigeonhole.layout.ElementType;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The collectives that combine elements. Whichever rank combines an element does so in rank order, so the result has
 * the same bits on every run.
 */
public final class Reductions {
    /** Up to this many bytes from all ranks, reading everything costs each rank less than a second barrier would. */
    private static final int MAX_BYTES_READ_BY_ALL = 4096;

    /** A reducer works on this much at a time, so that both of its arrays stay in the first-level cache. */
    private static final int OPERAND_BYTES = Reducer.MAX_WIDTH * Long.BYTES;

    private final Endpoint endpoint;
    private final Steps steps;
    private final int self;
    private final int size;

    /** By element type, the two arrays that a reducer is lent. They grow as they are needed. */
    private final @Nullable Operands[] operands = new Operands[ElementType.values().length];

    private final long[] oneLong = new long[1];
    private final double[] oneDouble = new double[1];

    Reductions(Endpoint endpoint, Steps steps) {
        this.endpoint = endpoint;
        this.steps = steps;
        this.self = endpoint.rank;
        this.size = endpoint.size;
    }

    public long allReduce(long value, Reduction reduction) {
        oneLong[0] = value;
        reduce(Signature.ALL_REDUCE, 0, oneLong, 0, 1, reduction);
        return oneLong[0];
    }

    public double allReduce(double value, Reduction reduction) {
        oneDouble[0] = value;
        reduce(Signature.ALL_REDUCE, 0, oneDouble, 0, 1, reduction);
        return oneDouble[0];
    }

    public void allReduceArray(@Nullable Object values, Reduction reduction) {
        reduce(Signature.ALL_REDUCE, 0, values, 0, values == null ? 0 : Array.getLength(values), reduction);
    }

    public void reduce(int call, int root, @Nullable Elements values, Reducer<?> reducer) {
        if (values == null) {
            reduce(call, root, null, 0, 0, reducer);
        } else {
            reduce(call, root, values.array(), values.offset(), values.count(), reducer);
        }
    }

    @SuppressWarnings("unchecked") // the first call of the reducer checks its type
    private void reduce(int call, int root, @Nullable Object array, int offset, int count, Reducer<?> given) {
        Reducer<Object> reducer = (Reducer<Object>) given;
        int width;
        Operands lent;
        try {
            endpoint.checkRank("root", root);
            Objects.requireNonNull(array, "values");
            width = checkWidth(Objects.requireNonNull(reducer, "reduction").width(), count);
            lent = operandsFor(array, count);
            checkTakes(reducer, lent);
        } catch (RuntimeException | Error e) {
            steps.refuse(e);
            throw e;
        }
        int shift = lent.type.shift;
        long signature = Signature.of(call, root, lent.type, reducer, width, count);
        int most = atMost(steps.maxBytes, count, shift, width);
        steps.begin();
        try {
            int done = 0;
            do {
                int now = Math.min(most, count - done);
                steps.expect(now << shift);
                if (call == Signature.ALL_REDUCE && (now << shift) * size > MAX_BYTES_READ_BY_ALL) {
                    combineShares(signature, array, offset + done, now, width, lent, reducer);
                } else {
                    steps.write(0, array, (long) (offset + done) << shift, now << shift);
                    steps.meet(signature);
                    if (call != Signature.REDUCE || self == root) {
                        int ranks = call == Signature.SCAN ? self + 1 : size;
                        combine(ranks, 0, array, offset + done, now, width, lent, reducer);
                    }
                }
                done += now;
            } while (done < count);
        } catch (RuntimeException | Error e) {
            steps.fail(e);
            throw e;
        }
        steps.end();
    }

    /** Two steps: each rank combines one share of the elements, and then fetches the others' results. */
    private void combineShares(
            long signature, Object array, int offset, int count, int width, Operands lent, Reducer<Object> reducer) {
        int shift = lent.type.shift;
        int from = shareStart(self, count, width);
        int to = shareStart(self + 1, count, width);
        steps.write(0, array, (long) offset << shift, from << shift);
        steps.write(to << shift, array, (long) (offset + to) << shift, (count - to) << shift);
        steps.meet(signature);
        combine(size, from << shift, array, offset + from, to - from, width, lent, reducer);
        steps.write(from << shift, array, (long) (offset + from) << shift, (to - from) << shift);
        steps.meet(signature);
        for (int rank = 0; rank < size; rank++) {
            if (rank != self) {
                int start = shareStart(rank, count, width);
                int length = shareStart(rank + 1, count, width) - start;
                steps.read(rank, start << shift, array, (long) (offset + start) << shift, length << shift);
            }
        }
    }

    private int shareStart(int rank, int count, int width) {
        return count / width * rank / size * width;
    }

    /** Combines what the first so many ranks wrote at one place, and replaces this rank's own elements with it. */
    private void combine(
            int ranks, int at, Object array, int offset, int count, int width, Operands lent, Reducer<Object> reducer) {
        int shift = lent.type.shift;
        int most = atMost(OPERAND_BYTES, count, shift, width);
        for (int done = 0; done < count; done += most) {
            combinePart(ranks, at + (done << shift), array, offset + done, Math.min(most, count - done), lent, reducer);
        }
    }

    /** How many of so many elements fit these bytes, in whole values. */
    private static int atMost(int bytes, int count, int shift, int width) {
        return count <= bytes >> shift ? count : (bytes >> shift) / width * width;
    }

    private void combinePart(
            int ranks, int at, Object array, int offset, int count, Operands lent, Reducer<Object> reducer) {
        for (int rank = 0; rank < ranks; rank++) {
            Object operand = rank == 0 ? lent.result : lent.next;
            if (rank == self) {
                System.arraycopy(array, offset, operand, 0, count);
            } else {
                steps.read(rank, at, operand, 0, count << lent.type.shift);
            }
            if (rank > 0) {
                reducer.combine(lent.result, lent.next, count);
            }
        }
        System.arraycopy(lent.result, 0, array, offset, count);
    }

    private static void checkTakes(Reducer<Object> reducer, Operands lent) {
        try {
            reducer.combine(lent.result, lent.next, 0);
        } catch (ClassCastException e) {
            ClassCastException inWords = new ClassCastException(
                    "this reducer cannot combine " + lent.type + "s; give a Reducer<" + lent.type + "[]>");
            inWords.initCause(e);
            throw inWords;
        }
    }

    private static int checkWidth(int width, int count) {
        if (width < 1 || width > Reducer.MAX_WIDTH) {
            throw new IllegalArgumentException(
                    "a reducer's width must be from 1 to " + Reducer.MAX_WIDTH + ", not " + width);
        }
        if (width > 1 && count % width != 0) {
            throw new IllegalArgumentException("this reduction takes " + width
                    + " elements for each value, so the count must be a multiple of that, not " + count);
        }
        return width;
    }

    @SuppressWarnings("EnumOrdinal") // an index into this object's own table
    private Operands operandsFor(Object array, int count) {
        ElementType type = ElementType.of(array);
        int most = OPERAND_BYTES >> type.shift;
        Operands known = operands[type.ordinal()];
        if (known == null || known.capacity < Math.min(count, most)) {
            known = new Operands(type, array.getClass().getComponentType(), (int) Math.min(2L * count, most));
            operands[type.ordinal()] = known;
        }
        return known;
    }

    private static final class Operands {
        final ElementType type;
        final int capacity;
        final Object result;
        final Object next;

        Operands(ElementType type, Class<?> element, int capacity) {
            this.type = type;
            this.capacity = capacity;
            this.result = Array.newInstance(element, capacity);
            this.next = Array.newInstance(element, capacity);
        }
    }
}
