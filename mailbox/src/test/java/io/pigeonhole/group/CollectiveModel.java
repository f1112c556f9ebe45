package io.pigeonhole.group;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.pigeonhole.Elements;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * One seeded collective call, and what a single process says that it must do. Every rank makes up the same case. Arrays
 * have a margin at each end, and are compared whole, so that a stray write shows.
 */
final class CollectiveModel {
    enum Call {
        BROADCAST,
        GATHER,
        GATHER_VARYING,
        SCATTER,
        SCATTER_VARYING,
        ALL_GATHER,
        ALL_GATHER_VARYING,
        ALL_TO_ALL,
        ALL_TO_ALL_VARYING,
        ALL_REDUCE,
        REDUCE,
        SCAN
    }

    private static final List<Class<?>> TYPES = List.of(byte.class, int.class, long.class, float.class, double.class);
    private static final int MARGIN = 3;

    private final Call call;
    private final int size;
    private final long seed;
    private final SplittableRandom random;
    private final Class<?> type;
    private final int root;
    private final int most;

    /** The scale, from 0 to 3, puts the counts around one word, a few lines, a few pages or several steps. */
    CollectiveModel(Call call, int size, int stepBytes, int scale, long seed) {
        this.call = call;
        this.size = size;
        this.seed = seed;
        this.random = new SplittableRandom(seed);
        this.type = TYPES.get(random.nextInt(TYPES.size()));
        this.root = random.nextInt(size);
        int step = stepBytes / view(Array.newInstance(type, 2 * MARGIN)).elementBytes();
        boolean shared = call.name().startsWith("SCATTER") || call.name().startsWith("ALL_TO_ALL");
        int large = step / (shared ? Math.max(1, size - 1) : 1);
        this.most = switch (scale) {
            case 0 -> random.nextInt(3);
            case 1 -> random.nextInt(40);
            case 2 -> random.nextInt(large / 4);
            default -> random.nextBoolean() ? large + random.nextInt(-1, 2) : random.nextInt(large, 3 * large);
        };
    }

    void check(Group group) {
        switch (call) {
            case BROADCAST -> checkBroadcast(group);
            case ALL_REDUCE, REDUCE, SCAN -> checkReduction(group);
            default -> checkBlocks(group);
        }
    }

    private void checkBroadcast(Group group) {
        Object data = input(group.rank(), most);
        Object expected = input(group.rank(), most);
        System.arraycopy(input(root, most), MARGIN, expected, MARGIN, most);
        group.broadcast(root, view(data));
        assertSame(expected, data);
    }

    private void checkBlocks(Group group) {
        int self = group.rank();
        int[][] counts = counts();
        boolean oneBlock = call.name().contains("GATHER");
        int[] sendCounts = counts[self];
        int[] receiveCounts = Arrays.stream(counts).mapToInt(row -> row[self]).toArray();
        Object expected = input(-1, sum(receiveCounts, size));
        for (int from = 0; from < size; from++) {
            Object sent = input(from, oneBlock ? counts[from][root] : sum(counts[from], size));
            int start = MARGIN + (oneBlock ? 0 : sum(counts[from], self));
            System.arraycopy(sent, start, expected, MARGIN + sum(receiveCounts, from), receiveCounts[from]);
        }
        int sendCount = oneBlock ? sendCounts[root] : sum(sendCounts, size);
        Elements send = view(input(self, sendCount));
        Elements receive = view(input(-1, sum(receiveCounts, size)));
        boolean isRoot = self == root;
        switch (call) {
            case GATHER -> group.gather(root, send, isRoot ? receive : null);
            case GATHER_VARYING -> group.gather(root, send, isRoot ? receive : null, isRoot ? receiveCounts : null);
            case SCATTER -> group.scatter(root, isRoot ? send : null, receive);
            case SCATTER_VARYING -> group.scatter(root, isRoot ? send : null, isRoot ? sendCounts : null, receive);
            case ALL_GATHER -> group.allGather(send, receive);
            case ALL_GATHER_VARYING -> group.allGather(send, receive, receiveCounts);
            case ALL_TO_ALL -> group.allToAll(send, receive);
            default -> group.allToAll(send, sendCounts, receive, receiveCounts);
        }
        assertSame(expected, receive.array());
        assertSame(input(self, sendCount), send.array());
        if (call == Call.ALL_TO_ALL) {
            group.allToAll(receive, receive); // in place, which sends every block home
            System.arraycopy(send.array(), MARGIN, expected, MARGIN, sendCount);
            assertSame(expected, receive.array());
        }
    }

    /** By sender and then by receiver. */
    private int[][] counts() {
        int[][] counts = new int[size][size];
        for (int from = 0; from < size; from++) {
            int own = nextCount();
            for (int to = 0; to < size; to++) {
                counts[from][to] = switch (call) {
                    case GATHER, GATHER_VARYING -> to == root ? own : 0;
                    case SCATTER, SCATTER_VARYING -> from == root ? nextCount() : 0;
                    case ALL_GATHER, ALL_GATHER_VARYING -> own;
                    default -> nextCount();
                };
            }
        }
        return counts;
    }

    private int nextCount() {
        if (!call.name().endsWith("VARYING")) {
            return most;
        }
        return random.nextInt(4) == 0 ? 0 : random.nextInt(most + 1);
    }

