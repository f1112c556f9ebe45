package io.pigeonhole.group;

/**
 * Combines the ranks' elements in {@link Group#allReduce(io.pigeonhole.Elements, Reducer) allReduce}, {@link
 * Group#reduce reduce} and {@link Group#scan scan}. {@link Reduction} has the usual ones. This is one's own:
 *
 * <pre>{@code
 * Reducer<double[]> hypotenuse = (result, next, count) -> {
 *     for (int i = 0; i < count; i++) {
 *         result[i] = Math.hypot(result[i], next[i]);
 *     }
 * };
 * }</pre>
 *
 * The order is always {@code ((rank 0, rank 1), rank 2)} and so on, so it need be neither commutative nor associative.
 * Every rank must give one that computes the same, as any rank may combine any part of the elements.
 *
 * @param <A> the type of array that it combines, such as {@code long[]}
 */
@FunctionalInterface
public interface Reducer<A> {
    /** The greatest {@link #width}. */
    int MAX_WIDTH = 1024;

    /**
     * Combines the first {@code count} elements of two arrays, which the group lends for this call alone. It must not
     * use the group.
     *
     * <p>Each collective first calls it with a count of 0, and takes an exception then for a bad argument. A later
     * exception closes this rank's group.
     *
     * @param result holds what the lower ranks' elements came to, and takes the new result
     * @param next holds the next rank's elements
     * @param count how many elements to combine: a multiple of the {@link #width}
     */
    void combine(A result, A next, int count);

    /**
     * {@return how many consecutive elements form one value, from 1 to {@link #MAX_WIDTH}} They are never parted. For
     * complex numbers it would be 2. The default is 1.
     */
    default int width() {
        return 1;
    }
}
