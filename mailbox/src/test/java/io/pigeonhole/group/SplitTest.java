package io.pigeonhole.group;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Elements;
import io.pigeonhole.MailboxException;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import io.pigeonhole.window.Window;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SplitTest {
    /** One byte more than travels whole, so the sender must answer before the receiver has it. */
    static final int LONG = 65_529;

    private static final byte[] NOTHING = {};

    @TempDir
    Path temp;

    @Test
    void aBarrierInOneGroupMovesALongSendInAnother() {
        Path directory = temp.resolve("group");
        try (Child sender = Rank.start("send-across-barrier", directory, 0, 2);
                Child receiver = Rank.start("send-across-barrier", directory, 1, 2)) {
            sender.awaitSuccess();
            receiver.awaitSuccess();
        }
        assertFalse(Files.exists(directory));
    }

    @Test
    void ranksAreOrderedByKeyAndThenByOldRank() {
        int[] colors = {7, 0, 7, -1, 7};
        int[] keys = {5, Integer.MIN_VALUE, -2, 0, 5};
        try (Ranks ranks = new Ranks(temp.resolve("group"), 5)) {
            Group[] parts = split(ranks, 5, rank -> colors[rank], rank -> keys[rank]);
            assertNull(parts[3]);
            assertEquals("0 of 1", place(parts[1]));
            assertEquals("0 of 3, 1 of 3, 2 of 3", place(parts[2]) + ", " + place(parts[0]) + ", " + place(parts[4]));

            parts[2].send(2, 9, NOTHING, 0, 0);
            assertEquals(0, parts[4].probe(Group.ANY_SOURCE, 9).source());
        }
    }

    @Test
    void rowsAndColumnsHaveTheirOwnCollectivesAndWindows() {
        try (Ranks ranks = new Ranks(temp.resolve("group"), 4)) {
            ranks.each(all -> {
                Group row = all.split(all.rank() / 2, 0);
                Group column = all.split(all.rank() % 2, -all.rank());
                Group alone = row.split(row.rank(), 0);
                long[] bits = {1L << all.rank()};
                row.allReduce(bits, Reduction.SUM);
                assertEquals(all.rank() < 2 ? 0b0011 : 0b1100, bits[0]);
                assertEquals(all.rank() % 2 == 0 ? 0b0101 : 0b1010, column.allReduce(1L << all.rank(), Reduction.SUM));
                assertEquals(all.rank(), alone.allReduce(all.rank(), Reduction.SUM));

                byte[] data = Ranks.bytes(300_000, all.rank());
                column.broadcast(0, data, 0, data.length);
                assertArrayEquals(Ranks.bytes(data.length, 2 + all.rank() % 2), data);

                List<Window> ofAll = all.allocateWindows(8);
                List<Window> ofRow = row.allocateWindows(8);
                ofRow.get(1 - row.rank()).putLongRelease(0, all.rank());
                row.barrier();
                assertEquals(all.rank() ^ 1, ofRow.get(row.rank()).getLongAcquire(0));
                row.barrier();
                row.close();
                assertTrue(ofRow.get(0).isClosed());
                assertFalse(ofAll.get(0).isClosed());
                all.barrier();
            });
        }
    }

    @Test
    void noWildcardTakesAnotherGroupsMessage() {
        try (Ranks ranks = new Ranks(temp.resolve("group"), 2)) {
            Group[] twins = split(ranks, 2, rank -> 0, rank -> 0);
            Request inParent = ranks.get(1).request().startReceive(Group.ANY_SOURCE, Group.ANY_TAG, NOTHING, 0, 0);
            Request inTwin = twins[1].request().startReceive(Group.ANY_SOURCE, Group.ANY_TAG, NOTHING, 0, 0);
            twins[0].send(1, 3, NOTHING, 0, 0);

            assertSame(inTwin, ranks.get(1).awaitAnyOf(List.of(inParent, inTwin)));
            assertFalse(inParent.test());
            twins[1].awaitAll();
        }
    }

    @Test
    void closingASplitGroupFailsItsPeersAndLeavesTheRestOpen() {
        try (Ranks ranks = new Ranks(temp.resolve("group"), 2)) {
            Group[] twins = split(ranks, 2, rank -> 0, rank -> -rank);
            Group alice = twins[0];
            Group bob = twins[1];
            byte[] abandoned = new byte[LONG];
            alice.request().startReceive(0, 1, abandoned, 0, LONG);
            alice.send(0, 2, NOTHING, 0, 0);
            alice.close();

            Request send = bob.request().startSend(1, 1, Ranks.bytes(LONG, 1), 0, LONG, SendMode.BUFFERED);
            ranks.settle();
            assertEquals(1, assertThrows(RankLostException.class, send::await).rank());
            assertEquals(0, bob.receive(1, 2, NOTHING, 0, 0));
            assertThrows(RankLostException.class, bob::barrier);
            assertThrows(IllegalStateException.class, alice::poke);
            assertArrayEquals(new byte[LONG], abandoned);

            ranks.each(Group::barrier);
            ranks.get(1).close();
            assertThrows(IllegalStateException.class, bob::poke);
        }
    }

    @Test
    void aGroupThatClosesWithAFullSlotSaysSoLater() {
        try (Ranks ranks = new Ranks(temp.resolve("group"), 2)) {
            Group[] twins = split(ranks, 2, rank -> 0, rank -> 0);
            Request filler = ranks.get(0).request();
            while (filler.startSend(1, 1, NOTHING, 0, 0, SendMode.BUFFERED.highPriority())
                    .isDone()) {}
            twins[0].close();
            Request receive = twins[1].request().startReceive(0, 1, NOTHING, 0, 0);
            ranks.settle();
            assertInstanceOf(RankLostException.class, receive.status().error());
        }
    }

    @Test
    void aDeathFailsOnlyTheGroupsOfTheDeadRank() {
        Path directory = temp.resolve("group");
        try (Child victim = Rank.start("split-and-idle", directory, 1, 2);
                Group all = Group.join(directory, 0, 2)) {
            Group reversed = all.split(0, 0);
            Group alone = all.split(0, 0);
            victim.awaitLine("idle");
            victim.kill();

            RankLostException loss = assertThrows(RankLostException.class, () -> reversed.receive(0, 1, NOTHING, 0, 0));
            assertEquals("rank 0 has died, or ended without closing its group", loss.getMessage());
            assertThrows(RankLostException.class, reversed::barrier);
            assertEquals(5, alone.allReduce(5, Reduction.SUM));
        }
    }

    @Test
    void aWaitInOneGroupRunsTheCallbacksOfAnotherEvenIfOneClosesIt() {
        try (Group all = Group.join(temp.resolve("group"), 0, 1)) {
            Group part = all.split(0, 0);
            all.request((request, status) -> part.close()).startReceive(0, 1, NOTHING, 0, 0);
            all.send(0, 1, NOTHING, 0, 0);
            assertThrows(IllegalStateException.class, () -> part.receive(0, 1, Elements.of(NOTHING)));
            all.barrier();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWaitForChosenRequestsEndsWhenACallbackClosesTheGroupOfOne(boolean forAll) {
        try (Group all = Group.join(temp.resolve("group"), 0, 1)) {
            Group part = all.split(0, 0);
            List<Request> chosen = List.of(part.request().startReceive(0, 1, NOTHING, 0, 0));
            all.request((request, status) -> part.close()).startReceive(0, 1, NOTHING, 0, 0);
            all.send(0, 1, NOTHING, 0, 0);
            Executable wait = forAll
                    ? () -> all.awaitAllOf(chosen, Await.PATIENCE)
                    : () -> all.awaitAnyOf(chosen, Await.PATIENCE);
            assertEquals(
                    part + " is closed",
                    assertThrows(IllegalStateException.class, wait).getMessage());
            all.barrier();
        }
    }

    /** The last rank to close empties the file of a group's collectives, so a rank that has closed must not go on. */
    @Test
    void aBarrierFailsIfACallbackClosesItsGroupAsTheOthersArrive() {
        try (Ranks ranks = new Ranks(temp.resolve("group"), 2)) {
            Group[] twins = split(ranks, 2, rank -> 0, rank -> 0);
            ranks.get(0)
                    .request((request, status) -> {
                        twins[1].arrive();
                        twins[0].close();
                    })
                    .startReceive(1, 1, NOTHING, 0, 0);
            ranks.get(1).send(0, 1, NOTHING, 0, 0);
            assertThrows(IllegalStateException.class, twins[0]::barrier);
            ranks.each(Group::barrier);
        }
    }

    @Test
    void aSplitThatMeetsAnotherCallFailsOnBothRanks() {
        try (Ranks ranks = new Ranks(temp.resolve("group"), 2)) {
            ranks.each(group -> {
                String message = assertThrows(
                                MailboxException.class, group.rank() == 0 ? () -> group.split(0, 0) : group::barrier)
                        .getMessage();
                assertTrue(message.contains("rank 0 called split"), message);
                assertEquals(2, group.split(0, 0).size());
            });
        }
    }

    @Test
    void groupsThatAreClosedLeaveNoFiles() {
        Path directory = temp.resolve("group");
        try (Ranks ranks = new Ranks(directory, 2)) {
            ranks.each(group -> group.split(0, 0).close());
            int files = directory.toFile().list().length;
            ranks.each(group -> {
                for (int i = 0; i < 5; i++) {
                    try (Group part = group.split(0, 0)) {
                        part.allReduce(new long[10_000], Reduction.SUM);
                    }
                }
            });
            assertEquals(files, directory.toFile().list().length);
        }
    }

    private static Group[] split(Ranks ranks, int size, IntUnaryOperator color, IntUnaryOperator key) {
        Group[] parts = new Group[size];
        ranks.each(all -> parts[all.rank()] = all.split(color.applyAsInt(all.rank()), key.applyAsInt(all.rank())));
        return parts;
    }

    private static String place(Group group) {
        return group.rank() + " of " + group.size();
    }
}
