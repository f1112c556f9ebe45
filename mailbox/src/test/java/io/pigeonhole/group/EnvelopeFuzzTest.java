package io.pigeonhole.group;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.group.membership.Member;
import io.pigeonhole.internal.group.membership.RankResources;
import io.pigeonhole.internal.group.progress.Endpoint;
import io.pigeonhole.internal.group.progress.Startup;
import io.pigeonhole.internal.group.transport.Envelope;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rank 1 writes seeded, nearly right frames straight into the mailboxes of a rank 0 that has work outstanding. */
class EnvelopeFuzzTest {
    private static final int[] WORDS = {
        0, 0, 0, 1, 1, 2, 3, 4, 8, 64, 100, 70_000, -1, -2, 1 << 30, Integer.MAX_VALUE, Integer.MIN_VALUE
    };
    private static final int GUARD = 16;
    private static final int CAPACITY = 100;
    private static final long MAX_ALLOCATION = 4 << 20;
    private static final GroupOptions OPTIONS = GroupOptions.defaults().withUnexpectedBytes(1 << 20);

    @TempDir
    Path temp;

    private int received;
    private int garbled;

    @Test
    void anyFramesGiveAMessageOrAMailboxException() {
        Random seeds = new Random(1);
        for (int run = 0; run < 120; run++) {
            long seed = seeds.nextLong();
            assertDoesNotThrow(() -> fuzz(new Random(seed)), "seed " + seed);
        }
        assertTrue(received > 50 && garbled > 50, received + " received, " + garbled + " garbled");
    }

    @Test
    void anyHelloGivesAMailboxException() {
        Random random = new Random(1);
        for (int run = 0; run < 20; run++) {
            Path directory = temp.resolve("hello-" + run);
            ByteBuffer hello = words(random, run % 4 == 0 ? random.nextInt(8) : 4);
            assertThrows(MailboxException.class, () -> joinAfter(hello, directory));
            assertFalse(Files.exists(directory));
        }
    }

    private static void joinAfter(ByteBuffer hello, Path path) throws IOException {
        try (RankResources resources = new RankResources(path, Member.fresh(0, 2))) {
            resources
                    .hold(Mailbox.open(resources.directory.file(resources.directory.self, "high")))
                    .sender()
                    .trySend(Envelope.HELLO, hello, 0, hello.limit());
            Startup.meet(resources, OPTIONS.withJoinTimeout(Duration.ZERO).limits);
        }
    }

    private void fuzz(Random random) {
        Path directory = temp.resolve("group");
        Future<Endpoint> joining = Ranks.inBackground(() -> Startup.join(directory, 1, 2, OPTIONS.limits));
        try (Group group = Group.join(directory, 0, 2, OPTIONS);
                RankResources wild = Ranks.result(joining).resources) {
            byte[] memory = new byte[GUARD + CAPACITY + GUARD];
            List<Request> receives = new ArrayList<>();
            for (int tag = -1; tag < 3; tag++) {
                receives.add(group.request().startReceive(1, tag, memory, GUARD, CAPACITY));
            }
            group.request().startSend(1, 0, new byte[70_000], 0, 70_000, SendMode.DELIVERED);
            group.request().startSend(1, 0, memory, 0, 1, SendMode.SYNCHRONOUS);

            long before = allocatedBytes();
            for (int frame = 0; frame < 40; frame++) {
                sendFrame(wild, random);
                group.poke();
                Request receive = receives.get(random.nextInt(receives.size()));
                if (receive.isDone()) {
                    MailboxException error = receive.status().error();
                    received += error == null ? 1 : 0;
                    assertTrue(error != null || receive.status().length() <= CAPACITY);
                    receive.startReceive(1, random.nextInt(-1, 3), memory, GUARD, CAPACITY);
                }
            }
            assertTrue(allocatedBytes() - before < MAX_ALLOCATION);
            assertArrayEquals(new byte[GUARD], Arrays.copyOfRange(memory, 0, GUARD));
            assertArrayEquals(new byte[GUARD], Arrays.copyOfRange(memory, GUARD + CAPACITY, memory.length));

            Request last = group.request().startReceive(1, 12345, memory, 0, 0);
            garbled += last.isDone() && last.status().toString().contains("rank 1 sent an envelope") ? 1 : 0;
            group.send(0, 7, memory, 0, 3);
            assertEquals(3, group.receive(0, 7, memory, 0, 3));
        }
    }

    /** Most frames have their kind's shape and small words, or the first would nearly always end the run. */
    private static void sendFrame(RankResources wild, Random random) {
        boolean shaped = random.nextInt(10) > 0;
        int kind = shaped ? (random.nextBoolean() ? random.nextInt(2, 4) : random.nextInt(2, 9)) : random.nextInt(12);
        ByteBuffer frame;
        if (!shaped) {
            frame = words(random, random.nextInt(8));
            frame.limit(Math.max(0, frame.limit() - random.nextInt(2)));
        } else if (kind >= Envelope.ACCEPT) {
            long token = random.nextBoolean() ? random.nextInt(2) : WORDS[random.nextInt(WORDS.length)];
            frame = words(random, 4).putLong(Envelope.FIRST, token).putInt(Envelope.SECOND + 4, 0);
        } else if (kind == Envelope.PART) {
            frame = words(random, random.nextInt(3));
        } else {
            frame = words(random, kind == Envelope.OFFER ? 3 : random.nextInt(2, 40))
                    .putInt(Envelope.TAG, random.nextInt(3))
                    .putInt(Envelope.TICKET, Envelope.ticket(random.nextInt(4), random.nextInt(3)));
        }
        RankResources.Side side =
                (shaped && kind >= Envelope.ACCEPT) || random.nextInt(4) == 0 ? wild.high : wild.normal;
        assertTrue(side.senders[0].trySend(kind, frame, 0, frame.limit()) > 0);
    }

    private static ByteBuffer words(Random random, int count) {
        ByteBuffer words = ByteBuffer.allocate(count * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        while (words.hasRemaining()) {
            words.putInt(random.nextInt(10) == 0 ? random.nextInt() : WORDS[random.nextInt(WORDS.length)]);
        }
        return words;
    }

    private static long allocatedBytes() {
        return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
    }
}
