package io.pigeonhole.cli.trial;

import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.cli.console.Failure;

/** Checks that what the {@link Peer}s send arrives whole, once and in order, with nothing missing at the end. */
public final class Tally implements MessageHandler {
    private final Payload payload;
    private final long[] dueBySlot;
    private long payloads;
    private long ordersDone;

    public Tally(int slots, int bytes) {
        this.payload = new Payload(bytes);
        this.dueBySlot = new long[slots];
    }

    @Override
    public void onMessage(Message message) {
        int slot = message.slot();
        if (message.tag() == Peer.DATA) {
            payload.check(message, dueBySlot[slot]++);
            payloads++;
        } else if (message.getLong(0) == dueBySlot[slot]) {
            ordersDone++;
        } else {
            throw new Failure(message.senderName() + " sent " + message.getLong(0) + " messages, and " + dueBySlot[slot]
                    + " came");
        }
    }

    long payloads() {
        return payloads;
    }

    long ordersDone() {
        return ordersDone;
    }
}