    private void checkReduction(Group group) {
        boolean real = type == float.class || type == double.class;
        List<Reduction> usual = Arrays.stream(Reduction.values())
                .filter(each -> !real || !List.of("AND", "OR", "XOR").contains(each.name()))
                .toList();
        Reducer<Object> reducer = random.nextInt(5) == 0 ? new Shuffle() : usual.get(random.nextInt(usual.size()));
        int count = most / reducer.width() * reducer.width();
        int self = group.rank();
        Object expected = input(self, count);
        if (call != Call.REDUCE || self == root) {
            System.arraycopy(input(0, count), MARGIN, expected, MARGIN, count);
            for (int rank = 1; rank < (call == Call.SCAN ? self + 1 : size); rank++) {
                Object next = input(rank, count);
                for (int i = MARGIN; i < MARGIN + count; i += reducer.width()) {
                    combine(reducer, expected, next, i);
                }
            }
        }
        Elements values = view(input(self, count));
        switch (call) {
            case ALL_REDUCE -> group.allReduce(values, reducer);
            case REDUCE -> group.reduce(root, values, reducer);
            default -> group.scan(values, reducer);
        }
        assertSame(expected, values.array());
    }

    /** A float's sum or product in double precision, rounded, is exactly that in single precision. */
    private static void combine(Reducer<Object> reducer, Object result, Object next, int i) {
        if (!(reducer instanceof Reduction reduction)) {
            Shuffle.shuffle(result, next, i);
        } else if (reduction.width() == 2) {
            int order =
                    Double.compare(get(next, i).doubleValue(), get(result, i).doubleValue());
            boolean earlier =
                    get(next, i + 1).doubleValue() < get(result, i + 1).doubleValue();
            if (order == 0 ? earlier : (order < 0) == (reduction == Reduction.MIN_LOCATION)) {
                System.arraycopy(next, i, result, i, 2);
            }
        } else if (result instanceof float[] || result instanceof double[]) {
            set(
                    result,
                    i,
                    real(reduction, get(result, i).doubleValue(), get(next, i).doubleValue()));
        } else {
            set(
                    result,
                    i,
                    integer(reduction, get(result, i).longValue(), get(next, i).longValue()));
        }
    }

    private static double real(Reduction reduction, double a, double b) {
        return switch (reduction) {
            case SUM -> a + b;
            case PRODUCT -> a * b;
            case MIN -> a < b ? a : b;
            default -> a > b ? a : b;
        };
    }

    private static long integer(Reduction reduction, long a, long b) {
        return switch (reduction) {
            case SUM -> a + b;
            case PRODUCT -> a * b;
            case MIN -> a < b ? a : b;
            case MAX -> a > b ? a : b;
            case AND -> a & b;
            case OR -> a | b;
            default -> a ^ b;
        };
    }

    /** Half of the values are small, so that some tie. The others differ in size, so that the order of a sum matters. */
    private Object input(int rank, int count) {
        SplittableRandom values = new SplittableRandom(seed + 1000 + rank);
        Object array = Array.newInstance(type, count + 2 * MARGIN);
        for (int i = 0; i < count + 2 * MARGIN; i++) {
            if (values.nextBoolean()) {
                set(array, i, values.nextInt(1, 4));
            } else if (type == float.class || type == double.class) {
                set(array, i, Math.scalb(values.nextDouble() - 0.5, values.nextInt(6)));
            } else {
                set(array, i, values.nextLong());
            }
        }
        return array;
    }

    private static Number get(Object array, int i) {
        return (Number) Array.get(array, i);
    }

    private static void set(Object array, int i, Number value) {
        if (array instanceof byte[] bytes) {
            bytes[i] = value.byteValue();
        } else if (array instanceof int[] ints) {
            ints[i] = value.intValue();
        } else if (array instanceof long[] longs) {
            longs[i] = value.longValue();
        } else if (array instanceof float[] floats) {
            floats[i] = value.floatValue();
        } else {
            ((double[]) array)[i] = value.doubleValue();
        }
    }

    private static Elements view(Object array) {
        int count = Array.getLength(array) - 2 * MARGIN;
        if (array instanceof byte[] bytes) {
            return Elements.of(bytes, MARGIN, count);
        } else if (array instanceof int[] ints) {
            return Elements.of(ints, MARGIN, count);
        } else if (array instanceof long[] longs) {
            return Elements.of(longs, MARGIN, count);
        } else if (array instanceof float[] floats) {
            return Elements.of(floats, MARGIN, count);
        }
        return Elements.of((double[]) array, MARGIN, count);
    }

    private static int sum(int[] counts, int before) {
        return IntStream.of(counts).limit(before).sum();
    }

    private void assertSame(Object expected, Object actual) {
        assertArrayEquals(
                new Object[] {expected},
                new Object[] {actual},
                () -> call + " of " + type + "[" + most + "] on " + size + " ranks, seed " + seed);
    }

    /** Neither commutative nor associative, and wrong if its three elements are parted. */
    private static final class Shuffle implements Reducer<Object> {
        static void shuffle(Object result, Object next, int i) {
            Number first = get(result, i);
            set(result, i, get(result, i + 1));
            set(
                    result,
                    i + 1,
                    get(result, i + 2).longValue() * 31 - get(next, i).longValue());
            set(result, i + 2, first.longValue() ^ get(next, i + 2).longValue());
        }

        @Override
        public void combine(Object result, Object next, int count) {
            for (int i = 0; i < count; i += width()) {
                shuffle(result, next, i);
            }
        }

        @Override
        public int width() {
            return 3;
        }
    }
}
