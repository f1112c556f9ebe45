package io.pigeonhole.release.guard;

import static io.pigeonhole.release.guard.PeerMain.PATIENCE;

import io.pigeonhole.Batch;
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

    /** Sends the numbers in the largest batches that fit, and drops a batch after each. The release has no batches. */
    void sendBatches(int from, int to) {
        for (int first = from, end; first < to; first = end) {
            int bytes = Payloads.of(first).length;
            for (end = first + 1; end < to && fits(end + 1 - first, bytes + Payloads.of(end).length); end++) {
                bytes += Payloads.of(end).length;
            }
            try (Batch batch = sender.batch(end - first, bytes, PATIENCE)) {
                for (int number = first; number < end; number++) {
                    byte[] payload = Payloads.of(number);
                    batch.add(number, payload, 0, payload.length);
                }
                lastPosition = batch.commit();
            }
            scribbleBatch().close();
        }
    }

    /** Opens a batch of messages that no receiver may see. */
    Batch scribbleBatch() {
        Batch batch = sender.batch(10, 1000, PATIENCE);
        for (int i = 0; i < 10; i++) {
            batch.add(Sender.MAX_TAG, new byte[100], 0, 100);
        }
        return batch;
    }

    private boolean fits(int messages, int bytes) {
        return bytes + 71 * messages <= sender.maxMessageBytes();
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
