package io.pigeonhole.group;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.testing.Child;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Rank 0 is this JVM, and the others are real processes. */
class ProcessesTest {
    private static final byte[] NOTHING = {};

    @TempDir
    Path temp;

    private final List<Child> children = new ArrayList<>();

    @AfterEach
    void killChildren() {
        children.forEach(Child::close);
    }

    @Test
    void aSynchronousSendWaitsForItsReceiveWhileADeliveredOneCompletes() {
        try (Group group = joinWith("late-receiver")) {
            byte[] data = new byte[1 << 20];
            Request shortOne = group.request().startSend(1, 1, data, 0, 32, SendMode.SYNCHRONOUS);
            Request longOne = group.request().startSend(1, 1, data, 0, data.length, SendMode.SYNCHRONOUS);
            group.send(1, 1, data, 0, 33, SendMode.DELIVERED);
            group.send(1, 1, data, 0, data.length - 1, SendMode.DELIVERED);

            // The receiver has taken in what was sent after them, and has acknowledged it.
            assertFalse(shortOne.test());
            assertFalse(longOne.test());

            group.send(1, 9, NOTHING, 0, 0);
            assertEquals(32, shortOne.await().length());
            assertEquals(data.length, longOne.await().length());
            assertEquals(
                    List.of("received 32", "received 1048576", "received 33", "received 1048575"),
                    children.get(0).awaitSuccess());
        }
    }

    @Test
    void twoRanksThatEachStartSending64MiBAndThenReceiveBothFinish() {
        try (Group group = joinWith("swap")) {
            Rank.swap(group);
        }
        children.get(0).awaitSuccess();
        assertFalse(Files.exists(directory()));
    }

    @Test
    void eightRanksFindPutsAndSendsInPlaceAfterEachBarrier() {
        try (Group group = joinWith(Collections.nCopies(7, "barriers").toArray(String[]::new))) {
            Rank.barriers(group);
        }
        children.forEach(Child::awaitSuccess);
        assertFalse(Files.exists(directory()));
    }

    @Test
    void aDeadRankFailsWhatDependsOnItButItsLastMessageArrives() {
        try (Group group = joinWith("idle", "last-words")) {
            byte[] buffer = new byte[1 << 20];
            Request fromTheLiving = group.request().startReceive(1, 5, buffer, 0, 1);
            List<Request> doomed = List.of(
                    group.request().startReceive(2, 5, buffer, 0, 1),
                    group.request().startReceive(Group.ANY_SOURCE, 5, buffer, 0, 1),
                    group.request().startSend(2, 5, buffer, 0, 1, SendMode.SYNCHRONOUS),
                    group.request().startSend(2, 5, buffer, 0, buffer.length, SendMode.BUFFERED));
            group.arrive();
            children.get(1).awaitLine("idle");
            children.get(1).kill();

            assertNamesRank2(group::awaitBarrier);
            doomed.forEach(request -> assertNamesRank2(request::await));
            assertEquals(1, group.receive(2, 1, buffer, 0, 1));
            assertEquals(42, buffer[0]);
            assertNamesRank2(() -> group.receive(2, 1, buffer, 0, 1));
            assertNamesRank2(() -> group.send(2, 1, buffer, 0, 1));
            assertNamesRank2(() -> group.allReduce(1, Reduction.SUM));
            assertFalse(fromTheLiving.test());
            assertEquals(1024, group.sendTokens());
        }
    }

    @Test
    void aStoppedRankIsNotTakenForDead() {
        try (Group group = joinWith("idle")) {
            Request receive = group.request().startReceive(1, 0, NOTHING, 0, 0);
            children.get(0).signal("STOP");
            assertThrows(MailboxTimeoutException.class, () -> receive.await(Duration.ofMillis(400)));
        }
    }

    @Test
    void nothingLeftByAKilledRunReachesTheNext() {
        Child sender = Rank.start("last-words", directory(), 1, 2);
        Child receiver = Rank.start("idle", directory(), 0, 2);
        children.addAll(List.of(sender, receiver));
        sender.awaitLine("idle");
        children.forEach(Child::kill);

        try (Ranks ranks = new Ranks(directory(), 2)) {
            ranks.each(Group::barrier);
            assertFalse(ranks.get(0)
                    .request()
                    .startReceive(1, Group.ANY_TAG, new byte[1], 0, 1)
                    .test());
        }
        assertFalse(Files.exists(directory()));
    }

    private static void assertNamesRank2(Executable call) {
        RankLostException loss = assertThrows(RankLostException.class, call);
        assertEquals(2, loss.rank());
        assertTrue(loss.getMessage().startsWith("rank 2 has died"), loss.getMessage());
    }

    private Group joinWith(String... parts) {
        for (int i = 0; i < parts.length; i++) {
            children.add(Rank.start(parts[i], directory(), i + 1, parts.length + 1));
        }
        return Group.join(directory(), 0, parts.length + 1);
    }

    private Path directory() {
        return temp.resolve("group");
    }
}
