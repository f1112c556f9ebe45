package io.pigeonhole.group;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Elements;
import io.pigeonhole.internal.files.MappedFile;
import io.pigeonhole.layout.CollectiveMemory;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * One process is rank 2 of a group for each collective. It is stopped inside all of them, and killed once the other
 * ranks have gone as far as they can and sleep. With {@code -Dthorough}, the time that they take to fail is checked too.
 */
class KilledInCollectiveTest {
    private static final int SIZE = 3;
    private static final int VICTIM = 2;
    private static final int STAGING = CollectiveMemory.stagingBytes(SIZE);
    private static final int BLOCK = STAGING / 3; // several steps
    private static final int[] COUNTS = {BLOCK, BLOCK, BLOCK};
    private static final List<Consumer<Group>> CALLS = List.of(
            Group::barrier,
            group -> group.allReduce(1, Reduction.SUM),
            group -> group.broadcast(VICTIM, blocks(1)),
            group -> group.gather(0, blocks(1), blocks(SIZE)),
            group -> group.gather(0, blocks(1), blocks(SIZE), COUNTS),
            group -> group.scatter(0, blocks(SIZE), blocks(1)),
            group -> group.scatter(VICTIM, blocks(SIZE), COUNTS, blocks(1)),
            group -> group.allGather(blocks(1), blocks(SIZE)),
            group -> group.allGather(blocks(1), blocks(SIZE), COUNTS),
            group -> group.allToAll(blocks(SIZE), blocks(SIZE)),
            group -> group.allToAll(blocks(SIZE), COUNTS, blocks(SIZE), COUNTS),
            group -> group.allReduce(blocks(1), Reduction.SUM),
            group -> group.reduce(0, blocks(1), Reduction.SUM),
            group -> group.scan(blocks(1), Reduction.SUM),
            group -> group.freeWindows(group.allocateWindows(8)));

    @TempDir
    Path temp;

    private final CountDownLatch joined = new CountDownLatch(CALLS.size() * (SIZE - 1));
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final CountDownLatch failed = new CountDownLatch(CALLS.size() * (SIZE - 1));

    public static void main(String[] args) {
        for (int i = 0; i < CALLS.size(); i++) {
            Group group = Group.join(Path.of(args[0], "group-" + i), VICTIM, SIZE);
            Consumer<Group> call = CALLS.get(i);
            new Thread(() -> repeat(call, group)).start();
        }
    }

    @Test
    void theOthersFailAndNameIt() throws IOException, InterruptedException {
        List<String> command = Child.javaCommand(List.of("-XX:TieredStopAtLevel=1"), getClass(), temp);
        try (Child victim = Child.start(new ProcessBuilder(command))) {
            List<Future<Group>> survivors = new ArrayList<>();
            List<CollectiveMemory> memories = new ArrayList<>();
            for (int i = 0; i < CALLS.size(); i++) {
                Path directory = temp.resolve("group-" + i);
                survivors.add(survive(CALLS.get(i), directory, 0));
                survivors.add(survive(CALLS.get(i), directory, 1));
                long left = (CALLS.size() - 1L - i) * (SIZE - 1);
                Await.until("the ranks have joined", () -> joined.getCount() == left);
                memories.add(memoryIn(directory));
            }
            awaitSleepers(memories, 0b100);
            victim.signal("STOP");
            stopped.countDown();
            awaitSleepers(memories, 0b011);

            victim.kill();
            long late = waitingAfterASecond();
            survivors.forEach(Ranks::result);
            assertTrue(!Boolean.getBoolean("thorough") || late == 0, late + " ranks took more than a second");
        } finally {
            stopped.countDown();
        }
    }

    /** The second is counted in short waits, so that a pause of the JVM or of the machine uses up only one of them. */
    private long waitingAfterASecond() throws InterruptedException {
        int waits = 100;
        while (waits > 0 && !failed.await(10, TimeUnit.MILLISECONDS)) {
            waits--;
        }
        return failed.getCount();
    }

    /** Once the rank has failed, it shows that it can still talk to the other survivor. */
    private Future<Group> survive(Consumer<Group> call, Path directory, int rank) {
        return Ranks.inBackground(() -> {
            try (Group group = Group.join(directory, rank, SIZE)) {
                joined.countDown();
                assertDoesNotThrow(() -> stopped.await());
                RankLostException loss = assertThrows(RankLostException.class, () -> repeat(call, group));
                failed.countDown();
                assertEquals(VICTIM, loss.rank());
                group.send(1 - rank, 0, new byte[1], 0, 1);
                assertEquals(1, group.receive(1 - rank, 0, new byte[1], 0, 1));
                return group;
            }
        });
    }

    private static void awaitSleepers(List<CollectiveMemory> memories, long ranks) {
        memories.forEach(memory -> Await.until("the ranks sleep", () -> (memory.sleepers(0) & ranks) == ranks));
    }

    private static CollectiveMemory memoryIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            Path file = files.filter(path -> path.toString().endsWith(".collectives"))
                    .findAny()
                    .orElseThrow();
            return new CollectiveMemory(
                    MappedFile.at(file).map(0, CollectiveMemory.bytes(SIZE, STAGING)), SIZE, STAGING);
        }
    }

    private static void repeat(Consumer<Group> call, Group group) {
        while (true) {
            call.accept(group);
        }
    }

    private static Elements blocks(int count) {
        return Elements.of(new long[count * BLOCK]);
    }
}
