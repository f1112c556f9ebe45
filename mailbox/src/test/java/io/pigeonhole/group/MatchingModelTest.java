package io.pigeonhole.group;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random sends, receives and cancellations through real mailboxes, against two lists that are searched in order. */
class MatchingModelTest {
    private static final int SIZE = 3;
    private static final int TAGS = 3;
    private static final int[] LENGTHS = {0, 1, 48, 49, 5000, 20_000, 70_000};
    private static final int LONGEST = 70_000;
    private static final List<SendMode> MODES = List.of(SendMode.BUFFERED, SendMode.DELIVERED, SendMode.SYNCHRONOUS);

    @TempDir
    Path temp;

    private final List<Sent> unexpected = new ArrayList<>();
    private final List<Posted> posted = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
    void everyReceiveGetsWhatTheModelGivesIt(long seed) {
        Random random = new Random(seed);
        long room = seed % 2 == 0 ? 1 << 30 : 100_000;
        try (Ranks ranks =
                new Ranks(temp.resolve("group"), SIZE, GroupOptions.defaults().withUnexpectedBytes(room))) {
            for (int step = 0; step < 1000; step++) {
                int sendsInTen = step / 100 % 2 == 0 ? 7 : 2;
                if (random.nextInt(10) < sendsInTen) {
                    send(ranks, random);
                } else if (random.nextInt(8) == 0 && !posted.isEmpty()) {
                    assertTrue(
                            posted.remove(random.nextInt(posted.size())).request.cancel());
                } else {
                    receive(ranks, random);
                }
                posted.forEach(receive -> assertFalse(receive.request.isDone()));
                for (Sent sent : unexpected) {
                    if (sent.synchronous || room > 100_000) {
                        assertEquals(!sent.synchronous, sent.request.isDone());
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void messagesKeepTheirOrderHoweverProgressIsInterleaved(long seed) {
        Random random = new Random(seed);
        int count = 600;
        try (Ranks ranks =
                new Ranks(temp.resolve("group"), 2, GroupOptions.defaults().withUnexpectedBytes(300_000))) {
            List<byte[]> sent = new ArrayList<>();
            List<Posted> receives = new ArrayList<>();
            while (receives.size() < count || sent.size() < count) {
                int choice = random.nextInt(12);
                if (choice < 6 && sent.size() < count) {
                    byte[] data = Ranks.bytes(random.nextInt(random.nextBoolean() ? 100 : 2 * LONGEST), sent.size());
                    ranks.get(1)
                            .request()
                            .startSend(0, sent.size(), data, 0, data.length, MODES.get(random.nextInt(3)));
                    sent.add(data);
                } else if (choice < 10 && receives.size() < count) {
                    receives.add(Posted.start(
                            ranks.get(0), random.nextBoolean() ? 1 : Group.ANY_SOURCE, Group.ANY_TAG, 2 * LONGEST));
                } else {
                    ranks.get(choice % 2).poke();
                }
            }
            ranks.settle();
            for (int i = 0; i < count; i++) {
                receives.get(i).assertHolds(1, i, sent.get(i));
            }
            assertEquals(1024, ranks.get(1).sendTokens());
        }
    }

    private void send(Ranks ranks, Random random) {
        int source = random.nextInt(SIZE);
        int tag = random.nextInt(TAGS);
        boolean high = random.nextInt(4) == 0;
        SendMode mode = MODES.get(random.nextInt(MODES.size()));
        byte[] data = Ranks.bytes(LENGTHS[random.nextInt(LENGTHS.length)], random.nextLong());
        Request request =
                ranks.get(source).request().startSend(0, tag, data, 0, data.length, high ? mode.highPriority() : mode);
        Sent sent = new Sent(request, source, tag, high, mode == SendMode.SYNCHRONOUS, data);
        ranks.settle();
        for (Posted receive : List.copyOf(posted)) {
            if (receive.accepts(sent)) {
                posted.remove(receive);
                if (meet(receive, sent)) {
                    return;
                }
            }
        }
        unexpected.add(sent);
    }

    private void receive(Ranks ranks, Random random) {
        int capacity = random.nextInt(6) == 0 ? LENGTHS[random.nextInt(LENGTHS.length)] : LONGEST;
        Posted receive = Posted.start(ranks.get(0), random.nextInt(-1, SIZE), random.nextInt(-1, TAGS), capacity);
        ranks.settle();
        Sent sent = unexpected.stream()
                .filter(receive::accepts)
                .sorted(Comparator.comparing(message -> !message.high))
                .findFirst()
                .orElse(null);
        if (sent == null) {
            posted.add(receive);
        } else if (meet(receive, sent)) {
            unexpected.remove(sent);
        }
    }

    /** Checks the outcome of a match, and returns whether it used up the message. */
    private static boolean meet(Posted receive, Sent sent) {
        if (sent.data.length > receive.buffer.length) {
            assertEquals(
                    sent.data.length,
                    assertInstanceOf(
                                    BufferTooSmallException.class,
                                    receive.request.status().error())
                            .length());
            return false;
        }
        receive.assertHolds(sent.source, sent.tag, sent.data);
        assertNull(sent.request.status().error());
        return true;
    }

    @SuppressWarnings("ArrayRecordComponent") // each is equal only to itself anyway, by its request
    private record Sent(Request request, int source, int tag, boolean high, boolean synchronous, byte[] data) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Posted(Request request, int source, int tag, byte[] buffer) {
        static Posted start(Group group, int source, int tag, int capacity) {
            byte[] buffer = new byte[capacity];
            return new Posted(group.request().startReceive(source, tag, buffer, 0, capacity), source, tag, buffer);
        }

        boolean accepts(Sent sent) {
            return (source == Group.ANY_SOURCE || source == sent.source) && (tag == Group.ANY_TAG || tag == sent.tag);
        }

        void assertHolds(int from, int withTag, byte[] data) {
            Status status = request.status().orThrow();
            assertEquals(List.of(from, withTag, data.length), List.of(status.source(), status.tag(), status.length()));
            assertArrayEquals(data, Arrays.copyOf(buffer, data.length));
        }
    }
}
