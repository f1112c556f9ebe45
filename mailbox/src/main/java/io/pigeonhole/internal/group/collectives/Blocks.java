package io.pigeonhole.internal.group.collectives;

import io.pigeonhole.Elements;
import io.pigeonhole.internal.group.transport.Bytes;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One side of a movement: for each rank, the block of the caller's array that goes to it, or that comes from it. */
final class Blocks {
    final int[] offsets;
    final int[] counts;
    Object array = Bytes.NONE;

    private final String name;
    private int start;
    private int end;

    Blocks(String name, int ranks) {
        this.name = name;
        this.offsets = new int[ranks];
        this.counts = new int[ranks];
    }

    /** No rank has a block. */
    void none() {
        all(Bytes.NONE, 0, 0);
    }

    /** Every rank has the same block. */
    void all(Elements elements) {
        all(elements.array(), elements.offset(), elements.count());
    }

    /** Only one rank has a block. */
    void only(int rank, Elements elements) {
        all(elements);
        Arrays.fill(counts, 0);
        counts[rank] = elements.count();
    }

    /** Each rank has a block of its own: of its count if the counts vary, and otherwise of the one count. */
    void divide(@Nullable Elements elements, boolean varies, int @Nullable [] wanted, int count) {
        Objects.requireNonNull(elements, name);
        if (varies) {
            varying(elements, Objects.requireNonNull(wanted, "counts"));
        } else {
            even(elements, count);
        }
    }

    /** The blocks have one size, and fill the elements in rank order. */
    private void even(Elements elements, int count) {
        if (elements.count() != (long) count * counts.length) {
            throw new IllegalArgumentException(name + " has " + elements.count() + " elements, and must have "
                    + (long) count * counts.length + ": " + count + " for each of " + counts.length + " ranks");
        }
        all(elements);
        for (int rank = 0; rank < counts.length; rank++) {
            offsets[rank] = start + rank * count;
            counts[rank] = count;
        }
    }

    /** The blocks have these sizes, and follow each other in rank order from the start of the elements. */
    private void varying(Elements elements, int[] wanted) {
        if (wanted.length != counts.length) {
            throw new IllegalArgumentException(
                    name + " needs a count for each of " + counts.length + " ranks, not " + wanted.length + " counts");
        }
        all(elements);
        long total = 0;
        for (int rank = 0; rank < counts.length; rank++) {
            offsets[rank] = start + (int) total;
            counts[rank] = wanted[rank];
            total += counts[rank];
            if (counts[rank] < 0) {
                throw new IllegalArgumentException(
                        "the count for rank " + rank + " in " + name + " must be 0 or more, not " + counts[rank]);
            }
        }
        if (total > elements.count()) {
            throw new IllegalArgumentException(
                    name + " has " + elements.count() + " elements, but its counts add up to " + total);
        }
        end = start + (int) total;
    }

    boolean overlaps(Blocks other) {
        return array == other.array && Math.max(start, other.start) < Math.min(end, other.end);
    }

    private void all(Object array, int offset, int count) {
        this.array = array;
        this.start = offset;
        this.end = offset + count;
        for (int rank = 0; rank < counts.length; rank++) {
            offsets[rank] = offset;
            counts[rank] = count;
        }
    }
}
