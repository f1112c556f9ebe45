package io.pigeonhole.group;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.pigeonhole.Elements;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypedMessagesTest extends PairFixture {
    @Override
    GroupOptions options() {
        return GroupOptions.defaults().withUnexpectedBytes(1 << 20);
    }

    @ParameterizedTest
    @CsvSource({"0, true", "3, false", "3, true", "70001, false", "70001, true"})
    void everyTypeArrivesInItsRange(int count, boolean unexpected) {
        Random random = new Random(count);
        int[] ints = random.ints(count + 1).toArray();
        long[] longs = random.longs(count + 1).toArray();
        double[] doubles = random.doubles(count + 1).toArray();
        float[] floats = new float[count + 1];
        for (int i = 0; i < floats.length; i++) {
            floats[i] = random.nextFloat();
        }
        int[] intCopy = new int[count + 3];
        long[] longCopy = new long[count + 3];
        double[] doubleCopy = new double[count + 3];
        float[] floatCopy = new float[count + 3];

        move(Elements.of(ints, 1, count), Elements.of(intCopy, 2, count + 1), unexpected);
        move(Elements.of(longs, 1, count), Elements.of(longCopy, 2, count + 1), unexpected);
        move(Elements.of(doubles, 1, count), Elements.of(doubleCopy, 2, count + 1), unexpected);
        move(Elements.of(floats, 1, count), Elements.of(floatCopy, 2, count + 1), unexpected);

        assertTrue(Arrays.equals(ints, 1, count + 1, intCopy, 2, count + 2));
        assertTrue(Arrays.equals(longs, 1, count + 1, longCopy, 2, count + 2));
        assertTrue(Arrays.equals(doubles, 1, count + 1, doubleCopy, 2, count + 2));
        assertTrue(Arrays.equals(floats, 1, count + 1, floatCopy, 2, count + 2));
        assertEquals(0, longCopy[1] | longCopy[count + 2] | intCopy[1] | intCopy[count + 2]);
    }

    @Test
    void elementsTravelAsLittleEndianBytes() {
        alice.send(1, 1, Elements.of(new int[] {0x04030201}));
        assertEquals(4, bob.receive(0, 1, buffer, 0, 8));
        assertArrayEquals(new byte[] {1, 2, 3, 4}, Arrays.copyOf(buffer, 4));
    }

    @Test
    void ranksThatSwapMoreThanTheyCanHoldAsideDoNotBlockEachOther() {
        int count = 300_000;
        ranks.each(group -> {
            int other = 1 - group.rank();
            long[] both = Arrays.copyOf(new Random(group.rank()).longs(count).toArray(), 2 * count);
            Elements out = Elements.of(both, 0, count);
            Status status = new Status();
            assertEquals(
                    count,
                    group.sendReceive(
                            other, group.rank(), out, other, Group.ANY_TAG, Elements.of(both, count, count), status));
            assertEquals(other, status.tag());
            assertArrayEquals(new Random(other).longs(count).toArray(), Arrays.copyOfRange(both, count, 2 * count));
        });
    }

    @Test
    void aSwapWithABadArgumentSendsNothing() {
        int[] array = new int[4];
        Elements out = Elements.of(array, 0, 2);
        assertThrows(
                IllegalArgumentException.class, () -> alice.sendReceive(1, 1, out, 1, 1, Elements.of(array, 1, 2)));
        assertThrows(
                IllegalArgumentException.class, () -> alice.sendReceive(1, 1, out, 2, 1, Elements.of(array, 2, 2)));
        assertFalse(bob.tryProbe(0, 1, new Status()));
    }

    @Test
    void aSwapThatFailsLeavesTheGroupUsable() {
        Elements one = Elements.of(new int[1]);
        bob.send(0, 1, Elements.of(new int[2]));
        assertThrows(BufferTooSmallException.class, () -> alice.sendReceive(1, 1, one, 1, 1, Elements.of(new int[1])));
        assertEquals(1, bob.receive(0, 1, one));
        bob.close();
        assertEquals(2, alice.receive(1, 1, Elements.of(new int[2])));
        assertThrows(RankLostException.class, () -> alice.sendReceive(1, 1, one, 1, 1, Elements.of(new int[1])));
        assertEquals(1, alice.sendReceive(0, 1, one, 0, 1, Elements.of(new int[1])));
    }

    /** Any allocation by each call would come to more than the rare look at the peers' locks can. */
    @Test
    void warmCallsAllocateNothing() {
        Elements out = Elements.of(new double[4]);
        Elements in = Elements.of(new double[4]);
        Status status = new Status();
        List<Request> requests = List.of(alice.request(), alice.request());
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int rounds = 5000;
        long allocated = 0;
        for (int pass = 0; pass < 2; pass++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < rounds; i++) {
                alice.sendReceive(0, 1, out, 0, 1, in, status);
                requests.get(0).startReceive(0, 1, in, ReceiveMode.TRUNCATE.normalPriorityOnly());
                requests.get(1).startSend(0, 1, out, SendMode.BUFFERED);
                alice.awaitAnyOf(requests);
                alice.awaitAllOf(requests);
                alice.tryProbe(0, 1, status);
                alice.awaitSendToken(Duration.ZERO);
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        assertTrue(allocated < 12L * rounds, allocated + " bytes");
    }

    private void move(Elements src, Elements dst, boolean unexpected) {
        int count = src.count();
        Request send = alice.request().startSend(1, 1, src, SendMode.BUFFERED);
        src.setRange(0, 0);
        if (unexpected) {
            ranks.settle();
        }
        Request receive = bob.request().startReceive(0, 1, dst);
        dst.setRange(0, 0);
        ranks.settle();
        assertEquals(count, send.status().count());
        assertEquals(count, receive.status().count());
        assertEquals(count * dst.elementBytes(), receive.status().length());
    }
}
