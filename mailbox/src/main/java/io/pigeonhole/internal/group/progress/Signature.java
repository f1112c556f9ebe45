package io.pigeonhole.internal.group.progress;

import io.pigeonhole.group.Reduction;
import java.util.List;
import java.util.Objects;

/** A collective call and its arguments in one word, which the ranks compare: {@code count:32 detail:24 call:8}. */
public final class Signature {
    public static final int BARRIER = 0;
    public static final int BROADCAST = 1;
    public static final int REDUCE_LONG = 2;
    public static final int REDUCE_DOUBLE = 3;
    public static final int REDUCE_LONGS = 4;
    public static final int REDUCE_DOUBLES = 5;
    public static final int ALLOCATE_WINDOWS = 6;
    public static final int FREE_WINDOWS = 7;

    /** Stands in for a call that a rank cannot begin. It matches no call, so the other ranks throw too. */
    public static final int REFUSED = 8;

    private static final List<Reduction> REDUCTIONS = List.of(Reduction.SUM, Reduction.MIN, Reduction.MAX);

    private Signature() {}

    public static long of(int call, int detail, int count) {
        return (long) count << Integer.SIZE | (long) detail << Byte.SIZE | call;
    }

    public static long of(int call, Reduction reduction, int count) {
        return of(call, REDUCTIONS.indexOf(Objects.requireNonNull(reduction, "reduction")), count);
    }

    static String describe(long signature) {
        int count = (int) (signature >>> Integer.SIZE);
        int detail = (int) signature >>> Byte.SIZE;
        String reduce = "allReduce " + (detail < REDUCTIONS.size() ? REDUCTIONS.get(detail) : "?") + " of ";
        return switch ((int) signature & 0xFF) {
            case BARRIER -> "barrier";
            case BROADCAST -> "broadcast of " + count + " bytes from rank " + detail;
            case REDUCE_LONG -> reduce + "a long";
            case REDUCE_DOUBLE -> reduce + "a double";
            case REDUCE_LONGS -> reduce + "long[" + count + "]";
            case REDUCE_DOUBLES -> reduce + "double[" + count + "]";
            case ALLOCATE_WINDOWS -> "allocateWindows";
            case FREE_WINDOWS -> "freeWindows of allocation " + count;
            default -> "an unknown collective";
        };
    }
}
