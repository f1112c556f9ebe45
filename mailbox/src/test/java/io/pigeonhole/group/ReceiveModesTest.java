package io.pigeonhole.group;

import static io.pigeonhole.group.Group.ANY_SOURCE;
import static io.pigeonhole.group.Group.ANY_TAG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Elements;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReceiveModesTest extends PairFixture {
    private static final Elements EMPTY = Elements.of(NOTHING);
    private static final SendMode HIGH = SendMode.BUFFERED.highPriority();

    @Override
    GroupOptions options() {
        return GroupOptions.defaults();
    }

    /** The pokes decide how much of the message has come when its receive starts. */
    @ParameterizedTest
    @CsvSource({
        "17, 16, 0",
        "17, 16, 1",
        "17, 0, 1",
        "900000, 0, 0",
        "900000, 50001, 0",
        "900000, 50001, 2",
        "900000, 500001, 2",
        "900000, 50001, 20"
    })
    void aTruncatedMessageFillsTheBufferAndIsGone(int length, int capacity, int pokes) {
        byte[] data = Ranks.bytes(length, 1);
        Request send = alice.request().startSend(1, 1, Elements.of(data), SendMode.DELIVERED);
        for (int i = 0; i < pokes; i++) {
            alice.poke();
            bob.poke();
        }
        byte[] memory = new byte[length + 1];
        Request receive = bob.request().startReceive(0, 1, Elements.of(memory, 1, capacity), ReceiveMode.TRUNCATE);
        ranks.settle();

        send.status().orThrow();
        assertTrue(receive.status().isTruncated());
        assertEquals(length, receive.status().length());
        assertEquals(capacity, receive.status().count());
        byte[] expected = new byte[memory.length];
        System.arraycopy(data, 0, expected, 1, capacity);
        assertArrayEquals(expected, memory);
        assertFalse(bob.tryProbe(0, 1, new Status()));
    }

    @Test
    void oneLongMessageCostsOneOfTheBuffersThatArePosted() {
        List<String> seen = new ArrayList<>();
        ByteBuffer memory = ByteBuffer.allocateDirect(16);
        Callback postAgain = (request, status) -> {
            seen.add(status.count() + (status.isTruncated() ? " cut" : ""));
            request.startReceive(0, 1, memory, 0, 16, ReceiveMode.TRUNCATE);
        };
        for (int i = 0; i < 8; i++) {
            bob.request(postAgain).startReceive(0, 1, memory, 0, 16, ReceiveMode.TRUNCATE);
        }
        alice.send(1, 1, buffer, 0, 17);
        alice.send(1, 1, buffer, 0, 16);
        ranks.settle();
        assertEquals(List.of("16 cut", "16"), seen);
    }

    @Test
    void aReceiveSkipsWaitingMessagesOfTheOtherPriority() {
        alice.send(1, 1, EMPTY, HIGH);
        alice.send(1, 2, EMPTY);
        alice.send(1, 3, EMPTY);
        ranks.settle();
        Status status = new Status();
        bob.receive(0, ANY_TAG, EMPTY, ReceiveMode.WHOLE.normalPriorityOnly(), status);
        assertEquals(2, status.tag());
        bob.receive(0, ANY_TAG, EMPTY, ReceiveMode.WHOLE.highPriorityOnly(), status);
        assertEquals(1, status.tag());
        assertFalse(post(0, ANY_TAG, ReceiveMode.WHOLE.highPriorityOnly()).test());
    }

    @Test
    void aMessageGoesToTheOldestReceiveThatTakesItsPriority() {
        ReceiveMode high = ReceiveMode.WHOLE.highPriorityOnly();
        ReceiveMode normal = high.normalPriorityOnly();
        List<Request> posted = List.of(
                post(0, 1, high),
                post(ANY_SOURCE, 1, normal),
                post(0, 1, ReceiveMode.WHOLE),
                post(ANY_SOURCE, ANY_TAG, high),
                post(0, ANY_TAG, normal),
                post(0, 1, high));
        int[] takers = {1, 0, 2, 3, 4};
        for (int i = 0; i < takers.length; i++) {
            alice.send(1, 1, EMPTY, i == 1 || i == 3 ? HIGH : SendMode.BUFFERED);
            assertSame(posted.get(takers[i]), bob.awaitAnyOf(posted));
        }
        alice.send(1, 1, EMPTY);
        assertFalse(posted.get(5).test());
    }

    @Test
    void aLossFailsReceivesOfEitherPriority() {
        List<Request> posted = Stream.of(
                        ReceiveMode.WHOLE.highPriorityOnly(), ReceiveMode.WHOLE.normalPriorityOnly(), ReceiveMode.WHOLE)
                .map(mode -> post(0, 1, mode))
                .toList();
        alice.close();
        bob.poke();
        posted.forEach(
                each -> assertInstanceOf(RankLostException.class, each.status().error()));
    }

    private Request post(int source, int tag, ReceiveMode mode) {
        return bob.request().startReceive(source, tag, EMPTY, mode);
    }
}
