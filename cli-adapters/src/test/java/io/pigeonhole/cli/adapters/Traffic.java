package io.pigeonhole.cli.adapters;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.pigeonhole.Mailbox;
import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Sender;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Numbered messages from three senders in turn, and the check that each sender's arrive whole and in order. */
final class Traffic implements MessageHandler {
    private final List<Sender> senders;
    private final long[] positions = new long[3];
    private final int[] expected = {0, 1, 2};
    int sent;
    int received;

    /** Messages that came again, straight after themselves. */
    int repeats;

    Traffic(Mailbox mailbox) {
        this.senders = List.of(mailbox.sender("gateway"), mailbox.sender("risk"), mailbox.sender());
    }

    /** Sends until a slot is full or the total has been sent, and returns whether it has. */
    boolean sendUpTo(int total) {
        for (; sent < total; sent++) {
            byte[] payload = payload(sent);
            long position = senders.get(sent % 3).trySend(sent, payload, 0, payload.length);
            if (position == Sender.FULL) {
                return false;
            }
            positions[sent % 3] = position;
        }
        return true;
    }

    boolean isAllHandled() {
        return senders.stream().allMatch(sender -> sender.isHandled(positions[senders.indexOf(sender)]));
    }

    @Override
    public void onMessage(Message message) {
        int number = message.tag();
        assertEquals(senders.get(number % 3).name(), message.senderName());
        assertArrayEquals(payload(number), message.toByteArray());
        if (number == expected[number % 3] - 3) {
            repeats++;
            return;
        }
        assertEquals(expected[number % 3], number);
        expected[number % 3] += 3;
        received++;
    }

    /** One in a thousand is above Aeron's MTU. */
    private static byte[] payload(int number) {
        ByteBuffer payload =
                ByteBuffer.allocate(number % 1000 == 0 ? 5000 : number % 61).order(ByteOrder.LITTLE_ENDIAN);
        while (payload.remaining() >= Integer.BYTES) {
            payload.putInt(number + payload.position());
        }
        return payload.array();
    }
}
