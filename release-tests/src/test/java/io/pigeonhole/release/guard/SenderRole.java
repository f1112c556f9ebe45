package io.pigeonhole.release.guard;

import static io.pigeonhole.release.guard.PeerMain.PATIENCE;

import io.pigeonhole.Claim;
import io.pigeonhole.Sender;
import java.nio.ByteBuffer;

/** What a peer does as a sender. A method may use API that the release lacks, if only current peers call it. */
final class SenderRole {
    private final Sender sender;
    private long lastPosition;

    SenderRole(Sender sender) {
        this.sender = sender;
    }

    /** Sends the numbers from {@code from} up to but not including {@code to}, in each way that the release has. */
    void send(int from, int to) {
        for (int number = from; number < to; number++) {
            byte[] bytes = Payloads.of(number);
            lastPosition = switch (number % 4) {
                case 0 -> sender.send(number, bytes, 0, bytes.length, PATIENCE);
                case 1 -> sender.send(number, ByteBuffer.wrap(bytes), 0, bytes.length, PATIENCE);
                case 2 -> commitShort(number, bytes);
                default -> {
                    scribble(200).close();
                    yield sender.send(number, bytes, 0, bytes.length, PATIENCE);
                }
            };
        }
    }

    /** Opens a claim, and fills it with bytes that no receiver may see. */
    Claim scribble(int length) {
        Claim claim = sender.claim(Sender.MAX_TAG, length, PATIENCE);
        for (int i = 0; i < length; i++) {
            claim.putByte(i, (byte) -1);
        }
        return claim;
    }

    void awaitHandled() {
        sender.awaitHandled(lastPosition, PATIENCE);
    }

    boolean hasReceiver() {
        return sender.hasReceiver();
    }

    void close() {
        sender.close();
    }

    private long commitShort(int number, byte[] bytes) {
        try (Claim claim = sender.claim(number, Math.min(bytes.length + 150, Payloads.MAX_BYTES), PATIENCE)) {
            return claim.putBytes(0, bytes, 0, bytes.length).commit(bytes.length);
        }
    }
}
