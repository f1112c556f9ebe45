package io.pigeonhole.group;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Elements;
import io.pigeonhole.MailboxException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Some ranks pass a bad argument to a collective, catch the error and go on. */
class BadArgumentsTest {
    private static final Class<IllegalArgumentException> ILLEGAL = IllegalArgumentException.class;
    private static final Class<NullPointerException> NULL = NullPointerException.class;
    private static final Class<IndexOutOfBoundsException> RANGE = IndexOutOfBoundsException.class;

    @TempDir
    Path temp;

    record Mistake(String name, Class<? extends RuntimeException> error, BiConsumer<Group, Boolean> call) {
        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Mistake> mistakes() {
        ByteBuffer readOnly = ByteBuffer.allocate(8).asReadOnlyBuffer();
        int[] array = new int[3];
        int[] huge = {Integer.MAX_VALUE, Integer.MAX_VALUE, 2};
        Reducer<int[]> ofInts = (result, next, count) -> {};
        return Stream.of(
                new Mistake("root", ILLEGAL, (g, bad) -> g.broadcast(bad ? 3 : 0, new byte[8], 0, 8)),
                new Mistake("null array", NULL, (g, bad) -> g.broadcast(1, bad ? null : new byte[8], 0, 8)),
                new Mistake("short array", RANGE, (g, bad) -> g.broadcast(0, new byte[bad ? 7 : 8], 0, 8)),
                new Mistake("negative length", RANGE, (g, bad) -> g.broadcast(0, new byte[8], 0, bad ? -1 : 8)),
                new Mistake("huge length", ILLEGAL, (g, bad) -> g.broadcast(0, new byte[8], 0, bad ? 3 << 29 : 8)),
                new Mistake(
                        "read-only",
                        ILLEGAL,
                        (g, bad) -> g.broadcast(0, bad ? readOnly : ByteBuffer.allocate(8), 0, 8)),
                new Mistake("long", NULL, (g, bad) -> g.allReduce(1L, bad ? null : Reduction.SUM)),
                new Mistake("double", NULL, (g, bad) -> g.allReduce(1.0, bad ? null : Reduction.SUM)),
                new Mistake("longs", NULL, (g, bad) -> g.allReduce(new long[2], bad ? null : Reduction.SUM)),
                new Mistake("null longs", NULL, (g, bad) -> g.allReduce(bad ? null : new long[2], Reduction.MIN)),
                new Mistake("null doubles", NULL, (g, bad) -> g.allReduce(bad ? null : new double[2], Reduction.MAX)),
                new Mistake("null elements", NULL, (g, bad) -> g.broadcast(0, bad ? null : ints(1))),
                new Mistake("gather's root", ILLEGAL, (g, bad) -> g.gather(bad ? -1 : 0, ints(1), ints(3))),
                new Mistake("no receive", NULL, (g, bad) -> g.gather(1, ints(1), null)),
                new Mistake("no counts", NULL, (g, bad) -> g.scatter(1, ints(3), null, ints(1))),
                new Mistake("short send", ILLEGAL, (g, bad) -> g.scatter(1, ints(2), ints(1))),
                new Mistake("unequal shares", ILLEGAL, (g, bad) -> g.allToAll(ints(bad ? 4 : 3), ints(3))),
                new Mistake("two types", ILLEGAL, (g, bad) -> g.allGather(ints(1), bad ? floats(3) : ints(3))),
                new Mistake("few counts", ILLEGAL, (g, bad) -> g.allGather(ints(0), ints(0), new int[bad ? 2 : 3])),
                new Mistake("negative count", ILLEGAL, (g, bad) -> g.gather(1, ints(0), ints(3), new int[] {1, -1, 0})),
                new Mistake("huge counts", ILLEGAL, (g, bad) -> g.gather(1, ints(0), ints(3), huge)),
                new Mistake(
                        "overlap",
                        ILLEGAL,
                        (g, bad) -> g.allGather(
                                bad ? Elements.of(array, 0, 1) : ints(1), bad ? Elements.of(array) : ints(3))),
                new Mistake("real bits", ILLEGAL, (g, bad) -> g.scan(bad ? floats(1) : ints(1), Reduction.XOR)),
                new Mistake("half a pair", ILLEGAL, (g, bad) -> g.reduce(0, ints(bad ? 3 : 2), Reduction.MIN_LOCATION)),
                new Mistake(
                        "reducer's type",
                        ClassCastException.class,
                        (g, bad) -> g.allReduce(bad ? floats(1) : ints(1), ofInts)));
    }

    private static Elements ints(int count) {
        return Elements.of(new int[count]);
    }

    private static Elements floats(int count) {
        return Elements.of(new float[count]);
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void everyRankThrowsAndTheGroupGoesOn(Mistake mistake) {
        try (Ranks ranks = new Ranks(temp.resolve("group"), 3)) {
            ranks.each(group -> {
                boolean bad = group.rank() == 1;
                Class<? extends RuntimeException> expected = bad ? mistake.error : MailboxException.class;
                RuntimeException error = assertThrows(expected, () -> mistake.call.accept(group, bad));
                assertUsable(group);
                assertTrue(bad || error.getMessage().startsWith("rank 1 could not begin"), error.getMessage());
            });
        }
    }

    @Test
    void ranksThatAllMakeTheMistakeEachGetTheirOwnError() {
        try (Ranks ranks = new Ranks(temp.resolve("group"), 3)) {
            ranks.each(group -> {
                assertThrows(ILLEGAL, () -> group.broadcast(3, new byte[1], 0, 1));
                assertUsable(group);
            });
        }
    }

    @Test
    void aReducerOfAnotherTypeIsRefusedInWords() {
        Reducer<int[]> ofInts = (result, next, count) -> {};
        try (Group alone = Group.join(temp.resolve("group"), 0, 1)) {
            assertEquals(
                    "this reducer cannot combine floats; give a Reducer<float[]>",
                    assertThrows(ClassCastException.class, () -> alone.allReduce(floats(1), ofInts))
                            .getMessage());
        }
    }

    private static void assertUsable(Group group) {
        for (int round = 0; round < 3; round++) {
            byte[] data = Ranks.bytes(8, group.rank() == 0 ? round : -1);
            group.broadcast(0, data, 0, 8);
            assertArrayEquals(Ranks.bytes(8, round), data);
            assertEquals(3L * round, group.allReduce(round, Reduction.SUM));
        }
    }
}
