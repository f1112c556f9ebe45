package io.pigeonhole.internal.group.progress;

import io.pigeonhole.group.Reducer;
import io.pigeonhole.group.Reduction;
import io.pigeonhole.layout.ElementType;

/**
 * A collective call and its arguments in 62 bits, which the ranks compare:
 * {@code count:31 width:10 reduction:4 type:3 root:7 call:7}. The width is stored less one.
 */
public final class Signature {
    public static final int BARRIER = 0;
    public static final int BROADCAST = 1;
    public static final int ALL_REDUCE = 2;
    public static final int REDUCE = 3;
    public static final int SCAN = 4;
    public static final int ALLOCATE_WINDOWS = 5;
    public static final int FREE_WINDOWS = 6;

    /** Stands in for a call that a rank cannot begin. It matches no call, so the other ranks throw too. */
    public static final int REFUSED = 7;

    public static final int GATHER = 8;
    public static final int SCATTER = 9;
    public static final int ALL_GATHER = 10;
    public static final int ALL_TO_ALL = 11;

    public static final int SPLIT = 12;

    /** Added to a call from {@link #GATHER} to {@link #ALL_TO_ALL}, if its counts vary. */
    private static final int VARYING = 16;

    private static final int OWN_REDUCER = 15;

    private static final int ROOT = 7;
    private static final int TYPE = ROOT + 7;
    private static final int REDUCTION = TYPE + 3;
    private static final int WIDTH = REDUCTION + 4;
    private static final int COUNT = WIDTH + 10;

    private Signature() {}

    public static int varying(int call) {
        return call | VARYING;
    }

    public static boolean varies(int call) {
        return (call & VARYING) != 0;
    }

    /** The same call with even counts. */
    public static int even(int call) {
        return call & ~VARYING;
    }

    public static long of(int call, int count) {
        return (long) count << COUNT | call;
    }

    @SuppressWarnings("EnumOrdinal") // the format page lists the numbers, and ranks are of one release
    public static long of(int call, int root, ElementType type, int count) {
        return of(call, count) | (long) root << ROOT | (long) type.ordinal() << TYPE;
    }

    @SuppressWarnings("EnumOrdinal")
    public static long of(int call, int root, ElementType type, Reducer<?> reducer, int width, int count) {
        long reduction = reducer instanceof Reduction usual ? usual.ordinal() : OWN_REDUCER;
        return of(call, root, type, count) | reduction << REDUCTION | (long) (width - 1) << WIDTH;
    }

    public static String describe(long signature) {
        int call = field(signature, 0, ROOT);
        int root = field(signature, ROOT, TYPE);
        long count = signature >>> COUNT;
        String type = name(ElementType.values(), field(signature, TYPE, REDUCTION), "?");
        String elements = " of " + type + "[" + (varies(call) ? "varying" : count) + "]";
        String own = "with its own reducer of width " + (field(signature, WIDTH, COUNT) + 1);
        String reduction = name(Reduction.values(), field(signature, REDUCTION, WIDTH), own) + elements;
        return switch (even(call)) {
            case BARRIER -> "barrier";
            case BROADCAST -> "broadcast" + elements + " from rank " + root;
            case ALL_REDUCE -> "allReduce " + reduction;
            case REDUCE -> "reduce " + reduction + " to rank " + root;
            case SCAN -> "scan " + reduction;
            case ALLOCATE_WINDOWS -> "allocateWindows";
            case FREE_WINDOWS -> "freeWindows of allocation " + count;
            case GATHER -> "gather" + elements + " to rank " + root;
            case SCATTER -> "scatter" + elements + " from rank " + root;
            case ALL_GATHER -> "allGather" + elements;
            case ALL_TO_ALL -> "allToAll" + elements;
            case SPLIT -> "split";
            default -> "an unknown collective";
        };
    }

    private static int field(long signature, int from, int to) {
        return (int) (signature >>> from) & ((1 << (to - from)) - 1);
    }

    private static String name(Object[] known, int index, String otherwise) {
        return index < known.length ? known[index].toString() : otherwise;
    }
}
